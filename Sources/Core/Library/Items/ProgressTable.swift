import AggKit
import Model
import SQLite
import Support

/// Where the user left each item's text. It is a part of the history, and is erased with it.
package struct ProgressTable<Access>: Table {
    let tables: Tables<Access>

    package func progress(in key: ItemKey) throws -> ReadingProgress? {
        try database.first("SELECT progress FROM items WHERE key = \(key)") { ReadingProgress($0) } ?? nil
    }
}

extension ProgressTable where Access == ReadWrite {
    /// Stores the progress, unless a later one is stored or the item is not in the history.
    package func note(_ given: ReadingProgress, in key: ItemKey) throws {
        // A time in the future came from a wrong clock, and must not hold off every later change.
        let present = tables.milliseconds
        let noted = ReadingProgress(side: given.side, fraction: given.fraction, time: min(max(given.time, 0), present))
        if let stored = try progress(in: key), stored.time > noted.time, stored.time <= present { return }
        try database.run("UPDATE items SET progress = \(noted.jsonText()) WHERE key = \(key) AND opened_at IS NOT NULL")
    }
}

extension ReadingProgress {
    /// The progress in a row of `items`, if it has any.
    init?(_ row: Row) {
        guard let json = row.optionalText("progress"), let progress = try? ReadingProgress(json: json.utf8) else {
            return nil
        }
        self = progress
    }
}
