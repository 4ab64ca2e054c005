import AggKit
import Model
import SQLite

/// Reads stored items.
package struct ItemTable<Access>: Table {
    let tables: Tables<Access>

    /// The item with its body.
    package func item(_ key: ItemKey) throws -> StoredItem? { try id(of: key).flatMap(loadWithBody) }

    /// The item with that key, alias or ref, or the best match for that link, with its body.
    package func item(named text: String) throws -> StoredItem? {
        let id = try id(of: ItemKey(text)) ?? id(withKeyOrAlias: text) ?? Ref(text)?.id ?? id(ofLink: text)
        return try id.flatMap(loadWithBody)
    }

    /// Those of the items that are stored, without their bodies.
    package func items(_ keys: some Sequence<ItemKey>) throws -> [ItemKey: StoredItem] {
        var items: [ItemKey: StoredItem] = [:]
        for key in keys {
            items[key] = try id(of: key).flatMap { try load($0) }
        }
        return items
    }

    /// Those of the items that are still stored, without their bodies.
    package func items(at refs: [Ref]) throws -> [StoredItem] { try refs.compactMap { try load($0.id) } }

    /// Whether any private item has that link.
    package func hasPrivateItem(linkingTo url: String) throws -> Bool {
        let items: SQL =
            "SELECT \(sql: StoredItem.privacyColumns) FROM items i WHERE i.link = \(IncomingItem.linkHash(url))"
        return try database.exists("SELECT 1 FROM (\(sql: items)) WHERE private OR in_private_feeds")
    }

    package func count() throws -> Int { try database.integer("SELECT count(*) FROM items") ?? 0 }

    /// The highest ref so far. An item with a higher one is stored later.
    package func lastRef() throws -> Ref { Ref(id: try database.integer("SELECT max(id) FROM items") ?? 0) }

    package func refs(after ref: Ref) throws -> [Ref] {
        try database.integers("SELECT id FROM items WHERE id > \(ref.id) ORDER BY id").map(Ref.init(id:))
    }

    package func body(of key: ItemKey) throws -> Body? {
        let query: SQL = "SELECT t.*, i.base FROM items i JOIN texts t ON t.id = i.text WHERE i.key = \(key)"
        return try database.first(query, Body.init(ofItem:)).flatMap { $0 }
    }

    func key(of id: Int) throws -> ItemKey? {
        try database.text("SELECT key FROM items WHERE id = \(id)").map(ItemKey.init)
    }

    func id(of key: ItemKey) throws -> Int? { try database.integer("SELECT id FROM items WHERE key = \(key)") }

    /// The row id of the item with that key or alias. An alias wins over an item that has the same key.
    func id(withKeyOrAlias key: String) throws -> Int? {
        let item = SQL.item(withKeyOrAlias: "\(key)")
        return try database.integer("SELECT \(sql: item)")
    }

    /// One item without its body, labelled with `feed` or else with a feed that carries it, subscribed if possible.
    func load(_ id: Int, feed: Int? = nil) throws -> StoredItem? {
        try database.first(
            """
            SELECT i.*, \(sql: StoredItem.privacyColumns), \(sql: FeedLabel.columns),
                \(sql: StoredItem.userStateColumns)
            FROM items i JOIN feeds f ON f.id = coalesce(\(feed), (\(sql: .subscribedCarrier)), i.feed)
            WHERE i.id = \(id)
            """
        ) { row in
            var stored = StoredItem(row)
            if let story = row.optionalInteger("story") {
                stored.also = try copies(of: story, besides: id)
                try database.forEach(
                    """
                    SELECT i.saved_at, i.opened_at, \(sql: StoredItem.userStateColumns) FROM items i
                    WHERE i.story = \(story) AND i.id <> \(id)
                    """
                ) { stored.addUserState(from: $0) }
            }
            return stored
        }
    }

    func loadWithBody(_ id: Int) throws -> StoredItem? {
        guard var stored = try load(id) else { return nil }
        stored.item.body = try body(of: stored.key)
        stored.authorNote = try stored.person.flatMap(tables.people.note(on:))
        return stored
    }

    /// The story's other copies. A copy in an unsubscribed feed is included only if it has a discussion.
    private func copies(of story: Int, besides id: Int) throws -> [StoredItem.Copy] {
        try database.all(
            """
            SELECT i.key, i.discussion_url, i.score, i.comments, i.enclosure, i.attachments,
                \(sql: FeedLabel.columns)
            FROM items i JOIN feeds f ON f.id = coalesce((\(sql: .subscribedCarrier)), i.feed)
            WHERE i.story = \(story) AND i.id <> \(id) AND (f.subscribed OR i.discussion_url IS NOT NULL)
            ORDER BY i.comments DESC, i.id
            """, StoredItem.Copy.init)
    }

    private func id(ofLink url: String) throws -> Int? {
        guard let address = WebAddress(pasted: url), let link = IncomingItem.linkHash(address.description) else {
            return nil
        }
        return try database.integer(
            "SELECT id FROM items WHERE link = \(link) ORDER BY url = \(url) DESC, time DESC LIMIT 1")
    }
}

extension ItemTable where Access == ReadWrite {
    /// Keeps every mark on an item or a comment out of the sync folder, for good.
    func notePrivate(_ key: ItemKey) throws {
        try database.run("INSERT OR IGNORE INTO private_keys (key) VALUES (\(key))")
    }

}

extension SQL {
    /// Selects a subscribed feed that carries the item `i`.
    fileprivate static let subscribedCarrier: SQL = """
        SELECT e.feed FROM entries e CROSS JOIN feeds c ON c.id = e.feed WHERE e.item = i.id AND c.subscribed LIMIT 1
        """
}
