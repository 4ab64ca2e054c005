import SQLite

/// The bodies of items. A changed one takes a new id, so what is known of an id stays true.
struct TextTable<Access>: Table {
    let tables: Tables<Access>

    /// The highest id that has been given out.
    func lastID() throws -> Int { try database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'texts'") ?? 0 }
}

extension TextTable where Access == ReadWrite {
    func insert(_ text: PackedText) throws -> Int {
        try database.run(
            """
            INSERT INTO texts (format, content, compressed)
            VALUES (\(text.format), \(text.plain), \(bytes: text.compressed))
            """)
        return database.lastInsertedID
    }

    /// Gives a text a new id, which puts it back in line for the search index.
    func renew(_ id: Int) throws -> Int {
        try database.run(
            "INSERT INTO texts (format, content, compressed) SELECT format, content, compressed FROM texts WHERE id = \(id)"
        )
        let renewed = database.lastInsertedID
        try remove(id)
        return renewed
    }

    func remove(_ id: Int) throws { try database.run("DELETE FROM texts WHERE id = \(id)") }
}
