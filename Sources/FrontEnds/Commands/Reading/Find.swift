import Host
import Model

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
        request.selection.search(for: query)
        let timeline = call.host.timeline
        let selection = try await timeline.selection(for: request)
        let indexing = call.console.progress("Indexing")
        guard !call.arguments.has(ListOptions.count) else {
            try call.console.print("\(try await timeline.count(selection, indexing: indexing))\n")
            return .done
        }
        let items = try await timeline.page(of: selection, indexing: indexing).items
        try call.print(items, excerpts: try await timeline.excerpts(of: query, in: items))
        if items.isEmpty, !call.wantsJSON {
            call.console.hint("Nothing stored matches. `agg search` asks the site instead.")
        }
        return .done
    }
}
