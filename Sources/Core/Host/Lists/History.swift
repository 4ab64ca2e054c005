import Library
import Model

/// What the user has opened. ``Selection/Scope/history`` lists it.
package struct History: Sendable {
    let library: Library
    let timeline: Timeline
    let caller: Origin

    /// Notes that the user has opened an item, which marks it read.
    package func noteOpened(_ item: StoredItem) async throws {
        try await library.write { transaction in
            try transaction.marks.setRead(true, [item.key], by: caller)
            try transaction.openings.note(item.key)
        }
    }

    /// Takes the stories that a selection lists out of the history. They stay stored, and read.
    ///
    /// - Returns: How many there were.
    package func forget(_ selection: Selection) async throws -> Int {
        let keys = try await timeline.keys(of: selection)
        return try await library.write { try $0.openings.forget(keys) }
    }
}
