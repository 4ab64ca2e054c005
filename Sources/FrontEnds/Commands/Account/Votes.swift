import OldHost
import OldLibrary

extension Command {
    static let vote = action("vote", "Upvote a story or a comment", done: "Upvoted") {
        try await $0.setVote(true, on: $1)
    }
    static let unvote = action("unvote", "Take back an upvote", done: "Unvoted") { try await $0.setVote(false, on: $1) }

    static let favorite = action("favorite", "Make a story or comment a favourite on its site", done: "Favourited") {
        try await $0.setFavorite(true, on: $1)
    }

    static let unfavorite = action("unfavorite", "Remove a favourite on its site", done: "No longer a favourite:") {
        try await $0.setFavorite(false, on: $1)
    }

    private static func action(
        _ name: String, _ summary: String, done: String,
        perform: @escaping @Sendable (Aggregator, ItemTarget) async throws -> Void
    ) -> Command {
        Command(
            name: name, operands: "ITEM", count: 1...1, summary: summary,
            examples: ["agg \(name) c22", "agg \(name) hn:9224"]
        ) { call in
            let target = try await call.host.target(call.operands[0])
            try await perform(call.host, target)
            call.console.say("\(done) \(target.focus ?? target.stored.map { "“\($0.title)”" } ?? target.key).")
            return .done
        }
    }
}
