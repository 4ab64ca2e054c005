import AggKit
import Model
import SQLite
import Support

/// Reads the library as the entries of a backup, one at a time, so that its size does not matter.
package struct BackupRecords<Access>: Table {
    let tables: Tables<Access>

    /// The highest ref that has been given out, even if its item has gone.
    package func lastRef() throws -> Ref { Ref(id: try tables.counters.last(of: "items")) }

    /// Visits every choice that has not been withdrawn, without credentials.
    package func forEachChoice(_ visit: (Choice) throws -> Void) throws {
        try tables.choices.forEachForFile(where: "value IS NOT NULL") { try visit($0.withoutPasswords()) }
    }

    /// Visits the marks of items that were marked unread again. Such a mark can overrule a read mark on another copy.
    package func forEachUnreadMark(_ visit: (Choice) throws -> Void) throws {
        try tables.choices.forEachForFile(where: "kind = 'read' AND value IS NULL", visit)
    }

    package func forEachPrivateKey(_ visit: (ItemKey) throws -> Void) throws {
        try database.forEach("SELECT key FROM private_keys") { try visit(ItemKey($0.text("key"))) }
    }

    /// Visits the subscriptions, and the other feeds that hold an item.
    package func forEachFeed(_ visit: (FeedRecord) throws -> Void) throws {
        let hasEntries: SQL = "EXISTS (SELECT 1 FROM entries WHERE feed = feeds.id)"
        try database.forEach("SELECT * FROM feeds WHERE subscribed OR \(sql: hasEntries) ORDER BY id") { row in
            try visit(
                FeedRecord(
                    id: FeedKey(row.text("key")), number: row.integer("id"), title: row.optionalText("title"),
                    site: row.optionalText("site_url"), icon: row.optionalText("icon_url"),
                    isRanked: row.flag("ranked"), isEnabled: row.flag("enabled"),
                    hasSecrets: row.flag("has_secrets") ? true : nil, isPrivate: row.chosenPrivacy,
                    fetchedAt: row.optionalInteger("fetched_at"), removedAt: row.optionalInteger("removed_at"),
                    gaps: row.optionalText("gaps").flatMap { try? [FeedGap](json: $0.utf8) }))
        }
    }

    package func forEachRule(_ visit: (RuleRecord) throws -> Void) throws {
        try database.forEach("SELECT id, name, enabled FROM rules ORDER BY id") { row in
            func items(where condition: SQL) throws -> [ItemKey] {
                try database.texts(
                    "SELECT item FROM firings WHERE rule = \(row.integer("id")) AND \(sql: condition) ORDER BY rowid"
                ).map(ItemKey.init)
            }
            try visit(
                RuleRecord(
                    name: row.text("name"), isEnabled: row.flag("enabled"), done: items(where: "due_at IS NULL"),
                    waiting: items(where: "due_at IS NOT NULL")))
        }
    }

    /// Visits every item, in the order of storing. Inbox items belong to a login, and are left out.
    package func forEachItem(_ visit: (ItemRecord) throws -> Void) throws {
        try database.forEach(
            """
            SELECT i.*, i.key IN private_keys AS private, t.format, t.content, t.compressed, \(sql: FeedLabel.columns),
                a.content AS article, i.id IN imports AS imported, i.id IN (SELECT item FROM wanted_articles) AS wanted,
                (SELECT group_concat(key, char(10)) FROM aliases WHERE item = i.id) AS aliases
            FROM items i CROSS JOIN feeds f ON f.id = i.feed LEFT JOIN texts t ON t.id = i.text
                LEFT JOIN articles a ON a.item = i.id
            ORDER BY i.id
            """
        ) { row in
            let entries = try entries(of: row.integer("id")).filter { $0.feed.pseudoFeed != .inbox }
            if !entries.isEmpty { try visit(record(ofItem: row, in: entries)) }
        }
    }

    private func record(ofItem row: Row, in entries: [ItemRecord.Entry]) throws -> ItemRecord {
        let id = row.integer("id")
        var item = Item(row)
        item.body = Body(ofItem: row)?.unlessDamaged
        // A vote belongs to a login, which a backup does not hold.
        item.upvoted = nil
        item.context = item.context?.withoutParent
        return ItemRecord(
            id: ItemKey(row.text("key")), ref: Ref(id: id).description, feed: FeedLabel(row).key,
            entries: entries, item: item, time: row.integer("time"),
            awaitedTime: row.optionalInteger("awaited_time"), firstSeen: row.optionalInteger("first_seen"),
            story: row.optionalInteger("story"), isRead: row.flag("read"), openedAt: row.optionalInteger("opened_at"),
            progress: ReadingProgress(row),
            aliases: row.optionalText("aliases")?.lines.map(ItemKey.init), article: row.optionalText("article"),
            thread: try thread(of: id), isImported: row.flag("imported") ? true : nil,
            isProvisional: row.flag("provisional") ? true : nil, awaitsArticle: row.flag("wanted") ? true : nil)
    }

    private func entries(of item: Int) throws -> [ItemRecord.Entry] {
        try database.all(
            "SELECT f.key, e.rank, e.left_at FROM entries e CROSS JOIN feeds f ON f.id = e.feed WHERE e.item = \(item)"
        ) { row in
            ItemRecord.Entry(
                feed: FeedKey(row.text("key")), rank: row.optionalInteger("rank").map(Int32.init(clamping:)),
                leftAt: row.optionalInteger("left_at"))
        }
    }

    private func thread(of item: Int) throws -> ThreadRecord? {
        try database.first("SELECT * FROM threads WHERE item = \(item)") { row in
            var comments = try tables.threads.entries(of: item).map(\.comment)
            for index in comments.indices {
                comments[index].upvoted = false
                comments[index].permissions = []
            }
            let announced = try database.all("SELECT * FROM announced_comments WHERE item = \(item)") {
                ThreadRecord.Announced(id: $0.text("guid"), settled: $0.flag("settled"), seen: $0.flag("seen"))
            }
            return ThreadRecord(
                fetchedAt: row.optionalInteger("fetched_at"), notice: row.optionalText("notice"),
                wasVisited: row.flag("visited"), counted: row.optionalInteger("counted").map(Int32.init(clamping:)),
                unseen: Int32(clamping: row.integer("unseen")), position: ThreadPosition(row),
                poll: row.poll?.map(\.withoutVote), comments: comments,
                new: try database.texts("SELECT guid FROM comments WHERE item = \(item) AND NOT seen"),
                shown: try database.texts("SELECT guid FROM comments WHERE item = \(item) AND +words IS NOT NULL"),
                announced: announced)
        }
    }
}
