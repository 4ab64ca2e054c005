import SQLite

/// The highest id that each table has given out, for the tables whose ids are never reused.
struct CounterTable<Access>: Table {
    let tables: Tables<Access>

    func last(of table: String) throws -> Int {
        try database.integer("SELECT seq FROM sqlite_sequence WHERE name = \(table)") ?? 0
    }
}

extension CounterTable where Access == ReadWrite {
    /// Makes the table's next ids higher than `last`.
    func raise(_ table: String, to last: Int) throws {
        let isKnown = try database.run("UPDATE sqlite_sequence SET seq = max(seq, \(last)) WHERE name = \(table)") > 0
        if !isKnown { try database.run("INSERT INTO sqlite_sequence (name, seq) VALUES (\(table), \(last))") }
    }
}
