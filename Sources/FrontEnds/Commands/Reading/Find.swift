import OldHost
import OldLibrary

extension Command {
    static let find = Command(
        name: "find", operands: "QUERY", count: .atLeast(1), takesQuery: true,
        summary: "Search everything stored, newest first, without a request",
        details: "A query is whole words in any order, \"phrases\", prefix*, -negation and OR, with the fields title:, "
            + "author:, site:, feed:, tag:, is:unread|read|saved, score:>100, comments:>50 and since:2d.",
        options: ListOptions.options,
        examples: [
            "agg find sqlite wal", "agg find '\"type checker\" -site:example.org'",
            "agg find 'score:>100 since:2d' --sort top",
        ]
    ) { call in
        let query = try Query(call.operands.joined(separator: " "))
        var request = try ListOptions.request(.everything, from: call)
        request.selection.conditions.append(query)
        request.selection.appliesMutes = false
        let selection = try await call.host.prepare(request, fetches: false).selection
        let library = try call.library
        if let progress = call.console.progress("Indexing"), try await library.indexBacklog() > 2000 {
            try await library.updateIndex(progress: progress)
        }
        guard !call.arguments.has(ListOptions.count) else {
            try call.console.print("\(try await library.count(selection))\n")
            return .done
        }
        let items = try await library.items(selection)
        try call.print(items, excerpts: try await library.excerpts(of: query, in: items))
        if items.isEmpty, !call.wantsJSON {
            call.console.hint("Nothing stored matches. `agg search` asks the site instead.")
        }
        return .done
    }
}
