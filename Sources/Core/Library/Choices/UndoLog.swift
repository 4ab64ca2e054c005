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
        try database.run("INSERT INTO undo (summary, choices) VALUES (\(summary), \(reversal.choices.jsonText()))")
        let offer = UndoOffer(id: database.lastInsertedID)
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
            try tables.choices.choose(choice.kind, choice.key, value: choice.value, by: .user)
        }
        return try database.text("DELETE FROM undo WHERE id = \(id) RETURNING summary")
    }

    /// A feed that has been added again keeps the name and tags that it has now.
    private func wasSubscribedAgain(_ choice: Choice) throws -> Bool {
        guard choice.kind == .subscription else { return false }
        return try tables.choices.choice(.subscription, choice.key)?.value != nil
    }
}
