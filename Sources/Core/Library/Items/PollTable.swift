import AggKit
import Model
import SQLite

/// The options of the polls among the kept threads.
package struct PollTable<Access>: Table {
    let tables: Tables<Access>

    /// The options of a story's kept poll, or `nil` if it has none.
    package func options(of story: ItemKey) throws -> [PollOption]? {
        let id = try tables.items.id(of: story)
        return try database.all("SELECT poll FROM threads WHERE item = \(id) AND fetched_at IS NOT NULL") { $0.poll }
            .first.flatMap(\.self)
    }

    package func option(_ key: ItemKey) throws -> PollOption? {
        try polls(ofSource: key.source).flatMap(\.options).first { $0.id == key.id }
    }

    private func polls(ofSource source: String) throws -> [(story: Int, options: [PollOption])] {
        try database.all(
            """
            SELECT t.item, t.poll FROM threads t CROSS JOIN items i ON i.id = t.item
            WHERE t.poll IS NOT NULL AND \(sql: .key(ofSource: source))
            """
        ) { (story: $0.integer("item"), options: $0.poll ?? []) }
    }
}

extension PollTable where Access == ReadWrite {
    /// Sets the user's vote on an option, and moves its score to match.
    ///
    /// - Returns: Whether they had voted for it before, or `nil` if no kept poll has such an option.
    func setUpvoted(_ isUpvoted: Bool, option key: ItemKey) throws -> Bool? {
        for (story, options) in try polls(ofSource: key.source) {
            guard let index = options.firstIndex(where: { $0.id == key.id }) else { continue }
            var changed = options
            changed[index].setUpvoted(isUpvoted)
            try store(changed, of: story)
            return options[index].upvoted
        }
        return nil
    }

    func forgetVotes(onSource source: String) throws {
        for (story, options) in try polls(ofSource: source) { try store(options.map(\.withoutVote), of: story) }
    }

    private func store(_ options: [PollOption], of story: Int) throws {
        try database.run("UPDATE threads SET poll = \(options.jsonText()) WHERE item = \(story)")
    }
}

extension Row {
    /// The poll in a row of `threads`.
    var poll: [PollOption]? { optionalText("poll").flatMap { try? [PollOption](json: $0.utf8) } }
}

extension PollOption {
    /// The option as someone who is not logged in sees it.
    var withoutVote: PollOption { PollOption(id: id, text: text, score: score) }
}
