import AggKit
import Library
import Model
import Support

/// Mutes people, and keeps the user's private notes on them. It asks no site.
package struct People: Sendable {
    package struct Unmuting: Sendable {
        package let removed: [String]
        /// The mutes that still cover the person. They cover other things too, so they were left.
        package let remaining: [String]
        /// `nil` if nothing was removed.
        package let undo: UndoOffer?
    }

    /// The most characters in a note, which must fit beside a name.
    package static let longestNote = 200

    let library: Library
    let caller: ChoiceOrigin

    package func marks() async throws -> PersonMarks { try await library.read { try $0.people.marks() } }

    package func note(on person: Person) async throws -> String? {
        try await library.read { try $0.people.note(on: person) }
    }

    /// - Returns: `nil` if a mute covers the person already.
    package func mute(_ person: Person) async throws -> UndoOffer? {
        try await library.write { transaction in
            guard try transaction.people.mutes(of: person).isEmpty else { return nil }
            let reversal = try transaction.marks.setMuted(true, query: person.query, by: caller)
            return try transaction.undo.record(reversal, summary: "muting \(person.name)")
        }
    }

    /// Removes each mute that consists of one term which covers the person, such as `author:pg`.
    package func unmute(_ person: Person) async throws -> Unmuting {
        try await library.write { transaction in
            let mutes = try transaction.people.mutes(of: person)
            let removed = try mutes.filter { try Query($0).alternatives.count == 1 }
            let reversal = try transaction.people.removeMutes(removed, by: caller)
            let undo = try transaction.undo.record(reversal, summary: "unmuting \(person.name)")
            return Unmuting(removed: removed, remaining: mutes.filter { !removed.contains($0) }, undo: undo)
        }
    }

    /// Writes the note on a person, as one line. A blank text removes it.
    ///
    /// - Returns: `nil` if the note was that already.
    package func setNote(_ text: String, on person: Person) async throws -> UndoOffer? {
        let note = try Self.note(from: text)
        return try await library.write { transaction in
            let reversal = try transaction.people.setNote(note, on: person, by: caller)
            let verb = note == nil ? "removing" : "writing"
            return try transaction.undo.record(reversal, summary: "\(verb) the note on \(person.name)")
        }
    }

    /// A text as it is stored in a note, or `nil` if it is blank. Throws if it is too long.
    package static func note(from text: String) throws -> String? {
        let line = text.singleLine
        guard line.count <= longestNote else {
            throw AggError(
                .misuse, "A note may have \(longestNote) characters, and this has \(line.count).", remedy: "Shorten it."
            )
        }
        return line.nonBlank
    }
}
