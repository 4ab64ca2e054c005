import AggKit
import Markup
import SQLite

/// The full-text index. It trails the items, because it costs more than the rest of a refresh.
package struct SearchIndex<Access>: Table {
    let tables: Tables<Access>

    /// How many items the index has yet to take in.
    package func backlog() throws -> Int {
        try database.integer("SELECT count(*) FROM items WHERE text > \(indexedThrough())") ?? 0
    }

    func indexedThrough() throws -> Int { try tables.notes.number(.indexedThrough) }

    /// The next texts after the one with the id `start`.
    func batch(after start: Int) throws -> IndexBatch {
        let texts = try database.all(
            """
            SELECT i.text, i.title, t.format, t.content, i.base, a.content AS article
            FROM items i JOIN texts t ON t.id = i.text LEFT JOIN articles a ON a.item = i.id
            WHERE i.text > \(start) ORDER BY i.text LIMIT 2000
            """
        ) { row in
            let bodies = [Body(row), .html(row.optionalText("article"))].compactMap { $0 }
            return IndexBatch.Text(id: row.integer("text"), title: row.text("title"), bodies: bodies)
        }
        return IndexBatch(start: start, texts: texts)
    }

    /// The tables that a search must ask.
    ///
    /// What the index lacks, because it cannot be written just now, goes into a temporary one of this connection's
    /// own. So a search is exact without waiting for a writer.
    func searchTables() throws -> [SQL] {
        let indexed = try indexedThrough()
        guard try database.exists("SELECT 1 FROM items WHERE text > \(indexed)") else { return ["search"] }
        try makeBacklogTable(startingAfter: indexed)
        var batch = try batch(after: database.integer("SELECT through FROM backlog_range") ?? indexed)
        while !batch.texts.isEmpty {
            try insert(batch.words(), into: "backlog")
            try database.run("UPDATE backlog_range SET through = \(batch.end)")
            batch = try self.batch(after: batch.end)
        }
        return ["search", "backlog"]
    }

    private func makeBacklogTable(startingAfter indexed: Int) throws {
        if try !database.exists("SELECT 1 FROM sqlite_temp_master WHERE name = 'backlog'") {
            // From the stored definition, so that both split text into the same words.
            let definition = try database.text("SELECT sql FROM sqlite_master WHERE name = 'search'") ?? ""
            try database.execute(definition.replacing("TABLE search", with: "TABLE temp.backlog"))
            try database.execute("CREATE TEMP TABLE backlog_range (after INTEGER, through INTEGER)")
        }
        let joinsIndex = try database.exists("SELECT 1 FROM backlog_range WHERE \(indexed) BETWEEN after AND through")
        guard !joinsIndex else { return }
        try database.execute("INSERT INTO backlog (backlog) VALUES ('delete-all'); DELETE FROM backlog_range")
        try database.run("INSERT INTO backlog_range (after, through) VALUES (\(indexed), \(indexed))")
    }

    private func insert(_ words: [IndexBatch.Words], into table: SQL) throws {
        for text in words {
            try database.run(
                "INSERT INTO \(sql: table) (rowid, title, body) VALUES (\(text.id), \(text.title), \(text.body))")
        }
    }
}

extension SearchIndex where Access == ReadWrite {
    /// Adds the texts in `range`, unless another process has got there first.
    func add(_ words: [IndexBatch.Words], covering range: ClosedRange<Int>) throws -> Bool {
        guard try indexedThrough() == range.lowerBound else { return false }
        try insert(words, into: "search")
        try tables.notes.set(.indexedThrough, to: String(range.upperBound))
        return true
    }

    /// Edits and pruning leave entries that match nothing. Once they outnumber the rest, the index starts again.
    func resetIfMostlyStale() throws {
        let live = try database.integer("SELECT count(*) FROM items") ?? 0
        let discarded = (try database.integer("SELECT max(id) FROM texts") ?? 0) - live
        let stale = discarded - (try tables.notes.number(.discardedTexts))
        guard stale > max(live, 10_000) else { return }
        try database.run("INSERT INTO search (search) VALUES ('delete-all')")
        try tables.notes.set(.indexedThrough, to: "0")
        try tables.notes.set(.discardedTexts, to: String(discarded))
    }
}

/// Texts on their way into the index.
struct IndexBatch: Sendable {
    struct Text: Sendable {
        let id: Int
        let title: String
        let bodies: [Body]
    }

    struct Words: Sendable {
        let id: Int
        let title: String
        let body: String
    }

    /// The highest text id before the batch.
    let start: Int
    let texts: [Text]

    var end: Int { texts.last?.id ?? start }

    /// The texts without their markup, which is slow to strip.
    func words() -> [Words] {
        texts.map { text in
            let parts = text.bodies.map(PlainText.bytes(of:))
            let body = parts.count == 1 ? parts[0] : Array(parts.joined(separator: [0x20]))
            return Words(id: text.id, title: SearchText.prepare(Array(text.title.utf8)), body: SearchText.prepare(body))
        }
    }
}
