import AggKit
import Model
import SQLite

/// The threads that the user watches, and what checking them has found.
package struct WatchTable<Access>: Table {
    let tables: Tables<Access>

    /// The one that has waited longest comes first.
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
    /// - Returns: `false` if it was watched already.
    package func add(_ story: ItemKey) throws -> Bool {
        let id = try tables.items.id(of: story)
        guard try database.run("UPDATE threads SET visited = 1 WHERE item = \(id)") > 0 else {
            throw AggError(.failed, "The thread left the library meanwhile.", remedy: "Try again.")
        }
        announce(.items)
        return try database.run(
            "INSERT OR IGNORE INTO watches (item, checked_at, active_at) VALUES (\(id), \(now), \(now))") > 0
    }

    /// Stops watching the items, and the other sightings of their stories.
    ///
    /// - Returns: Whether any was watched.
    package func remove(_ stories: [ItemKey]) throws -> Bool {
        var removed = 0
        for key in stories {
            removed += try database.run(
                """
                DELETE FROM watches WHERE item IN (
                    SELECT id FROM items WHERE key = \(key) OR story = (SELECT story FROM items WHERE key = \(key)))
                """)
        }
        announce(.items)
        return removed > 0
    }

    /// Takes the turn to check a thread, unless another process has taken it since `watch` was read.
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
        var found = 0
        for comment in discussion.comments where comment.state == .live && !kept.contains(comment.id) {
            found += try database.run(
                "INSERT OR IGNORE INTO announced_comments (item, guid) VALUES (\(id), \(comment.id))")
        }
        if found > 0 { try database.run("UPDATE watches SET active_at = \(now) WHERE item = \(id)") }

        let total = discussion.item.comments ?? discussion.comments.count
        try database.run("UPDATE items SET comments = max(coalesce(comments, 0), \(total)) WHERE id = \(id)")
        try database.run("UPDATE threads SET counted = max(coalesce(counted, 0), \(total)) WHERE item = \(id)")
        try tables.threads.recountUnseen(in: id)
        return found
    }
}
