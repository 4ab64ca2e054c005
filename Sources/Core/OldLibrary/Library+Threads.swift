import AggKit
import FoundationEssentials
import Support

/// A story with its comments in reading order.
package struct StoredThread: Sendable, Hashable {
    package struct Entry: Sendable, Hashable {
        /// The comment's id everywhere, such as `hn:9224`.
        package let key: String
        package var comment: Comment
        package let depth: Int
        /// Whether it arrived since the last visit.
        package let isNew: Bool
    }

    package var story: StoredItem
    package var entries: [Entry]
    /// The key of the comment to show first.
    package var focus: String?
    package var viewer: String?
    package var notice: String?
    package var fetchedAt: Date?

    /// The thread narrowed to the entries that `isWanted` picks and their ancestors.
    package func keeping(_ isWanted: (Entry) -> Bool) -> StoredThread {
        var thread = self
        var neededDepth = -1
        thread.entries = entries.reversed().filter { entry in
            guard isWanted(entry) || entry.depth <= neededDepth else { return false }
            neededDepth = entry.depth - 1
            return true
        }.reversed()
        return thread
    }
}

extension Library {
    /// Keeps a thread for offline reading and works out which comments are new.
    ///
    /// - Parameter isVisit: Whether somebody asked for it. The first visit sets the mark that "new" is measured from.
    package func store(_ discussion: Discussion, story: Arrival, under label: FeedLabel, isVisit: Bool) throws
        -> StoredThread
    {
        try database.write {
            guard var stored = try store(loose: [story], under: label).first, let id = stored.ref?.id else {
                throw CancellationError()
            }
            stored.item.body = try story.item.body ?? body(of: stored)
            let wasVisited = try database.integer("SELECT visited FROM threads WHERE item = \(id)") == 1
            let seen = Set(try database.all("SELECT guid FROM comments WHERE item = \(id) AND seen") { $0.text() })
            try database.run("DELETE FROM comments WHERE item = \(id)")
            try database.run(
                "INSERT OR REPLACE INTO threads VALUES (\(id), \(Date.now), \(discussion.viewer), \(discussion.notice), \(wasVisited || isVisit))"
            )
            let prefix = stored.source + ":"
            let entries = try discussion.nestedComments.enumerated().map { position, nested in
                let comment = nested.comment
                let isNew = wasVisited && !seen.contains(comment.id)
                try database.run(
                    """
                    INSERT INTO comments VALUES (\(id), \(position), \(prefix + comment.id), \(comment.id), \(comment.parent),
                        \(nested.depth), \(comment.author), \(comment.published), \(comment.body?.format.rawValue),
                        \(comment.body?.content), \(comment.state.rawValue), \(comment.upvoted), \(comment.isCollapsed),
                        \(!isNew))
                    """)
                return StoredThread.Entry(key: prefix + comment.id, comment: comment, depth: nested.depth, isNew: isNew)
            }
            return StoredThread(
                story: stored, entries: entries, focus: discussion.focus.map { prefix + $0 }, viewer: discussion.viewer,
                notice: discussion.notice, fetchedAt: .now)
        }
    }

    /// The stored thread of a story, or of the story that a comment belongs to.
    package func thread(containing key: String) throws -> StoredThread? {
        try database.read {
            let owner = try database.first(
                """
                SELECT i.key, t.item, t.viewer, t.notice, t.fetched_at FROM threads t JOIN items i ON i.id = t.item
                WHERE t.item IN (SELECT id FROM items WHERE key = \(key) UNION SELECT item FROM comments WHERE key = \(key))
                """
            ) {
                (key: $0.text(), id: $0.integer(), viewer: $0.optionalText(), notice: $0.optionalText(), at: $0.date())
            }
            guard let owner, let story = try item(named: owner.key) else { return nil }
            return StoredThread(
                story: story, entries: try entries(of: owner.id), focus: owner.key == key ? nil : key,
                viewer: owner.viewer, notice: owner.notice, fetchedAt: owner.at)
        }
    }

    /// Notes that some comments of the story, or with `nil` all of them, have now been shown.
    package func markSeen(_ keys: [String]?, of story: StoredItem) throws {
        try database.write {
            try database.run("UPDATE threads SET visited = 1 WHERE item = \(story.ref?.id)")
            for which: SQL in keys?.map({ "key = \($0)" }) ?? ["item = \(story.ref?.id)"] {
                try database.run("UPDATE comments SET seen = 1 WHERE \(sql: which) AND NOT seen")
            }
        }
    }

    private func entries(of story: Int) throws -> [StoredThread.Entry] {
        try database.all(
            """
            SELECT key, guid, parent, author, published, format, content, state, upvoted, collapsed, depth, seen
            FROM comments WHERE item = \(story) ORDER BY position
            """
        ) { row in
            StoredThread.Entry(
                key: row.text(),
                comment: Comment(
                    id: row.text(), parent: row.optionalText(), author: row.optionalText(), published: row.date(),
                    body: row.body(), state: Comment.State(rawValue: row.text()) ?? .live, upvoted: row.flag(),
                    isCollapsed: row.flag()), depth: row.integer(), isNew: !row.flag())
        }
    }
}
