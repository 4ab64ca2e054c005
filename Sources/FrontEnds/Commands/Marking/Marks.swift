import AggKit
import OldHost
import OldLibrary
import Support

extension Command {
    private static let query = Option("where", "QUERY", "Every stored item that matches; `agg undo` reverses it")

    static let read = marking(
        "read", "Mark items read", examples: ["agg read c22 d22", "agg read --where 'feed:hn:top -since:1d'"]
    ) {
        try await $0.setRead(true, keys: $1, isUndoable: $2)
    }

    static let unread = marking("unread", "Mark items unread", examples: ["agg unread c22"]) {
        try await $0.setRead(false, keys: $1, isUndoable: $2)
    }

    static let save = marking(
        "save", "Bookmark items, or any web page", outcome: "saved", adoptsPages: true,
        examples: ["agg save c22", "agg save https://example.org/post", "agg list --saved"]
    ) { try await $0.setSaved(true, keys: $1, isUndoable: $2) }

    static let unsave = marking("unsave", "Remove bookmarks", outcome: "no longer saved", examples: ["agg unsave c22"])
    {
        try await $0.setSaved(false, keys: $1, isUndoable: $2)
    }

    static let undo = Command(
        name: "undo", summary: "Reverse the last bulk marking, removal, mute or change of view",
        details: "Repeat it to go further back, up to twenty steps.", examples: ["agg undo"]
    ) { call in
        guard let summary = try await call.library.undo() else { throw AggError(.failed, "There is nothing to undo.") }
        call.console.say("Undid \(summary).")
        return .done
    }

    private static func marking(
        _ name: String, _ summary: String, outcome: String? = nil, adoptsPages: Bool = false, examples: [String],
        apply: @escaping @Sendable (Library, _ keys: [String], _ isUndoable: Bool) async throws -> Void
    ) -> Command {
        Command(
            name: name, operands: "ITEM...", count: .atLeast(0), summary: summary,
            advice: "For many items, give a query, such as --where is:unread.", options: [query], examples: examples
        ) { call in
            guard call.operands.isEmpty == call.arguments.has(query) else {
                throw call.command.misuse("`agg \(name)` needs either items or --where.")
            }
            var keys = try await call.keys(matching: call.arguments.all(query))
            for text in call.operands { keys.append(try await call.item(text, adoptsPages: adoptsPages).key) }
            let isBulk = keys.count > 1 || call.arguments.has(query)
            try await apply(call.library, keys, isBulk && !keys.isEmpty)
            call.console.say(
                "\(keys.count.counting("item")) \(outcome ?? "marked " + name).\(isBulk && !keys.isEmpty ? " `agg undo` reverses it." : "")"
            )
            return .done
        }
    }
}

extension Invocation {
    fileprivate func keys(matching queries: [String]) async throws -> [String] {
        guard !queries.isEmpty else { return [] }
        let query = Query.all(try queries.map(Query.init))
        try await library.validate(query)
        return try await library.keys(matching: query)
    }

    fileprivate func item(_ text: String, adoptsPages: Bool) async throws -> StoredItem {
        if !adoptsPages, try await library.item(named: text) == nil, try await library.feed(named: text) != nil {
            let query = ShellWords.join([text.contains(" ") ? "feed:\"\(text)\"" : "feed:" + text.withoutCredentials])
            throw AggError(
                .misuse, "That is a feed, not an item.", remedy: "For all of its items, use --where \(query).")
        }
        if let target = adoptsPages ? try await host.findTarget(text) : try await host.target(text) {
            return try await host.item(target)
        }
        let (item, problem) = try await host.adoptPage(text, needsArticle: false)
        if let problem, !host.isOffline { console.warn("\(problem.problem) Only the link was kept.") }
        return item
    }
}
