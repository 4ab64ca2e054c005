import Model

extension Reading {
    /// Narrows a thread to one person's comments and their ancestors.
    struct AuthorFilter: Sendable {
        let person: Person
        let commentCount: Int
        /// The comments that are left.
        let keys: Set<ItemKey>

        init(_ person: Person, in thread: StoredThread) {
            self.person = person
            commentCount = thread.commentCount(of: person)
            keys = Set(thread.keeping(commentsBy: person).entries.map(\.key))
        }
    }

    func isLeftOut(_ entry: StoredThread.Entry) -> Bool { authorFilter?.keys.contains(entry.key) == false }

    /// Shows only a person's comments, unfolded, with their ancestors. With `nil` it shows all again.
    mutating func showOnly(_ person: Person?) {
        guard let thread else { return }
        if let earlier = authorFilter?.person { setRevealed(false) { $0.person == earlier } }
        authorFilter = person.map { AuthorFilter($0, in: thread) }
        if let person {
            folded = folded.filter { isLeftOut(entries[$0 - 1]) }
            setRevealed(true) { $0.person == person }
        }
        quotingBlock = nil
        cursor = shownBlock(for: cursor)
        top = Position(block: shownBlock(for: top.block))
        reveal()
    }

    /// Shows or hides the text of the selected comment, whose author is muted.
    mutating func revealSelected(_ isRevealed: Bool) {
        let key = selectedComment?.key
        setRevealed(isRevealed) { $0.key == key }
        keepTopInText()
        reveal()
    }

    /// Carries over from an earlier copy of the thread whose comments are shown, and which muted ones are unfolded.
    mutating func resumePeople(from earlier: Reading) {
        guard let thread else { return }
        let revealed = Set(earlier.entries.filter(\.isRevealed).map(\.key))
        authorFilter = earlier.authorFilter.map { AuthorFilter($0.person, in: thread) }
        let shown = authorFilter?.person
        setRevealed(true) { revealed.contains($0.key) || (shown != nil && $0.person == shown) }
        cursor = shownBlock(for: cursor)
    }

    mutating func apply(_ marks: PersonMarks) {
        story.apply(marks)
        thread?.apply(marks)
        keepTopInText()
    }

    private mutating func setRevealed(_ isRevealed: Bool, where isWanted: (StoredThread.Entry) -> Bool) {
        for index in entries.indices where isWanted(entries[index]) { thread?.entries[index].isRevealed = isRevealed }
    }

    /// The block at the top of the screen may have lost the line that the screen began at.
    private mutating func keepTopInText() { top.line = min(top.line, lines(of: top.block).count - 1) }
}
