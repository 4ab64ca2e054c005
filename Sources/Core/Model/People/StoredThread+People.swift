extension StoredThread {
    /// Whoever is called `name` on the thread's source.
    package func person(named name: String) -> Person? { Person(author: name, of: story.key) }

    /// How many of the comments are `person`'s.
    package func commentCount(of person: Person) -> Int { entries.count { $0.person == person } }

    /// The thread narrowed to one person's comments and their ancestors.
    ///
    /// Their comments were asked for by name, so those show even if the person is muted.
    package func keeping(commentsBy person: Person) -> StoredThread {
        var thread = keeping { $0.person == person }
        for index in thread.entries.indices where thread.entries[index].person == person {
            thread.entries[index].isRevealed = true
        }
        return thread
    }
}
