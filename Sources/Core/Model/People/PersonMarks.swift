/// What the user has decided about people: who is muted, and the notes on them.
package struct PersonMarks: Sendable, Hashable {
    package let muted: MutedPeople
    package let notes: [Person: String]

    package init(muted: MutedPeople, notes: [Person: String]) {
        self.muted = muted
        self.notes = notes
    }

    package var isEmpty: Bool { muted.isEmpty && notes.isEmpty }
}

extension StoredItem {
    package mutating func apply(_ marks: PersonMarks) { authorNote = person.flatMap { marks.notes[$0] } }
}

extension StoredThread {
    /// Says of the story and of each comment whether its author is muted or has a note.
    package mutating func apply(_ marks: PersonMarks) {
        story.apply(marks)
        for index in entries.indices {
            let person = marks.isEmpty ? nil : entries[index].person
            entries[index].isMuted = person.map(marks.muted.contains) ?? false
            entries[index].authorNote = person.flatMap { marks.notes[$0] }
        }
    }
}
