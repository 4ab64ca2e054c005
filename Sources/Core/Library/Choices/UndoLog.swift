import AggKit
import Model
import SQLite

/// A step that has been taken back, with what it takes to do it again.
package struct ReversedStep: Sendable {
    /// Completes the sentence "Undid …".
    package let summary: String
    let choices: [Choice]
}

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
    /// - Returns: `nil` if there is no such step.
    package func reverse(_ offer: UndoOffer?) throws -> ReversedStep? {
        guard let id = try offer?.id ?? database.integer("SELECT max(id) FROM undo"),
            let before = try database.text("SELECT choices FROM undo WHERE id = \(id)")
        else { return nil }
        let replaced = try reinstate([Choice](json: before.utf8).filter { try !wasSubscribedAgain($0) })
        let summary = try database.text("DELETE FROM undo WHERE id = \(id) RETURNING summary")
        return summary.map { ReversedStep(summary: $0, choices: replaced) }
    }

    /// Does a step again, as a new one.
    package func redo(_ step: ReversedStep) throws -> UndoOffer? {
        let replaced = try reinstate(step.choices)
        return try record(Reversal(count: replaced.count, choices: replaced), summary: step.summary)
    }

    /// - Returns: The choices that they replace.
    private func reinstate(_ choices: [Choice]) throws -> [Choice] {
        let replaced = try choices.compactMap { try tables.choices.choice($0.kind, $0.key) }
        for choice in choices { try tables.choices.reinstate(choice) }
        return replaced
    }

    /// A feed that has been added again keeps the name and tags that it has now.
    private func wasSubscribedAgain(_ choice: Choice) throws -> Bool {
        guard choice.kind == .subscription else { return false }
        return try tables.choices.choice(.subscription, choice.key)?.value != nil
    }
}
