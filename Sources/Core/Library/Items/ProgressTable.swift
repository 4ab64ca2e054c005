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
    /// Stores where the user was at the time of the change, unless they have been elsewhere in the item since.
    package func note(_ fraction: Double, in side: ReadingProgress.Side, of key: ItemKey) throws {
        if let stored = try progress(in: key), tables.isOvertaken(by: stored.time) { return }
        try store(ReadingProgress(side: side, fraction: fraction, time: tables.choiceStamp), in: key)
    }

    /// Stores a backup's progress, unless a later one is stored.
    func restore(_ given: ReadingProgress, in key: ItemKey) throws {
        // A time in the future came from a wrong clock, and must not hold off later changes.
        let time = min(max(given.time, 0), tables.milliseconds)
        if let stored = try progress(in: key), stored.time > time { return }
        try store(ReadingProgress(side: given.side, fraction: given.fraction, time: time), in: key)
    }

    /// Does nothing for an item that is not in the history.
    private func store(_ progress: ReadingProgress, in key: ItemKey) throws {
        let json = try progress.jsonText()
        try database.run("UPDATE items SET progress = \(json) WHERE key = \(key) AND opened_at IS NOT NULL")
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
