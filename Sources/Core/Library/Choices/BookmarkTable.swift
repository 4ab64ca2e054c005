import AggKit
import Model
import SQLite
import Support

/// The bookmarks of stored items. Each is a ``Choice`` under the item's key or one of its aliases.
package struct BookmarkTable<Access>: Table {
    let tables: Tables<Access>

    package func count() throws -> Int {
        try database.integer("SELECT count(*) FROM items WHERE saved_at IS NOT NULL") ?? 0
    }

    /// The item's title and text as they were saved: several if it was saved more than once, none if it is not saved.
    package func savedVersions(of key: ItemKey) throws -> [SavedVersion] {
        try joinedBookmark(for: key)?.versions ?? []
    }

    func standing(for key: ItemKey) throws -> Choice? { try choices(for: key).first { $0.value != nil } }

    /// The bookmarks under the item's key and aliases, merged into one.
    private func joinedBookmark(for key: ItemKey) throws -> Bookmark? {
        let bookmarks = try choices(for: key).compactMap { try $0.bookmark }
        return bookmarks.first.map { bookmarks.dropFirst().reduce($0) { $0.joined(with: $1) } }
    }

    /// The choices under the item's key and its aliases, the latest first.
    private func choices(for key: ItemKey) throws -> [Choice] {
        try database.all(
            """
            SELECT c.* FROM items i CROSS JOIN choices c WHERE i.key = \(key) AND \(sql: .isBookmarkOfItem)
            ORDER BY c.stamp DESC, c.value IS NULL, c.key
            """, Choice.init
        ).compactMap { $0 }
    }
}

extension BookmarkTable where Access == ReadWrite {
    /// Saves or unsaves the item as `choice` says. Among the choices under its key and aliases, the latest wins.
    func apply(_ choice: Choice, from origin: ChoiceOrigin) throws {
        var key = try tables.aliases.storedKey(for: ItemKey(choice.key))
        if let bookmark = try choice.bookmark {
            key = try recognize(bookmark, as: key)
            try tables.entries.storeIfMissing(bookmark, as: key)
        }
        let choices = try choices(for: key)
        let latest = origin.keepsStamps ? choices.first ?? choice : choice
        if latest.value != nil, let bookmark = try joinedBookmark(for: key) {
            return try setSaved(key, as: bookmark, at: latest.stamp)
        }

        // Withdraw the older bookmarks too, or they would come back from a backup or another device.
        for overtaken in choices where overtaken.value != nil {
            let stamp = max(latest.stamp, overtaken.stamp + 1)
            try tables.choices.write(Choice(kind: .saved, key: overtaken.key, value: nil, stamp: stamp), from: origin)
        }
        try setUnsaved(key)
    }

    /// Puts an article that has just been kept into the item's bookmark, if it has one.
    func attach(_ article: Body, to key: ItemKey) throws {
        guard let choice = try standing(for: key), var bookmark = try choice.bookmark, bookmark.article != article
        else { return }
        if bookmark.article != nil { bookmark.articleChosenAt = stamp(after: bookmark) }
        bookmark.article = article
        try rewrite(choice, as: bookmark)
    }

    /// Puts a title that has just been learnt into the item's bookmark, if it has one.
    func retitle(_ key: ItemKey, to title: String) throws {
        guard let choice = try standing(for: key), var bookmark = try choice.bookmark else { return }
        bookmark.item.title = title
        try rewrite(choice, as: bookmark)
    }

    /// Keeps the choice's stamp and origin, so that the change cannot beat a removal on another device.
    private func rewrite(_ choice: Choice, as bookmark: Bookmark) throws {
        var choice = choice
        choice.value = try bookmark.jsonText()
        let origin = try database.text("SELECT origin FROM choices WHERE key = \(choice.key) AND kind = 'saved'")
        try tables.choices.write(choice, from: origin.flatMap(ChoiceOrigin.init) ?? .user)
    }

    /// Prepares an earlier choice for undo: the item keeps its place in the saved list, and gets its old article back.
    func reinstating(_ earlier: Choice) throws -> Choice {
        var choice = try earlier.keepingTimeOfSaving()
        guard choice.kind == .saved, var bookmark = try choice.bookmark else { return choice }
        let key = try tables.aliases.storedKey(for: ItemKey(choice.key))
        if bookmark.article == nil {
            if let stored = try tables.items.item(key) { try tables.articles.want(for: stored) }
        } else if let current = try joinedBookmark(for: key), current.article != bookmark.article {
            bookmark.articleChosenAt = stamp(after: current)
            choice.value = try bookmark.jsonText()
        }
        return choice
    }

    /// Keeps the value of a bookmark that is about to be withdrawn, for as long as its item stays.
    func setAside(key: String) throws {
        try database.run(
            """
            INSERT OR REPLACE INTO removed_bookmarks (item, value, removed_at)
            SELECT i.id, c.value, \(tables.refreshSpans.latestTime()) FROM choices c CROSS JOIN items i ON i.id = \(sql: .item(withKeyOrAlias: "c.key"))
            WHERE c.key = \(key) AND c.kind = 'saved' AND c.value IS NOT NULL
            """)
    }

    /// The item's last bookmark, if that has been removed.
    func removedBookmark(of key: ItemKey) throws -> Bookmark? {
        let value = try database.text("SELECT value FROM removed_bookmarks WHERE item = \(tables.items.id(of: key))")
        return try value.map { try Bookmark(json: $0.utf8) }
    }

    /// A stamp after the bookmark's `articleChosenAt`, even if this device's clock is behind.
    private func stamp(after bookmark: Bookmark) -> Int {
        max(tables.milliseconds, min(bookmark.articleChosenAt ?? 0, .max - 1) + 1)
    }

    private func setSaved(_ key: ItemKey, as bookmark: Bookmark, at stamp: Int) throws {
        try database.run("UPDATE items SET saved_at = \(bookmark.savedAt ?? stamp) WHERE key = \(key)")
        try database.run("DELETE FROM removed_bookmarks WHERE item = \(tables.items.id(of: key))")
        try reindexIfChanged(key, since: bookmark)
        if let article = bookmark.article { try tables.articles.replace(with: article, of: key) }
    }

    private func setUnsaved(_ key: ItemKey) throws {
        try database.run("UPDATE items SET saved_at = NULL WHERE key = \(key)")
        try tables.articles.stopWanting(key)
        if let removed = try removedBookmark(of: key) { try reindexIfChanged(key, since: removed) }
    }

    /// Reindexes the item if its saved text differs from its current text, since the search index holds both.
    private func reindexIfChanged(_ key: ItemKey, since bookmark: Bookmark) throws {
        let digest = bookmark.item.body.map { IncomingItem.digest(of: $0.content) }
        let hasChanged = try database.exists(
            "SELECT 1 FROM items WHERE key = \(key) AND (title, digest) IS NOT (\(bookmark.item.title), \(digest))")
        if hasChanged || bookmark.versions.count > 1 { try tables.texts.reindex(key) }
    }

    /// The local key of a bookmark's post. A device that fetched the post at another time may use a different key.
    private func recognize(_ bookmark: Bookmark, as key: ItemKey) throws -> ItemKey {
        guard key.isOfFeed, try tables.items.id(of: key) == nil else { return key }
        var item = bookmark.item
        // An id that several posts have had says nothing about which of them this is.
        item.hasOwnID = key.description.hasSuffix(":" + item.id.singleLine)
        let incoming = IncomingItem(item, key: key, authority: .whole)
        guard let known = try tables.recognizer.recognize([incoming], in: bookmark.feed.key).first,
            known.alias == key
        else { return key }
        try tables.aliases.add(key, to: known.key)
        return known.key
    }
}

extension EntryWriter {
    /// Stores the item of a bookmark or a watch that has come from elsewhere.
    func storeIfMissing(_ bookmark: Bookmark, as key: ItemKey) throws {
        guard try tables.items.id(of: key) == nil else { return }
        var item = bookmark.item
        item.upvoted = nil
        try storeOutsideFeed([IncomingItem(item, key: key, authority: .partial)], under: bookmark.portableFeed)
    }
}

extension SQL {
    /// Whether the choice `c` saves or unsaves the item `i`.
    fileprivate static let isBookmarkOfItem: SQL = """
        +c.kind = 'saved' AND c.key IN (SELECT i.key UNION ALL SELECT key FROM aliases WHERE item = i.id)
        """

    /// Whether the item `i` has a bookmark that has not been withdrawn.
    static let hasBookmark: SQL =
        "EXISTS (SELECT 1 FROM choices c WHERE \(sql: isBookmarkOfItem) AND c.value IS NOT NULL)"
}
