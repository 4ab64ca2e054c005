import AggKit
import Model
import SQLite

/// What ties an item to its copy on a connected server, with the marks that the two last agreed on.
///
/// A mark that differs from the agreed one has changed on that side. So nothing need be queued, and nothing echoes.
package struct ServerCopy: Sendable {
    package let remote: String
    package let isRead: Bool
    package let isStarred: Bool
    /// Whether the item is still in the library.
    package let isStored: Bool
}

/// The items of one connection.
package struct ItemLinkTable<Access>: Table {
    package typealias Mark = ServerMarkChange.Mark

    let tables: Tables<Access>
    let connection: String

    package func all() throws -> [ServerCopy] {
        try database.all(
            """
            SELECT remote, read, starred, EXISTS (SELECT 1 FROM items WHERE id = item) AS stored
            FROM item_links WHERE connection = \(connection)
            """
        ) { row in
            ServerCopy(
                remote: row.text("remote"), isRead: row.flag("read"), isStarred: row.flag("starred"),
                isStored: row.flag("stored"))
        }
    }

    /// The marks that have changed here since they were agreed.
    package func unsent() throws -> [ServerMarkChange] {
        let isSaved: SQL = """
            (i.saved_at IS NOT NULL OR i.story IS NOT NULL
                AND EXISTS (SELECT 1 FROM items WHERE story = i.story AND saved_at IS NOT NULL))
            """
        var ids: [ServerMarkChange: [String]] = [:]
        try database.forEach(
            """
            SELECT l.remote, l.read AS was_read, i.read, l.starred, \(sql: isSaved) AS saved
            FROM item_links l CROSS JOIN items i ON i.id = l.item
            WHERE l.connection = \(connection) AND (l.read <> i.read OR l.starred <> \(sql: isSaved))
            """
        ) { row in
            let marks = [
                (Mark.read, row.flag("was_read"), row.flag("read")), (.starred, row.flag("starred"), row.flag("saved")),
            ]
            for (mark, agreed, current) in marks where agreed != current {
                ids[ServerMarkChange(mark, on: current, ids: []), default: []].append(row.text("remote"))
            }
        }
        return ids.map { ServerMarkChange($0.key.mark, on: $0.key.on, ids: $0.value) }
    }
}

extension ItemLinkTable where Access == ReadWrite {
    /// Notes that both sides now have these marks.
    package func agree(on change: ServerMarkChange) throws {
        let column: SQL = change.mark == .read ? "read" : "starred"
        for id in change.ids {
            try database.run("UPDATE item_links SET \(sql: column) = \(change.on) WHERE \(sql: isLink(id))")
        }
    }

    /// Makes the marks that have changed on the server.
    package func take(_ change: ServerMarkChange) throws {
        let keys = try change.ids.compactMap { id in
            try database.text("SELECT key FROM items WHERE id = (SELECT item FROM item_links WHERE \(sql: isLink(id)))")
        }
        try set(change.mark, change.on, on: keys.map(ItemKey.init))
        try agree(on: change)
    }

    /// Unties items that the server no longer has. They keep their marks, and are pruned as any that left a feed.
    package func remove(_ ids: [String]) throws {
        for id in ids {
            try database.run(
                """
                UPDATE entries SET left_at = \(now) WHERE left_at IS NULL
                    AND (item, feed) IN (SELECT item, feed FROM item_links WHERE \(sql: isLink(id)))
                    AND feed IN (SELECT id FROM feeds WHERE server IS NOT NULL)
                """)
            try database.run("DELETE FROM item_links WHERE \(sql: isLink(id))")
        }
    }

    /// Takes in items of one feed. One that is read or starred on either side becomes so on both.
    ///
    /// - Parameter arrivals: Each as the server has it, and as it is to be stored.
    package func add(_ arrivals: [(served: ServerItem, incoming: IncomingItem)], by link: FeedLink) throws {
        guard let feed = try tables.feeds.id(of: link.feed) else { return }
        let keys = try keys(for: arrivals.map(\.incoming), in: link.feed)
        for (arrival, key) in zip(arrivals, keys) {
            let item = try tables.items.id(of: key) ?? store(arrival.incoming, inFeed: feed)
            try database.run(
                """
                INSERT INTO entries (feed, item, time, left_at)
                SELECT \(feed), id, time, \(link.isFetchedHere ? now : nil) FROM items WHERE id = \(item)
                ON CONFLICT DO UPDATE SET left_at = NULL WHERE \(!link.isFetchedHere)
                """)
            let served = arrival.served
            try database.run(
                """
                INSERT OR REPLACE INTO item_links (connection, remote, item, feed, read, starred)
                VALUES (\(connection), \(served.item.id), \(item), \(feed), \(served.read), \(served.starred))
                """)
        }
        let marked = zip(arrivals.map(\.served), keys)
        try set(.read, true, on: marked.filter(\.0.read).map(\.1))
        try set(.starred, true, on: marked.filter(\.0.starred).map(\.1))
        try tables.feeds.recount(feed)
    }

    /// The server's ids are not the publisher's, so the item is marked as one to recognise if the feed is fetched here.
    private func store(_ incoming: IncomingItem, inFeed feed: Int) throws -> Int {
        try tables.intake.store(Self.provisional(incoming), feed: feed).id
    }

    /// For each item, the key of the post that came from the publisher or another server, or else its own.
    private func keys(for items: [IncomingItem], in feed: FeedKey) throws -> [ItemKey] {
        let hasOthers = try database.exists(
            "SELECT 1 FROM entries e WHERE feed = \(tables.feeds.id(of: feed)) AND NOT \(sql: isLinked("e.item"))")
        let isDistinct = Set(items.map(\.key)).count == items.count
        guard hasOthers, isDistinct else { return items.map(\.key) }
        let recognized = try tables.recognizer.recognize(items.map(Self.provisional), in: feed)
        return try zip(items, recognized).map { item, match in
            // What the server holds twice is two posts.
            let isFree = try database.exists(
                "SELECT 1 FROM items i WHERE key = \(match.key) AND NOT \(sql: isLinked("i.id"))")
            return isFree && item.key.isOfFeed ? match.key : item.key
        }
    }

    private static func provisional(_ item: IncomingItem) -> IncomingItem {
        var provisional = item
        provisional.isProvisional = item.key.isOfFeed
        return provisional
    }

    private func set(_ mark: Mark, _ isOn: Bool, on keys: [ItemKey]) throws {
        switch mark {
        case .read: try tables.marks.setRead(isOn, keys, by: .server)
        case .starred: try tables.marks.setSaved(isOn, keys, by: .server)
        }
    }

    private func isLink(_ remote: String) -> SQL { "connection = \(connection) AND remote = \(remote)" }

    private func isLinked(_ item: SQL) -> SQL {
        "EXISTS (SELECT 1 FROM item_links l INDEXED BY item_links_by_item WHERE l.item = \(sql: item) AND connection = \(connection))"
    }
}

extension Tables {
    package func itemLinks(of connection: String) -> ItemLinkTable<Access> {
        ItemLinkTable(tables: self, connection: connection)
    }
}
