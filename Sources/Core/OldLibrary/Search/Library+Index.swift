import AggKit
import Markup

extension Library {
    private struct Batch: Sendable {
        /// The highest text id that was indexed when the batch was read.
        let start: Int
        var rows: [(id: Int, title: String, bodies: [Body])]

        var end: Int { rows.last?.id ?? start }

        func prepared() -> [(id: Int, title: String, body: String)] {
            rows.map { row in
                let words = row.bodies.map(PlainText.bytes(of:))
                let body = words.count == 1 ? words[0] : Array(words.joined(separator: [0x20]))
                return (row.id, SearchText.prepare(Array(row.title.utf8)), SearchText.prepare(body))
            }
        }
    }

    /// How many items the search index has yet to take in.
    package func indexBacklog() throws -> Int {
        try database.integer("SELECT count(*) FROM items WHERE text > \(indexedThrough())") ?? 0
    }

    /// Brings the search index up to date. It trails the items because it costs more than the rest of a refresh.
    ///
    /// The markup of one batch is stripped on another core while SQLite takes in the batch before.
    package func updateIndex(progress: (@Sendable (_ done: Int, _ total: Int) -> Void)? = nil) async throws {
        if try database.isFrozen, try indexBacklog() > 0 { try shadowIndexInMemory() }
        let total = try indexBacklog()
        guard total > 0 else { return }
        var done = 0
        var batch = try batch(after: indexedThrough())
        var preparation = Task.detached { [batch] in batch.prepared() }
        while !batch.rows.isEmpty {
            try Task.checkCancellation()
            progress?(done, total)
            let (start, end, rows) = (batch.start, batch.end, await preparation.value)
            batch = try self.batch(after: end)
            preparation = Task.detached { [batch] in batch.prepared() }
            let isOurs = try database.write {
                guard try indexedThrough() == start else { return false }
                for row in rows {
                    try database.run(
                        "INSERT INTO search (rowid, title, body) VALUES (\(row.id), \(row.title), \(row.body))")
                }
                try setNote("indexed", to: String(end))
                return true
            }
            // Another process got there first; carry on from wherever it has reached.
            guard isOurs else { return try await updateIndex(progress: progress) }
            done += rows.count
        }
    }

    /// Edits and pruning leave entries that match nothing. Once they outnumber the rest, the index starts again.
    func resetIndexIfMostlyStale() throws {
        let live = try database.integer("SELECT count(*) FROM items") ?? 0
        let discarded = (try database.integer("SELECT max(id) FROM texts") ?? 0) - live
        guard discarded - (try note("discarded").flatMap { Int($0) } ?? 0) > max(live, 10_000) else { return }
        try database.run("INSERT INTO search (search) VALUES ('delete-all')")
        try setNote("indexed", to: "0")
        try setNote("discarded", to: String(discarded))
    }

    /// In a read-only home, empty temporary tables take the names of the index and of its place mark.
    private func shadowIndexInMemory() throws {
        guard try database.integer("SELECT count(*) FROM sqlite_temp_master") == 0 else { return }
        let tables = try database.all("SELECT sql FROM sqlite_master WHERE name IN ('search', 'notes')") { $0.text() }
        for table in tables { try database.execute(table.replacing("TABLE ", with: "TABLE temp.", maxReplacements: 1)) }
    }

    private func indexedThrough() throws -> Int { try note("indexed").flatMap { Int($0) } ?? 0 }

    private func batch(after start: Int) throws -> Batch {
        let rows = try database.all(
            """
            SELECT i.text, i.title, t.format, t.content, 'html', a.content
            FROM items i JOIN texts t ON t.id = i.text LEFT JOIN articles a ON a.item = i.id
            WHERE i.text > \(start) ORDER BY i.text LIMIT 2000
            """
        ) { (id: $0.integer(), title: $0.text(), bodies: [$0.body(), $0.body()].compactMap { $0 }) }
        return Batch(start: start, rows: rows)
    }
}
