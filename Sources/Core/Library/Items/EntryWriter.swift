import AggKit
import Model
import SQLite
import Support

/// Puts items into feeds.
package struct EntryWriter: Table {
    /// An item from another reader, with the marks that it had there.
    package struct Imported: Sendable {
        private(set) var incoming: IncomingItem
        package let isRead: Bool
        package let isSaved: Bool

        package init(_ incoming: IncomingItem, isRead: Bool, isSaved: Bool) {
            self.incoming = incoming
            self.incoming.isProvisional = true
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
        let items = try tables.recognizer.recognize(items, in: feed)
        // `left_at` is never before the newest item, or a clock that was set back would have entries pruned at once.
        let time = try max(tables.refreshSpans.latestTime(), database.integer("SELECT max(time) FROM items") ?? 0)
        // An undated backlog item has no real time, so its `left_at` is never before it was first seen.
        let arrival: SQL = "SELECT first_seen FROM items WHERE entries.time = \(IncomingItem.backlogTime) AND id = item"
        try database.run(
            """
            UPDATE entries SET left_at = max(\(time), coalesce((\(sql: arrival)), 0)), rank = NULL
            WHERE feed = \(id) AND left_at IS NULL
            """)
        return try enter(items, inFeed: id, isRanked: isRanked)
    }

    /// Adds `items` to what the feed lists, after the rest.
    ///
    /// - Returns: How many items are new to the library.
    package func append(_ items: [IncomingItem], to feed: FeedKey, isRanked: Bool) throws -> Int {
        let id = try tables.feeds.makeID(of: feed)
        return try enter(tables.recognizer.recognize(items, in: feed), inFeed: id, isRanked: isRanked)
    }

    private func enter(_ items: [IncomingItem], inFeed id: Int, isRanked: Bool) throws -> Int {
        var rank = try database.integer("SELECT max(rank) FROM entries WHERE feed = \(id) AND rank IS NOT NULL") ?? 0
        var newItems = 0
        for incoming in items {
            let stored = try tables.itemWriter.store(incoming, feed: id)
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
        if newItems > 0 { try tables.hashedKeys.applyWaitingMarks(to: items.map(\.key)) }
        return newItems
    }

    /// Stores items met outside a fetch, such as search results, so that they have refs. They count as just seen.
    @discardableResult
    package func storeOutsideFeed(_ items: [IncomingItem], under label: FeedLabel) throws -> [StoredItem] {
        let feed = try makeFeedID(for: label)
        var ids: [Int] = []
        for incoming in items {
            let stored = try tables.itemWriter.store(incoming, feed: feed)
            try database.run(
                """
                INSERT INTO entries (feed, item, time, left_at) VALUES (\(feed), \(stored.id), \(stored.time), \(now))
                ON CONFLICT DO UPDATE SET left_at = excluded.left_at WHERE left_at IS NOT NULL
                """)
            ids.append(stored.id)
        }
        try tables.feeds.recount(feed)
        try tables.hashedKeys.applyWaitingMarks(to: items.map(\.key))
        return try ids.compactMap { try tables.items.load($0) }
    }

    /// The id of the label's feed. The feed is made if it is new, and gets the label's title if it has none.
    func makeFeedID(for label: FeedLabel) throws -> Int {
        let feed = try tables.feeds.makeID(of: label.key)
        try database.run("UPDATE feeds SET title = \(label.title) WHERE id = \(feed) AND title IS NULL")
        return feed
    }

    /// Stores one item as ``storeOutsideFeed(_:under:)`` does, and returns it with its body.
    package func storeOutsideFeed(one incoming: IncomingItem, under label: FeedLabel) throws -> StoredItem {
        try storeOutsideFeed([incoming], under: label)
        guard let stored = try tables.items.item(incoming.key) else { preconditionFailure("It has just been stored.") }
        return stored
    }

    /// Stores the item again if it has been deleted since the caller loaded it.
    package func restoreIfMissing(_ stored: StoredItem) throws {
        guard try tables.items.id(of: stored.key) == nil else { return }
        // A reply that a logout removed must not turn up in the next account's inbox.
        let feed = stored.feed.key.pseudoFeed == .inbox ? FeedKey(.item, of: stored.key.source) : stored.feed.key
        let incoming = IncomingItem(stored.item, key: stored.key, authority: .partial)
        try storeOutsideFeed([incoming], under: FeedLabel(key: feed, title: stored.feed.title))
    }

    /// Imports one feed's items from another reader. Items that are stored already only gain marks.
    package func takeIn(_ imported: [Imported], into feed: FeedLabel) throws {
        let imported = imported.distinct(by: \.incoming.key)
        let items = try tables.recognizer.recognize(imported.map(\.incoming), in: feed.key)
        try storeOutsideFeed(items.filter { try tables.items.id(of: $0.key) == nil }, under: feed)
        for item in items {
            try database.run("INSERT OR IGNORE INTO imports (item) SELECT id FROM items WHERE key = \(item.key)")
        }
        let marked = zip(imported, items.map(\.key))
        try tables.marks.setRead(true, marked.filter(\.0.isRead).map(\.1), by: .imported)
        try tables.marks.setSaved(true, marked.filter(\.0.isSaved).map(\.1), by: .imported)
    }
}
