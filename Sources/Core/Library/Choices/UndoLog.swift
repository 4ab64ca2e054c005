import AggKit
import Model
import SQLite

/// The last changes that the user may take back.
package struct UndoLog: Table {
    package static let stepLimit = 20

    let tables: Transaction

    /// Adds a step, unless nothing changed.
    ///
    /// - Parameter summary: Completes the sentence "Undid …".
    package func record(_ reversal: Reversal, summary: String) throws -> UndoOffer? {
        guard !reversal.choices.isEmpty else { return nil }
        // Ids follow the clock, so that a library that replaces this one does not give them out again.
        let lastID = try database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'undo'") ?? 0
        let offer = UndoOffer(id: max(lastID + 1, tables.milliseconds))
        try database.run(
            "INSERT INTO undo (id, summary, choices) VALUES (\(offer.id), \(summary), \(reversal.choices.jsonText()))")
        try database.run(
            "DELETE FROM undo WHERE id NOT IN (SELECT id FROM undo ORDER BY id DESC LIMIT \(Self.stepLimit))")
        return offer
    }

    /// Reverses the step that was offered, or else the last.
    ///
    /// - Returns: The step's summary, or `nil` if there is no such step.
    package func reverse(_ offer: UndoOffer?) throws -> String? {
        guard let id = try offer?.id ?? database.integer("SELECT max(id) FROM undo"),
            let before = try database.text("SELECT choices FROM undo WHERE id = \(id)")
        else { return nil }
        for choice in try [Choice](json: before.utf8) where try !wasSubscribedAgain(choice) {
            try tables.choices.reinstate(choice)
        }
        return try database.text("DELETE FROM undo WHERE id = \(id) RETURNING summary")
    }

    /// A feed that has been added again keeps the name and tags that it has now.
    private func wasSubscribedAgain(_ choice: Choice) throws -> Bool {
        guard choice.kind == .subscription else { return false }
        return try tables.choices.choice(.subscription, choice.key)?.value != nil
    }
}
