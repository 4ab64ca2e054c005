import AggKit
import FoundationEssentials
import Platform

/// Newsboat's `cache.db`, opened so that nothing can be written to it or beside it.
package struct NewsboatCache {
    package struct Entry: Sendable {
        package let item: Item
        /// Read, or deleted, which is how Newsboat's users dismiss an item.
        package let isRead: Bool
        package let isFlagged: Bool
    }

    private let connection: Connection

    package init(file: Path) throws { connection = try Connection(file: file, isFrozen: true) }

    package func title(ofFeed source: String) throws -> String? {
        try connection.first("SELECT title FROM rss_feed WHERE rssurl = \(source)") { $0.text() }?.nonBlank
    }

    /// The items stored for the first token of a line of `urls`. Only columns that every release has are named.
    package func entries(ofFeed source: String) throws -> [Entry] {
        try connection.all(
            """
            SELECT guid, title, url, author, pubDate, enclosure_url, content, NOT unread OR deleted, flags
            FROM rss_item WHERE feedurl = \(source) ORDER BY pubDate DESC
            """
        ) { row in
            let item = Item(
                id: row.text(), title: row.text().nonBlank, url: row.text().nonBlank, author: row.text().nonBlank,
                published: row.date(), enclosure: row.text().nonBlank, body: .html(row.text()))
            return Entry(item: item, isRead: row.flag(), isFlagged: !row.text().isEmpty)
        }
    }
}

extension Library {
    /// Takes in one feed's items from another reader. Those already here, by id or by link, only gain marks.
    package func adopt(_ entries: [(arrival: Arrival, isRead: Bool, isSaved: Bool)], into feed: FeedLabel) throws {
        try database.write {
            let id = try feedID(key: feed.key)
            let keys = try entries.map { entry in
                try database.first(
                    """
                    SELECT key FROM items WHERE key = \(entry.arrival.key)
                    UNION ALL SELECT key FROM items WHERE link = \(entry.arrival.link) AND feed = \(id) AND NOT provisional
                    """
                ) { $0.text() }
            }
            let missing = zip(entries, keys).filter { $1 == nil }.map { entry, _ in
                var arrival = entry.arrival
                arrival.isProvisional = true
                return arrival
            }
            _ = try store(loose: missing, under: feed)
            try setRead(true, keys: zip(entries, keys).filter(\.0.isRead).map { $1 ?? $0.arrival.key })
            try setSaved(true, keys: zip(entries, keys).filter(\.0.isSaved).map { $1 ?? $0.arrival.key })
        }
    }
}
