import AggKit
import FoundationEssentials
import Model
import SQLite
import Support

/// Stores the links that the user saved in another program, as web pages that are saved here.
package struct SavedLinkWriter: Table {
    package struct Link: Sendable {
        fileprivate var incoming: IncomingItem
        fileprivate let savedAt: Date?
        fileprivate let isRead: Bool
        fileprivate let wantsArticle: Bool

        package init(_ item: Item, savedAt: Date?, isRead: Bool, wantsArticle: Bool) {
            incoming = IncomingItem(item, namespace: "web", authority: .partial)
            incoming.packText()
            self.savedAt = savedAt
            self.isRead = isRead
            self.wantsArticle = wantsArticle
        }
    }

    let tables: Transaction

    /// Saves the links, and leaves those that are saved already exactly as they are.
    ///
    /// - Returns: How many were not saved before.
    package func save(_ links: [Link]) throws -> Int {
        let unsaved = try links.filter { try !isSaved($0.incoming) }
        guard !unsaved.isEmpty else { return 0 }
        let feed = try tables.entries.makeFeedID(for: .webPages)
        for link in unsaved {
            try store(link.incoming, in: feed)
            try bookmark(link)
        }
        try tables.marks.setRead(true, unsaved.filter(\.isRead).map(\.incoming.key), by: .imported)
        try tables.hashedKeys.applyWaitingMarks(to: unsaved.map(\.incoming.key))
        announce(.items)
        return unsaved.count
    }

    /// Gives a web page the title of its article, if it has had only a made-up one.
    package func offerTitle(_ title: String?, to key: ItemKey) throws {
        guard let stored = try tables.items.item(key), stored.feed.key == .webPages,
            stored.item.title == stored.item.madeUpTitle, let title = Item(id: "", title: title).cleaned.title
        else { return }
        try database.run("UPDATE items SET title = \(title) WHERE key = \(key)")
        try tables.bookmarks.retitle(key, to: title)
        try tables.texts.reindex(key)
    }

    /// Whether the page is saved, by its link or as a feed's item. A post with a text of its own must match in title.
    private func isSaved(_ incoming: IncomingItem) throws -> Bool {
        // Imported posts may share a link and a title, whereas a feed may just have edited its text.
        let hasSameText: SQL = "(digest IS NULL OR digest = \(incoming.digest) OR key NOT GLOB 'web:*')"
        let matches: SQL = "title = \(incoming.item.title) AND \(sql: hasSameText)"
        let isSamePost: SQL = "link = \(incoming.link) AND (\(incoming.digest == nil) OR (\(sql: matches)))"
        return try database.exists("SELECT 1 FROM items WHERE key = \(incoming.key) AND +saved_at IS NOT NULL")
            || database.exists("SELECT 1 FROM items WHERE \(sql: isSamePost) AND +saved_at IS NOT NULL")
    }

    private func store(_ incoming: IncomingItem, in feed: Int) throws {
        let stored = try tables.itemWriter.store(incoming, feed: feed)
        try database.run("INSERT OR IGNORE INTO imports (item) VALUES (\(stored.id))")
        let isNewEntry = try !database.exists("SELECT 1 FROM entries WHERE feed = \(feed) AND item = \(stored.id)")
        guard isNewEntry else { return }
        try database.run(
            "INSERT INTO entries (feed, item, time, left_at) VALUES (\(feed), \(stored.id), \(stored.time), \(now))")
        // Counting the feed afresh for each slice would make a large import quadratic.
        try database.run(
            """
            UPDATE feeds SET newest = max(coalesce(newest, \(stored.time)), \(stored.time)),
                unread = unread + (SELECT NOT read FROM items WHERE id = \(stored.id))
            WHERE id = \(feed)
            """)
    }

    private func bookmark(_ link: Link) throws {
        let key = link.incoming.key
        let stored = StoredItem(key: key, feed: .webPages, item: link.incoming.item)
        var bookmark = Bookmark(stored, article: try tables.articles.article(of: key))
        if let removed = try tables.bookmarks.removedBookmark(of: key) { bookmark = bookmark.joined(with: removed) }
        bookmark.savedAt = link.savedAt.map { min($0, now).unixMilliseconds }
        if link.wantsArticle { try tables.articles.want(for: stored, in: .imported) }

        guard try tables.choices.choice(.saved, key.description) == nil, bookmark.article == nil else {
            try tables.choices.choose(.saved, key.description, value: bookmark.jsonText(), by: .imported)
            return
        }
        // A first bookmark has nothing to be merged with, and applying it in general takes several times as long.
        let choice = Choice(
            kind: .saved, key: key.description, value: try bookmark.jsonText(), stamp: tables.milliseconds)
        try tables.choices.write(choice, from: .imported)
        try database.run("UPDATE items SET saved_at = \(bookmark.savedAt ?? choice.stamp) WHERE key = \(key)")
    }
}

extension FeedLabel {
    /// The pseudo-feed of the pages that were saved or opened by their address.
    package static let webPages = FeedLabel(key: .webPages, title: "Web")
}
