import AggKit
import Model
import SQLite

/// The user's mutes of people, and their notes on people.
package struct PersonTable<Access>: Table {
    let tables: Tables<Access>

    package func marks() throws -> PersonMarks {
        var notes: [Person: String] = [:]
        for choice in try tables.choices.standing(.note) {
            if let person = choice.notedPerson { notes[person] = choice.value }
        }
        return PersonMarks(muted: try muted(), notes: notes)
    }

    package func muted() throws -> MutedPeople { MutedPeople(try tables.filters.mutes().compactMap { try? Query($0) }) }

    /// The mutes that fold a person's comments, as they are stored.
    package func mutes(of person: Person) throws -> [String] {
        try tables.filters.mutes().filter { text in
            guard let query = try? Query(text) else { return false }
            return MutedPeople([query]).contains(person)
        }
    }

    package func note(on person: Person) throws -> String? { try tables.choices.choice(.note, person.noteKey)?.value }
}

extension PersonTable where Access == ReadWrite {
    /// Writes the note on a person or, with no text, removes it.
    package func setNote(_ text: String?, on person: Person, by origin: ChoiceOrigin) throws -> Reversal {
        let before = try tables.choices.replace(.note, person.noteKey, to: text, by: origin)
        return Reversal(count: before.count, choices: before)
    }

    /// Removes mutes, as one change.
    package func removeMutes(_ queries: [String], by origin: ChoiceOrigin) throws -> Reversal {
        let before = try queries.flatMap { try tables.choices.replace(.mute, $0, to: nil, by: origin) }
        return Reversal(count: before.count, choices: before)
    }

    /// Counts the new comments again in the threads that a mute, or its removal, concerns.
    func apply(mute: Choice) throws {
        guard let query = try? Query(mute.key) else { return }
        let named = MutedPeople([query])
        guard !named.isEmpty else { return }
        // A new mute can only lower a count, so it leaves out the threads that have nothing new.
        let mayChange: SQL = mute.value == nil ? "visited" : "unseen > 0"
        for story in try database.integers("SELECT item FROM threads WHERE \(sql: mayChange)") {
            if try unseenComments(in: story, by: named) > 0 { try tables.threads.recountUnseen(in: story) }
        }
    }

    /// How many of the comments in a story's thread that have not been seen are by one of `people`.
    func unseenComments(in story: Int?, by people: MutedPeople) throws -> Int {
        guard !people.isEmpty else { return 0 }
        let authors = try database.all("SELECT key, author FROM comments WHERE item = \(story) AND NOT seen") {
            Person(author: $0.optionalText("author"), of: ItemKey($0.text("key")))
        }
        return authors.count { $0.map(people.contains) == true }
    }
}

extension Person {
    /// Keeps the key of a note apart from the keys of items, since a name may be all digits.
    fileprivate static let noteKeyPrefix = "person:"

    fileprivate var noteKey: String { Self.noteKeyPrefix + id }
}

extension Choice {
    /// Whom a note is on, or `nil` for another kind of choice or a key that is not in its stored form.
    var notedPerson: Person? {
        guard kind == .note, let person = key.removingPrefix(Person.noteKeyPrefix).flatMap({ Person($0) }) else {
            return nil
        }
        return person.noteKey == key ? person : nil
    }
}
