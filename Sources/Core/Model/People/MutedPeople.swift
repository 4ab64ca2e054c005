import Support

/// The people whom the user's mutes name, by `person:` or by `author:`.
///
/// A term counts only if it is enough to make its mute match. `author:ann score:<5` is about some stories, and so it
/// folds no comments.
package struct MutedPeople: Sendable, Hashable {
    private var people: Set<Person> = []
    /// The values of the `author:` terms, as ``Query/authorWords(of:)`` gives them.
    private var authors: [String] = []

    package init(_ mutes: [Query]) {
        for term in mutes.flatMap(\.alternatives) {
            if case .person(let person) = term { people.insert(person) }
            if case .author(let name) = term { authors.append(Query.authorWords(of: name)) }
        }
    }

    package var isEmpty: Bool { people.isEmpty && authors.isEmpty }

    package func contains(_ person: Person) -> Bool {
        if people.contains(person) { return true }
        guard !authors.isEmpty else { return false }
        let words = Query.authorWords(of: person.name)
        return authors.contains { words.utf8.contains($0.utf8) }
    }
}

extension Query {
    /// A name in the form in which `author:` compares it: folded, with a space on each side of each word.
    ///
    /// An `@` begins a word, so that `author:ivy` finds `ivy@example.org`.
    package static func authorWords(of name: String) -> String {
        " " + name.folded.replacing(",", with: " ").replacing("@", with: " @") + " "
    }
}
