import Model
import SQLite

/// When the user last opened each item. It belongs to this library, and does not sync.
package struct OpeningLog: Table {
    let tables: Transaction

    package func note(_ key: ItemKey) throws {
        // Stamp after the openings of this same moment, to keep their order. Stamps further ahead had a wrong clock.
        let horizon = tables.milliseconds + 1000
        let latest = try database.integer("SELECT max(opened_at) FROM items WHERE opened_at < \(horizon)") ?? 0
        let stamp = max(tables.milliseconds, latest + 1)
        try database.run("UPDATE items SET opened_at = \(stamp) WHERE key = \(key)")
        announce(.marks)
    }

    /// - Returns: For each of the stories that had been opened, the row ids of its opened copies.
    func forget(_ keys: [ItemKey]) throws -> [[Int]] {
        let copies = try keys.map { key in
            try database.integers(
                """
                UPDATE items SET opened_at = NULL, progress = NULL WHERE opened_at IS NOT NULL
                    AND (key = \(key) OR story = (SELECT story FROM items WHERE key = \(key)))
                RETURNING id
                """)
        }
        announce(.marks)
        return copies.filter { !$0.isEmpty }
    }
}
