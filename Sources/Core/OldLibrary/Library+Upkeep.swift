import AggKit
import FoundationEssentials
import Support

extension Library {
    /// The extracted text of an item's page, if it has been kept.
    package func article(of item: StoredItem) throws -> Body? {
        try database.first("SELECT content FROM articles WHERE item = \(item.ref?.id)") {
            Body($0.text(), format: .html)
        }
    }

    /// Keeps an article, which `find` then searches along with the item.
    package func store(article: Body, of item: StoredItem) throws {
        try database.write {
            guard let id = item.ref?.id, let text = try database.integer("SELECT text FROM items WHERE id = \(id)")
            else { return }
            try database.run("INSERT OR REPLACE INTO articles VALUES (\(id), \(article.content))")
            try database.run("UPDATE items SET text = \(renewText(text)) WHERE id = \(id)")
        }
    }

    /// How much is kept that could be fetched again.
    package func cacheUsage() throws -> (threads: Int, articles: Int, bytes: Int) {
        func total(_ what: SQL, _ table: SQL) throws -> Int {
            try database.integer("SELECT \(sql: what) FROM \(sql: table) WHERE \(sql: Self.isUnsaved)") ?? 0
        }
        let size: SQL = "sum(length(CAST(content AS BLOB)))"
        return try (
            total("count(*)", "threads"), total("count(*)", "articles"),
            total(size, "comments") + total(size, "articles")
        )
    }

    /// Removes kept threads and articles, except those of bookmarks, and gives the space back.
    package func clearCache() throws {
        try database.write {
            for table: SQL in ["threads", "comments", "articles"] {
                try database.run("DELETE FROM \(sql: table) WHERE \(sql: Self.isUnsaved)")
            }
        }
        try database.execute("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")
    }

    /// Removes items last seen before `cutoff`, unless they are saved. Their marks stay.
    ///
    /// A subscription's current items count as seen even while it fails, since nothing would bring them back.
    @discardableResult
    package func prune(lastSeenBefore cutoff: Date) throws -> Int {
        try database.write {
            let abandoned: SQL = "NOT subscribed AND fetched_at < \(cutoff)"
            let expired: SQL = """
                (left_at < \(cutoff) OR left_at IS NULL AND feed IN (SELECT id FROM feeds WHERE \(sql: abandoned)))
                AND \(sql: Self.isUnsaved)
                """
            let affected = try database.all("SELECT DISTINCT feed FROM entries WHERE \(sql: expired)") { $0.integer() }
            guard !affected.isEmpty else { return 0 }
            try database.run("DELETE FROM entries WHERE \(sql: expired)")
            try database.run("UPDATE feeds SET etag = NULL, last_modified = NULL WHERE \(sql: abandoned)")
            let orphans: SQL = "FROM items WHERE NOT EXISTS (SELECT 1 FROM entries WHERE item = items.id)"
            try database.run("DELETE FROM texts WHERE id IN (SELECT text \(sql: orphans))")
            let removed = try database.run("DELETE \(sql: orphans)")
            for table: SQL in ["threads", "comments", "articles"] {
                try database.run("DELETE FROM \(sql: table) WHERE item NOT IN (SELECT id FROM items)")
            }
            for feed in affected { try recount(feed: feed) }
            try resetIndexIfMostlyStale()
            return removed
        }
    }

    /// Reads the whole file, throwing if any of it is damaged.
    package func verify() throws {
        let verdict = try database.first("PRAGMA integrity_check(1)") { $0.text() }
        guard verdict == "ok" else { throw AggError.damagedLibrary(try database.file, verdict?.singleLine ?? "") }
    }

    private static let isUnsaved: SQL = "item NOT IN (SELECT id FROM items WHERE saved_at IS NOT NULL)"
}
