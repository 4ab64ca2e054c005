import AggKit
import Model
import SQLite
import Support

/// Makes the choices that can be undone. Each changes only what differs, and says how to reverse that.
package struct MarkWriter: Table {
    /// A key that is to be marked, with what the library holds under it.
    private struct Named {
        let key: String
        let id: Int?
        let story: Int?
        let hasAliases: Bool

        init(_ row: Row) {
            key = row.text("key")
            id = row.optionalInteger("id")
            story = row.optionalInteger("story")
            hasAliases = row.flag("has_aliases")
        }
    }

    let tables: Transaction

    /// Marks items read or unread, and with each the other copies of its story.
    @discardableResult
    package func setRead(_ isRead: Bool, _ keys: [ItemKey], by origin: ChoiceOrigin) throws -> Reversal {
        let changing = try named(keys, unlessRead: isRead)
        guard !changing.isEmpty else { return Reversal() }
        let copies = try database.all(
            "SELECT id, key FROM items WHERE story IN \(boundList: changing.compactMap(\.story))"
        ) { (id: $0.integer("id"), key: $0.text("key")) }
        let storedIDs = changing.compactMap(\.id) + copies.map(\.id)
        try tables.readMarks.markStories(copies: storedIDs, read: isRead, by: origin)

        let unstored = changing.filter { $0.id == nil }.map(\.key)
        let aliases = try changing.filter(\.hasAliases).flatMap {
            try tables.aliases.aliases(of: ItemKey($0.key)).map(\.description)
        }
        try tables.readMarks.mark(keys: (unstored + aliases).distinct, read: isRead, by: origin)

        let marked = (changing.map(\.key) + copies.map(\.key) + aliases).distinct
        return Reversal(
            count: changing.count, copies: copies.map { ItemKey($0.key) },
            readMarks: Reversal.ReadMarks(keys: marked, isRead: !isRead))
    }

    /// Saves items, or unsaves their whole stories, since any copy of a story may be the saved one.
    @discardableResult
    package func setSaved(_ isSaved: Bool, _ keys: [ItemKey], by origin: ChoiceOrigin) throws -> Reversal {
        var count = 0
        var before: [Choice] = []
        for key in keys.distinct {
            let replaced = isSaved ? try save(key, by: origin) : try unsave(key, by: origin)
            if !replaced.isEmpty { count += 1 }
            before += replaced
        }
        return Reversal(count: count, choices: before)
    }

    /// Removes subscriptions. Their items stay until retention takes them, so that undoing brings all back.
    package func unsubscribe(_ feeds: [FeedKey]) throws -> Reversal {
        let before = try feeds.distinct.flatMap {
            try tables.choices.replace(.subscription, $0.description, to: nil, by: .user)
        }
        return Reversal(count: before.count, choices: before)
    }

    package func setMuted(_ isMuted: Bool, query: String, by origin: ChoiceOrigin) throws -> Reversal {
        let before = try tables.choices.replace(.mute, query, to: isMuted ? "" : nil, by: origin)
        return Reversal(count: before.count, choices: before)
    }

    /// Saves a view or, with no query, removes it.
    @discardableResult
    package func setView(_ name: String, query: String?, by origin: ChoiceOrigin) throws -> Reversal {
        let before = try tables.choices.replace(.view, name, to: query, by: origin)
        return Reversal(count: before.count, choices: before)
    }

    /// Looks up the keys, leaving out the stored items whose flag is `isRead` already, and any with a later mark.
    private func named(_ keys: [ItemKey], unlessRead isRead: Bool) throws -> [Named] {
        let list = try keys.distinct.map(\.description).jsonText()
        let laterMark: SQL = """
            SELECT 1 FROM choices c
            WHERE \(sql: tables.isOvertaken(byColumn: "c.stamp")) AND c.key = named.value AND c.kind = 'read'
            """
        return try database.all(
            """
            SELECT named.value AS key, i.id, i.story, EXISTS (SELECT 1 FROM aliases WHERE item = i.id) AS has_aliases
            FROM json_each(\(list)) named LEFT JOIN items i ON i.key = named.value
            WHERE i.read IS NOT \(isRead) AND NOT EXISTS (\(sql: laterMark))
            """, Named.init)
    }

    private func save(_ key: ItemKey, by origin: ChoiceOrigin) throws -> [Choice] {
        guard try tables.bookmarks.standing(for: key) == nil, let stored = try tables.items.item(key) else { return [] }
        var bookmark = Bookmark(stored, article: try tables.articles.article(of: key))
        // Keep the text from an earlier save: unsaving may have been a mistake, and the post may have changed since.
        if let removed = try tables.bookmarks.removedBookmark(of: key) { bookmark = bookmark.joined(with: removed) }
        // Fetch no articles for a server's stars, which may be years old and come by the thousand.
        if bookmark.article == nil, origin != .server {
            try tables.articles.want(for: stored, in: origin == .imported ? .imported : .savedHere)
        }
        return try tables.choices.replace(.saved, key.description, to: bookmark.jsonText(), by: origin)
    }

    private func unsave(_ key: ItemKey, by origin: ChoiceOrigin) throws -> [Choice] {
        try ([key] + copies(of: key)).flatMap {
            try tables.choices.replace(.saved, $0.description, to: nil, by: origin)
        }
    }

    /// The other keys that the item's story goes by: its aliases, and those of its other copies.
    private func copies(of key: ItemKey) throws -> [ItemKey] {
        let keys = try database.texts(
            "SELECT key FROM items WHERE story = (SELECT story FROM items WHERE key = \(key))")
        return try keys.map(ItemKey.init) + tables.aliases.aliases(of: key)
    }
}
