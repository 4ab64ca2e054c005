import AggKit
import Platform
import SQLite

/// One feed in Newsboat's `cache.db`, which is opened so that nothing can be written to it or beside it.
package struct NewsboatCache: Sendable {
    package struct Entry: Sendable {
        package let item: Item
        /// Read, or deleted, which is how Newsboat's users dismiss an item.
        package let isRead: Bool
        package let isFlagged: Bool
    }

    package let title: String?
    package let entries: [Entry]

    /// - Parameter feed: The first token of a line of `urls`.
    package init(file: Path, feed: String) throws {
        let connection = try Connection(frozen: file)
        title = try connection.text("SELECT title FROM rss_feed WHERE rssurl = \(feed)")?.nonBlank
        // Only columns that every release has are named.
        entries = try connection.all(
            """
            SELECT guid, title, url, author, pubDate AS published, enclosure_url, content, unread, deleted, flags
            FROM rss_item WHERE feedurl = \(feed) ORDER BY pubDate DESC
            """
        ) { row in
            let item = Item(
                id: row.text("guid"), title: row.text("title").nonBlank, url: row.text("url").nonBlank,
                author: row.text("author").nonBlank, published: row.date("published"),
                enclosure: row.text("enclosure_url").nonBlank, body: .html(row.text("content")))
            return Entry(
                item: item, isRead: !row.flag("unread") || row.flag("deleted"), isFlagged: !row.text("flags").isEmpty)
        }
    }
}
