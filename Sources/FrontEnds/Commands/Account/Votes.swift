import Host
import Model

extension Command {
    static let vote = action("vote", "Upvote a story or a comment", done: "Upvoted") {
        try await $0.setUpvoted(true, on: $1)
    }
    static let unvote = action("unvote", "Take back an upvote", done: "Unvoted") {
        try await $0.setUpvoted(false, on: $1)
    }

    static let favorite = action("favorite", "Make a story or comment a favourite on its site", done: "Favourited") {
        try await $0.setFavorite(true, on: $1)
    }

    static let unfavorite = action("unfavorite", "Remove a favourite on its site", done: "No longer a favourite:") {
        try await $0.setFavorite(false, on: $1)
    }

    private static func action(
        _ name: String, _ summary: String, done: String,
        perform: @escaping @Sendable (Votes, ItemTarget) async throws -> Void
    ) -> Command {
        Command(
            name: name, operands: "ITEM", count: 1...1, summary: summary,
            examples: ["agg \(name) c22", "agg \(name) hn:9224"]
        ) { call in
            let target = try await call.host.itemResolver.target(call.operands[0])
            try await perform(call.host.votes, target)
            let title = target.stored.map { "“\($0.title)”" }
            call.console.say("\(done) \(target.focus?.description ?? title ?? target.key.description).")
            return .done
        }
    }
}
