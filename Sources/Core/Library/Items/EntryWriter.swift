import AggKit
import Model
import SQLite

/// Puts items into feeds.
package struct EntryWriter: Table {
    /// An item from another reader, with the marks that it had there.
    package struct Imported: Sendable {
        let incoming: IncomingItem
        let isRead: Bool
        let isSaved: Bool

        package init(_ incoming: IncomingItem, isRead: Bool, isSaved: Bool) {
            self.incoming = incoming
            self.isRead = isRead
            self.isSaved = isSaved
        }
    }

    let tables: Transaction

    /// Makes `items` all that the feed lists now. The others stay, as having left it.
    ///
    /// - Returns: How many items are new to the library.
    package func replace(with items: [IncomingItem], in feed: FeedKey, isRanked: Bool) throws -> Int {
        let id = try tables.feeds.makeID(of: feed)
        // It cannot be earlier than the newest item. A clock that was set back would have them pruned at once.
        let time = max(now.unixTime, try database.integer("SELECT max(time) FROM items") ?? 0)
        try database.run("UPDATE entries SET left_at = \(time), rank = NULL WHERE feed = \(id) AND left_at IS NULL")
        return try append(items, to: feed, isRanked: isRanked)
    }

    /// Adds `items` to what the feed lists, after the rest.
    ///
    /// - Returns: How many items are new to the library.
    package func append(_ items: [IncomingItem], to feed: FeedKey, isRanked: Bool) throws -> Int {
        let id = try tables.feeds.makeID(of: feed)
        var rank = try database.integer("SELECT max(rank) FROM entries WHERE feed = \(id) AND rank IS NOT NULL") ?? 0
        var newItems = 0
        for incoming in items {
            let stored = try tables.intake.store(incoming, feed: id)
            if stored.isNew { newItems += 1 }
            rank += 1
            // A story that slips onto the next page between two requests keeps its first rank.
            try database.run(
                """
                INSERT INTO entries (feed, item, time, rank) VALUES (\(id), \(stored.id), \(stored.time), \(isRanked ? rank : nil))
                ON CONFLICT DO UPDATE SET left_at = NULL, rank = coalesce(rank, excluded.rank)
                """)
        }
        try tables.feeds.recount(id)
        return newItems
    }

    /// Stores items met outside a fetch, such as search results, so that they have refs. They count as just seen.
    @discardableResult
    package func shelve(_ items: [IncomingItem], under label: FeedLabel) throws -> [StoredItem] {
        let feed = try tables.feeds.makeID(of: label.key)
        try database.run("UPDATE feeds SET title = \(label.title) WHERE id = \(feed) AND title IS NULL")
        var ids: [Int] = []
        for incoming in items {
            let stored = try tables.intake.store(incoming, feed: feed)
            try database.run(
                """
                INSERT INTO entries (feed, item, time, left_at) VALUES (\(feed), \(stored.id), \(stored.time), \(now))
                ON CONFLICT DO UPDATE SET left_at = excluded.left_at WHERE left_at IS NOT NULL
                """)
            ids.append(stored.id)
        }
        try tables.feeds.recount(feed)
        return try ids.compactMap { try tables.items.load($0) }
    }

    /// Stores one item as ``shelve(_:under:)`` does, and returns it with its body.
    package func shelve(one incoming: IncomingItem, under label: FeedLabel) throws -> StoredItem {
        try shelve([incoming], under: label)
        guard let stored = try tables.items.item(incoming.key) else { preconditionFailure("It has just been stored.") }
        return stored
    }

    /// Stores an item again that has left the library since it was read from it.
    package func restoreIfMissing(_ stored: StoredItem) throws {
        guard try tables.items.id(of: stored.key) == nil else { return }
        // A reply that a logout removed must not turn up in the next account's inbox.
        let feed = stored.feed.key.shelf == .inbox ? FeedKey(.item, of: stored.key.source) : stored.feed.key
        let incoming = IncomingItem(stored.item, key: stored.key, authority: .partial)
        try shelve([incoming], under: FeedLabel(key: feed, title: stored.feed.title))
    }

    /// Takes in one feed's items from another reader. Those already here, by id or by link, only gain marks.
    package func takeIn(_ imported: [Imported], into feed: FeedLabel) throws {
        let id = try tables.feeds.makeID(of: feed.key)
        var missing: [IncomingItem] = []
        var read: [ItemKey] = []
        var saved: [ItemKey] = []
        for entry in imported {
            var incoming = entry.incoming
            incoming.isProvisional = true
            let knownKey = try knownKey(of: incoming, inFeed: id)
            if knownKey == nil { missing.append(incoming) }
            if entry.isRead { read.append(knownKey ?? incoming.key) }
            if entry.isSaved { saved.append(knownKey ?? incoming.key) }
        }
        try shelve(missing, under: feed)
        try tables.marks.setRead(true, read, by: .imported)
        try tables.marks.setSaved(true, saved, by: .imported)
    }

    private func knownKey(of incoming: IncomingItem, inFeed feed: Int) throws -> ItemKey? {
        try database.text(
            """
            SELECT key FROM items WHERE key = \(incoming.key)
            UNION ALL SELECT key FROM items WHERE link = \(incoming.link) AND feed = \(feed) AND NOT provisional
            """
        ).map(ItemKey.init)
    }
}
