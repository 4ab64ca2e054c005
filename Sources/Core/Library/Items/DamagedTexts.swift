import AggKit
import Compression
import Model
import SQLite

/// Compressed texts that can no longer be read, which SQLite's own check takes for sound.
package struct DamagedTexts<Access>: Table {
    let tables: Tables<Access>

    /// The ids of all such texts. It reads every compressed one.
    package func find() throws -> [Int] {
        var ids: [Int] = []
        try database.forEach("SELECT id, compressed FROM texts WHERE compressed IS NOT NULL") { row in
            if row.bytes("compressed").flatMap(Zstandard.decompress) == nil { ids.append(row.integer("id")) }
        }
        return ids
    }
}

extension DamagedTexts where Access == ReadWrite {
    /// Puts a bookmark's copy in the place of each text, or else nothing, until its feed brings the item again.
    package func replace(_ ids: [Int]) throws {
        for key in try database.texts("SELECT key FROM items WHERE text IN \(list: ids)") {
            let copy = try tables.choices.choice(.saved, key)?.bookmark?.item.body
            let text = try tables.texts.insert(PackedText(copy))
            // With its digest, the item would pass for unchanged.
            try database.run("UPDATE items SET text = \(text), digest = NULL WHERE key = \(key)")
        }
        try ids.forEach(tables.texts.remove)
        announce(.items)
    }
}
