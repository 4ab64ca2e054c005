import AggKit
import Model
import SQLite
import Support

/// Threads, kept for offline reading and for telling which comments are new.
package struct ThreadTable<Access>: Table {
    let tables: Tables<Access>

    /// The stored thread of a story, or of the story that a comment belongs to.
    package func thread(containing key: ItemKey) throws -> StoredThread? {
        let threads = try database.all(
            """
            SELECT i.key, t.item, t.viewer, t.notice, t.fetched_at FROM threads t JOIN items i ON i.id = t.item
            WHERE t.item IN (SELECT id FROM items WHERE key = \(key) UNION SELECT item FROM comments WHERE key = \(key))
            LIMIT 1
            """
        ) { row -> StoredThread? in
            guard let story = try tables.items.item(ItemKey(row.text("key"))) else { return nil }
            var thread = StoredThread(story: story, entries: try entries(of: row.integer("item")))
            thread.focus = story.key == key ? nil : key
            thread.viewer = row.optionalText("viewer")
            thread.notice = row.optionalText("notice")
            thread.fetchedAt = row.date("fetched_at")
            return thread
        }
        return threads.first.flatMap { $0 }
    }

    private func entries(of story: Int) throws -> [StoredThread.Entry] {
        try database.all("SELECT * FROM comments WHERE item = \(story) ORDER BY position", StoredThread.Entry.init)
    }
}

extension ThreadTable where Access == ReadWrite {
    /// Keeps the thread of a stored story. No comment is new until the thread has once been shown.
    package func store(_ discussion: Discussion, of story: StoredItem) throws -> StoredThread {
        let id = story.ref?.id
        let wasVisited = try database.exists("SELECT 1 FROM threads WHERE item = \(id) AND visited")
        let seen = Set(try database.texts("SELECT guid FROM comments WHERE item = \(id) AND seen"))
        var thread = StoredThread(discussion, of: story) { wasVisited && !seen.contains($0.id) }
        thread.fetchedAt = now

        try database.run(
            """
            INSERT OR REPLACE INTO threads (item, fetched_at, viewer, notice, visited)
            VALUES (\(id), \(now), \(discussion.viewer), \(discussion.notice), \(wasVisited))
            """)
        try database.run("DELETE FROM comments WHERE item = \(id)")
        for (position, entry) in thread.entries.enumerated() {
            try insert(entry, at: position, story: id)
        }
        return thread
    }

    /// Notes that some comments of the story, or with `nil` all of them, have now been shown.
    package func markSeen(_ comments: [ItemKey]?, of story: StoredItem) throws {
        let id = story.ref?.id
        try database.run("UPDATE threads SET visited = 1 WHERE item = \(id)")
        guard let comments else {
            try database.run("UPDATE comments SET seen = 1 WHERE item = \(id) AND NOT seen")
            return
        }
        for key in comments { try database.run("UPDATE comments SET seen = 1 WHERE key = \(key) AND NOT seen") }
    }

    private func insert(_ entry: StoredThread.Entry, at position: Int, story: Int?) throws {
        let comment = entry.comment
        try database.run(
            """
            INSERT INTO comments (item, position, key, guid, parent, depth, author, published, format, content, state,
                upvoted, collapsed, seen)
            VALUES (\(story), \(position), \(entry.key), \(comment.id), \(comment.parent), \(entry.depth),
                \(comment.author), \(comment.published), \(comment.body?.format.rawValue), \(comment.body?.content),
                \(comment.state.rawValue), \(comment.upvoted), \(comment.isCollapsed), \(!entry.isNew))
            """)
    }
}

extension StoredThread {
    /// A source's thread in reading order.
    package init(_ discussion: Discussion, of story: StoredItem, isNew: (Comment) -> Bool) {
        let source = story.key.source
        let entries = discussion.nestedComments.map { nested in
            let key = ItemKey(source: source, id: nested.comment.id)
            return Entry(key: key, comment: nested.comment, depth: nested.depth, isNew: isNew(nested.comment))
        }
        self.init(story: story, entries: entries)
        focus = discussion.focus.map { ItemKey(source: source, id: $0) }
        viewer = discussion.viewer
        notice = discussion.notice
    }
}
