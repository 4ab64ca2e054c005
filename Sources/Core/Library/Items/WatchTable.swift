import AggKit
import Model
import SQLite
import Support

/// The threads that the user watches, and what checking them has found.
package struct WatchTable<Access>: Table {
    let tables: Tables<Access>

    /// Every watch, the least recently checked first.
    package func all() throws -> [Watch] {
        try database.all(
            """
            SELECT i.key, w.checked_at, w.active_at FROM watches w CROSS JOIN items i ON i.id = w.item
            ORDER BY w.checked_at, w.item
            """
        ) { row in
            Watch(
                story: ItemKey(row.text("key")), checkedAt: row.date("checked_at") ?? now,
                activeAt: row.date("active_at") ?? now)
        }
    }
}

extension WatchTable where Access == ReadWrite {
    /// Watches a story whose thread is kept. From now on, comments that the kept thread lacks are new.
    ///
    /// - Returns: An empty reversal if it was watched already.
    package func add(_ story: ItemKey) throws -> Reversal {
        guard try startCounting(in: story), let stored = try tables.items.item(story) else {
            throw AggError(.failed, "The thread left the library meanwhile.", remedy: "Try again.")
        }
        guard try tables.choices.choice(.watch, story.description)?.value == nil else { return Reversal() }
        let value = try Bookmark(watching: stored).jsonText()
        return Reversal(choices: try tables.choices.replace(.watch, story.description, to: value, by: .user))
    }

    /// Makes the kept thread the one that new comments are counted against.
    ///
    /// - Returns: `false` if no thread is kept.
    @discardableResult
    package func startCounting(in story: ItemKey) throws -> Bool {
        announce(.items)
        return try database.run("UPDATE threads SET visited = 1 WHERE item = \(tables.items.id(of: story))") > 0
    }

    /// Stops watching the items, and the other copies of their stories.
    ///
    /// - Returns: An empty reversal if none was watched.
    package func remove(_ stories: [ItemKey]) throws -> Reversal {
        let watched = try stories.flatMap { key in
            try database.texts(
                """
                SELECT key FROM items WHERE id IN (SELECT item FROM watches)
                    AND (key = \(key) OR story = (SELECT story FROM items WHERE key = \(key)))
                """)
        }
        return Reversal(
            choices: try watched.distinct.flatMap { try tables.choices.replace(.watch, $0, to: nil, by: .user) })
    }

    /// Applies a watch, or its removal, that was chosen here or elsewhere.
    func apply(_ choice: Choice) throws {
        let story = ItemKey(choice.key)
        announce(.items)
        guard let watched = try choice.bookmark else {
            try database.run("DELETE FROM watches WHERE item = \(tables.items.id(of: story))")
            return
        }
        try tables.entries.storeIfMissing(watched, as: story)
        let id = try tables.items.id(of: story)
        // Without a thread to count from, it is checked at once.
        let isCounting = try database.exists("SELECT 1 FROM threads WHERE item = \(id) AND visited")
        let checkedAt = isCounting ? now.unixTime : 0
        try database.run(
            "INSERT OR IGNORE INTO watches (item, checked_at, active_at) VALUES (\(id), \(checkedAt), \(now))")
    }

    /// Claims the check of a thread. Returns `false` if another process has claimed it since `watch` was read.
    package func claim(_ watch: Watch) throws -> Bool {
        let id = try tables.items.id(of: watch.story)
        return try database.run(
            "UPDATE watches SET checked_at = \(now) WHERE item = \(id) AND checked_at = \(watch.checkedAt)") > 0
    }

    /// Counts the comments of `discussion` that the kept thread lacks.
    ///
    /// The kept thread stays as it is, because an API's copy may be behind and lack the site's order and votes.
    ///
    /// - Returns: How many had not been met before.
    package func record(_ discussion: Discussion, of story: ItemKey) throws -> Int {
        let id = try tables.items.id(of: story)
        guard try database.exists("SELECT 1 FROM watches WHERE item = \(id)") else { return 0 }
        let kept = Set(try database.texts("SELECT guid FROM comments WHERE item = \(id)"))
        let viewer = try discussion.viewer ?? database.text("SELECT viewer FROM threads WHERE item = \(id)")
        let muted = try tables.people.muted()
        let others = discussion.comments.filter { comment in
            let isOwn = viewer != nil && comment.author == viewer
            let isMuted = Person(author: comment.author, of: story).map(muted.contains) == true
            return !isOwn && !isMuted
        }
        var found = 0
        for comment in others where comment.state == .live && !kept.contains(comment.id) {
            found += try database.run(
                "INSERT OR IGNORE INTO announced_comments (item, guid) VALUES (\(id), \(comment.id))")
        }
        if found > 0 { try database.run("UPDATE watches SET active_at = \(now) WHERE item = \(id)") }

        let total = discussion.item.comments ?? discussion.comments.count
        try database.run("UPDATE items SET comments = max(coalesce(comments, 0), \(total)) WHERE id = \(id)")
        try database.run("UPDATE threads SET counted = max(coalesce(counted, 0), \(total)) WHERE item = \(id)")
        try tables.threads.recountUnseen(in: id)
        if found > 0 { try tables.firings.fire(forNewCommentsOn: story) }
        return found
    }
}
