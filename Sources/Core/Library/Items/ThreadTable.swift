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
            SELECT i.key, t.* FROM threads t JOIN items i ON i.id = t.item
            WHERE t.item IN (SELECT id FROM items WHERE key = \(key) UNION SELECT item FROM comments WHERE key = \(key))
                AND t.fetched_at IS NOT NULL
            LIMIT 1
            """
        ) { row -> StoredThread? in
            guard let story = try tables.items.item(ItemKey(row.text("key"))) else { return nil }
            var thread = StoredThread(story: story, entries: try entries(of: row.integer("item")))
            thread.focus = story.key == key ? nil : key
            thread.viewer = row.optionalText("viewer")
            thread.notice = row.optionalText("notice")
            thread.poll = row.poll
            thread.permissions = Permissions(rawValue: row.integer("permissions"))
            thread.fetchedAt = row.date("fetched_at")
            try addUsersState(to: &thread)
            return thread
        }
        return threads.first.flatMap { $0 }
    }

    /// Whether a listing or a watch has met comments that the story's kept thread lacks.
    package func isBehind(_ story: ItemKey) throws -> Bool {
        try database.exists(
            """
            SELECT 1 FROM items i CROSS JOIN threads t ON t.item = i.id WHERE i.key = \(story)
                AND (i.comments > t.counted OR EXISTS (SELECT 1 FROM announced_comments WHERE item = i.id AND NOT settled))
            """)
    }

    package func position(in story: ItemKey) throws -> ThreadPosition? {
        try database.all("SELECT position FROM threads WHERE item = \(tables.items.id(of: story))") {
            ThreadPosition($0)
        }.first.flatMap { $0 }
    }

    package func topLevelComments(of story: ItemKey) throws -> Set<ItemKey> {
        try comments(of: story, where: "depth = 0")
    }

    /// The comments that the story's site shows folded.
    package func collapsedComments(of story: ItemKey) throws -> Set<ItemKey> {
        try comments(of: story, where: "collapsed")
    }

    private func comments(of story: ItemKey, where condition: SQL) throws -> Set<ItemKey> {
        let id = try tables.items.id(of: story)
        let keys = try database.texts("SELECT key FROM comments WHERE item = \(id) AND \(sql: condition)")
        return Set(keys.map(ItemKey.init))
    }

    func entries(of story: Int) throws -> [StoredThread.Entry] {
        try database.all(
            "SELECT *, key IN private_keys AS private FROM comments WHERE item = \(story) ORDER BY position",
            StoredThread.Entry.init)
    }

    private func addUsersState(to thread: inout StoredThread) throws {
        let id = thread.story.ref?.id
        try database.forEach("SELECT visited, position FROM threads WHERE item = \(id)") { row in
            thread.wasVisited = row.flag("visited")
            thread.position = ThreadPosition(row)
        }
        let saved = try database.texts(
            """
            SELECT c.key FROM comments c CROSS JOIN items i ON i.key = c.key
            WHERE c.item = \(id) AND i.saved_at IS NOT NULL
            """)
        let savedKeys = Set(saved.map(ItemKey.init))
        let favorites = try comments(of: thread.story.key, where: "key IN favorites")
        let downvotes = try comments(of: thread.story.key, where: "key IN downvotes")
        let flags = try comments(of: thread.story.key, where: "key IN flags")
        for index in thread.entries.indices {
            thread.entries[index].isSaved = savedKeys.contains(thread.entries[index].key)
            thread.entries[index].isFavorite = favorites.contains(thread.entries[index].key)
            thread.entries[index].isDownvoted = downvotes.contains(thread.entries[index].key)
            thread.entries[index].isFlagged = flags.contains(thread.entries[index].key)
        }
        thread.apply(try tables.people.marks())
    }
}

extension ThreadTable where Access == ReadWrite {
    /// Keeps the thread of a stored story. No comment is new until the thread has once been shown,
    /// and the user's own comments never are.
    package func store(_ discussion: Discussion, of story: StoredItem) throws -> StoredThread {
        let id = story.ref?.id
        let wasVisited = try database.exists("SELECT 1 FROM threads WHERE item = \(id) AND visited")
        let seen = try seenComments(in: id)
        var thread = StoredThread(discussion, of: story) { comment in
            let isOwn = comment.author != nil && comment.author == discussion.viewer
            return wasVisited && !isOwn && !seen.contains(comment.id)
        }
        thread.fetchedAt = now
        try reconcileDownvotes(in: &thread)

        // If the story reports no comment count, later listings are compared with the number of comments here.
        let counted = story.item.comments ?? discussion.comments.count
        try database.run(
            """
            INSERT INTO threads (item, fetched_at, viewer, notice, visited, counted, poll, permissions)
            VALUES (\(id), \(now), \(discussion.viewer), \(discussion.notice), 0, \(counted),
                \(thread.poll?.jsonText()), \(thread.permissions.rawValue))
            ON CONFLICT DO UPDATE SET (fetched_at, viewer, notice, counted, poll, permissions) =
                (excluded.fetched_at, excluded.viewer, excluded.notice, excluded.counted,
                coalesce(excluded.poll, poll), excluded.permissions)
            """)
        try replaceComments(of: id, with: thread.entries)
        // Remember seen comments that this copy lacks. An API may lag, and they are not new when they come back.
        for absent in seen.subtracting(discussion.comments.map(\.id)) where wasVisited {
            try database.run("REPLACE INTO announced_comments (item, guid, seen) VALUES (\(id), \(absent), 1)")
        }
        // Announced comments that the thread still lacks are hidden by its site, and must not count as new again.
        try database.run("UPDATE announced_comments SET settled = 1 WHERE item = \(id)")
        try recountUnseen(in: id)
        thread.story = try tables.items.item(story.key) ?? story
        try addUsersState(to: &thread)
        return thread
    }

    /// Notes that some comments of the story, or with `nil` all of them, have been shown. Unknown keys are ignored.
    package func markSeen(_ comments: [ItemKey]?, in story: ItemKey) throws {
        let id = try tables.items.id(of: story)
        try database.run("UPDATE threads SET visited = 1 WHERE item = \(id) AND NOT visited")
        let marking: SQL = """
            UPDATE comments SET seen = 1, words = coalesce(words, \(CommentIndex<Access>.pending))
            WHERE (NOT seen OR words IS NULL)
            """
        if let comments {
            for key in comments { try database.run("\(sql: marking) AND key = \(key) AND +item = \(id)") }
        } else {
            try database.run("\(sql: marking) AND item = \(id)")
        }
        try tables.commentIndex.indexPending(story: id)
        try recountUnseen(in: id)
    }

    /// Notes that the story's thread has been opened, which makes all of it searchable. New comments stay new.
    package func markOpened(_ story: ItemKey) throws {
        let id = try tables.items.id(of: story)
        try database.run("UPDATE threads SET visited = 1 WHERE item = \(id) AND fetched_at IS NOT NULL")
        try database.run(
            "UPDATE comments SET words = \(CommentIndex<Access>.pending) WHERE item = \(id) AND +words IS NULL")
        try tables.commentIndex.indexPending(story: id)
        announce(.items)
    }

    /// Stores where the user is, unless they have since been elsewhere in the thread on another device.
    package func setPosition(_ position: ThreadPosition, in story: ItemKey) throws {
        let isOvertaken = tables.isOvertaken(byColumn: "position_stamp")
        try database.run(
            """
            UPDATE threads SET position = \(position.jsonText()), position_stamp = \(tables.choiceStamp)
            WHERE item = \(tables.items.id(of: story)) AND NOT (\(sql: isOvertaken))
            """)
    }

    /// Drops the kept copies of the threads for which `condition` holds.
    ///
    /// Where the user left a thread, and which comments they have seen, are theirs and stay.
    func dropCopies(where condition: SQL) throws {
        let stories = try database.integers(
            "UPDATE threads SET fetched_at = NULL WHERE fetched_at IS NOT NULL AND (\(sql: condition)) RETURNING item")
        let isDropped: SQL = "item IN \(boundList: stories)"
        try database.run("DELETE FROM threads WHERE \(sql: isDropped) AND NOT visited AND position IS NULL")
        try database.run(
            """
            REPLACE INTO announced_comments (item, guid, settled, seen)
            SELECT item, guid, 1, 1 FROM comments WHERE \(sql: isDropped) AND seen
                AND item IN (SELECT item FROM threads WHERE visited)
            """)
        try tables.commentIndex.removeComments(where: isDropped)
        try database.run("DELETE FROM comments WHERE \(sql: isDropped)")
    }

    /// Deletes the threads for which `condition` holds, with their comments and the user's positions in them.
    func remove(where condition: SQL) throws {
        try tables.commentIndex.removeComments(where: condition)
        for table: SQL in ["threads", "comments", "announced_comments"] {
            try database.run("DELETE FROM \(sql: table) WHERE \(sql: condition)")
        }
    }

    func recountUnseen(in story: Int?) throws {
        let muted = try tables.people.unseenComments(in: story, by: tables.people.muted())
        try database.run(
            """
            UPDATE threads SET unseen = (SELECT count(*) FROM comments WHERE item = \(story) AND NOT seen) - \(muted)
                + (SELECT count(*) FROM announced_comments WHERE item = \(story) AND NOT settled)
            WHERE item = \(story)
            """)
        announce(.items)
    }

    /// Stores the downvotes that the site shows. Where it shows only that there was a vote, a known downvote stands.
    private func reconcileDownvotes(in thread: inout StoredThread) throws {
        let isOfSource = SQL.key(ofSource: thread.story.key.source)
        let known = Set(try database.texts("SELECT key FROM downvotes WHERE \(sql: isOfSource)").map(ItemKey.init))
        for (index, entry) in thread.entries.enumerated() {
            switch (entry.comment.downvoted, known.contains(entry.key)) {
            case (true, false): try database.run("INSERT OR IGNORE INTO downvotes (key) VALUES (\(entry.key))")
            case (false, true): try database.run("DELETE FROM downvotes WHERE key = \(entry.key)")
            case (nil, true): thread.entries[index].comment.upvoted = false
            default: break
            }
        }
    }

    private func seenComments(in story: Int?) throws -> Set<String> {
        Set(
            try database.texts(
                """
                SELECT guid FROM comments WHERE item = \(story) AND seen
                UNION ALL SELECT guid FROM announced_comments WHERE item = \(story) AND seen
                """))
    }

    /// Replaces the stored comments. A comment that has been read stays searchable, and is reindexed if it was edited.
    private func replaceComments(of story: Int?, with entries: [StoredThread.Entry]) throws {
        var indexed: [String: (words: Int, content: String?)] = [:]
        try database.forEach("SELECT guid, words, content FROM comments WHERE item = \(story) AND +words IS NOT NULL") {
            indexed[$0.text("guid")] = (words: $0.integer("words"), content: $0.optionalText("content"))
        }
        try database.run("DELETE FROM comments WHERE item = \(story)")
        for (position, entry) in entries.enumerated() {
            var words: Int?
            if let known = indexed[entry.comment.id] {
                let isUnchanged = known.content == entry.comment.body?.content
                words = isUnchanged ? known.words : CommentIndex<Access>.pending
                if isUnchanged { indexed[entry.comment.id] = nil }
            }
            try insert(entry, at: position, story: story, words: words)
        }
        for outdated in indexed.values { try tables.commentIndex.remove(words: outdated.words) }
        try tables.commentIndex.indexPending(story: story)
    }

    private func insert(_ entry: StoredThread.Entry, at position: Int, story: Int?, words: Int?) throws {
        let comment = entry.comment
        if comment.isPrivate { try tables.items.notePrivate(entry.key) }
        try database.run(
            """
            INSERT INTO comments (item, position, key, guid, parent, depth, author, published, format, content, state,
                upvoted, collapsed, seen, base, url, words, score, faded, permissions)
            VALUES (\(story), \(position), \(entry.key), \(comment.id), \(comment.parent), \(entry.depth),
                \(comment.author), \(comment.published), \(comment.body?.format.rawValue), \(comment.body?.content),
                \(comment.state.rawValue), \(comment.upvoted), \(comment.isCollapsed), \(!entry.isNew),
                \(comment.body?.base), \(comment.url), \(words), \(comment.score), \(comment.isFaded),
                \(comment.permissions.rawValue))
            """)
    }
}

extension StoredThread {
    /// A source's thread in reading order.
    package init(_ discussion: Discussion, of story: StoredItem, isNew: (Comment) -> Bool) {
        let source = story.key.source
        let entries = discussion.nestedComments.map { nested in
            let key = ItemKey(source: source, id: nested.comment.id)
            var comment = nested.comment
            comment.url = Item.cleanAddress(comment.url)
            return Entry(key: key, comment: comment, depth: nested.depth, isNew: isNew(comment))
        }
        self.init(story: story, entries: entries)
        focus = discussion.focus.map { ItemKey(source: source, id: $0) }
        viewer = discussion.viewer
        notice = discussion.notice
        poll = discussion.poll?.map {
            PollOption(id: $0.id, text: $0.text.singleLine, score: $0.score, upvoted: $0.upvoted)
        }
        permissions = discussion.permissions ?? []
    }
}
