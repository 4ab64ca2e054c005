import AggKit
import FoundationEssentials
import Model
import SQLite

/// The two queues in which saved items wait for their articles, so that a large import holds up no other item.
package enum ArticleQueue: Sendable {
    case savedHere, imported

    fileprivate var condition: SQL { "imported = \(self == .imported)" }

    /// The user waits for what they saved last, whereas an import is stored with its newest items first.
    fileprivate var order: SQL { self == .imported ? "due_at, item" : "due_at DESC" }
}

/// The articles that were extracted from items' pages, and the saved items whose articles are yet to be fetched.
package struct ArticleTable<Access>: Table {
    let tables: Tables<Access>

    package func article(of key: ItemKey) throws -> Body? {
        let content = try database.text(
            "SELECT a.content FROM items i JOIN articles a ON a.item = i.id WHERE i.key = \(key)")
        return content.map { Body($0, format: .html) }
    }

    package func wantedCount(in queue: ArticleQueue) throws -> Int {
        try database.integer("SELECT count(*) FROM wanted_articles WHERE \(sql: queue.condition)") ?? 0
    }

    /// Whether it is time to fetch any saved item's article.
    package func hasDue(in queue: ArticleQueue) throws -> Bool {
        try database.exists("SELECT 1 FROM wanted_articles WHERE \(sql: queue.condition) AND due_at <= \(now)")
    }
}

extension ArticleTable where Access == ReadWrite {
    /// The seconds to wait after each attempt to fetch a saved item's article. After the last, it is given up.
    private static var retryDelays: [Double] { [600, 3600, 6 * 3600, 86_400, 3 * 86_400, 7 * 86_400, 30 * 86_400] }

    /// Keeps an article, which is then searched along with the item. Does nothing if the item has gone.
    ///
    /// - Returns: A reversal that restores the saved item's earlier article. It is empty if there was none.
    @discardableResult
    package func store(_ article: Body, of key: ItemKey) throws -> Reversal {
        let saved = try tables.bookmarks.standing(for: key)
        try replace(with: article, of: key)
        try tables.bookmarks.attach(article, to: key)
        guard let saved, let earlier = try saved.bookmark?.article, earlier != article else { return Reversal() }
        return Reversal(count: 1, choices: [saved])
    }

    /// Claims some of the due articles for this process to fetch.
    ///
    /// Their next attempts are set now, so nothing need be written if this one fails.
    package func claimDue(in queue: ArticleQueue = .savedHere, limit: Int) throws -> [StoredItem] {
        let due = try database.all(
            """
            SELECT item, attempts FROM wanted_articles WHERE \(sql: queue.condition) AND due_at <= \(now)
            ORDER BY \(sql: queue.order) LIMIT \(limit)
            """
        ) { (item: $0.integer("item"), attempts: $0.integer("attempts")) }
        for (item, attempts) in due {
            if let delay = Self.retryDelays.dropFirst(attempts).first {
                try database.run(
                    "UPDATE wanted_articles SET due_at = \(now + delay), attempts = attempts + 1 WHERE item = \(item)")
            } else {
                try database.run("DELETE FROM wanted_articles WHERE item = \(item)")
            }
        }
        return try due.compactMap { try tables.items.load($0.item) }
    }

    package func stopWanting(_ key: ItemKey) throws {
        try database.run("DELETE FROM wanted_articles WHERE item = \(tables.items.id(of: key))")
    }

    /// Notes that a saved item's article is to be fetched. No site is asked about the link of a private post.
    func want(for stored: StoredItem, in queue: ArticleQueue = .savedHere) throws {
        let hasPage = stored.item.url != nil && !stored.isTextPost
        guard hasPage, !stored.item.isPrivate, try article(of: stored.key) == nil else { return }
        try database.run(
            """
            INSERT OR REPLACE INTO wanted_articles (item, due_at, imported)
            SELECT id, \(now), \(queue == .imported) FROM items WHERE key = \(stored.key)
            """)
    }

    /// Keeps an article without touching the item's bookmark.
    func replace(with article: Body, of key: ItemKey) throws {
        try stopWanting(key)
        guard let id = try tables.items.id(of: key), try self.article(of: key)?.content != article.content else {
            return
        }
        try database.run("INSERT OR REPLACE INTO articles (item, content) VALUES (\(id), \(article.content))")
        try tables.texts.reindex(key)
    }
}
