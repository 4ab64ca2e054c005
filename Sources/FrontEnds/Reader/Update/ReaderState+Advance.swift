import Model

/// Going on to the next unread story, through further rows and further feeds.
extension ReaderState {
    /// A search for an unread story that is waiting for rows.
    struct Advance: Sendable {
        /// Whether the story is opened, rather than only selected.
        let opens: Bool
        /// The first row that may be the one.
        var start: Int
        /// The story that it began at, which it does not come round to.
        var origin: ItemKey?
        /// The feeds that it has left, whose counts may not have caught up.
        var passed: Set<Place> = []
    }

    mutating func goToUnread(forwards: Bool, opens: Bool) {
        let cursor = list.scroller.cursor
        if forwards {
            let opensSelected = opens && focus == .stories
            return carryOn(
                Advance(opens: opens, start: opensSelected ? cursor : cursor + 1, origin: list.selected?.key))
        }
        guard let index = list.rows.prefix(cursor).lastIndex(where: { !$0.isRead }) else {
            notice = Notice("No more unread stories above.")
            return
        }
        arrive(at: index, opens: opens)
    }

    mutating func carryOn(_ advance: Advance) {
        var advance = advance
        if let index = list.rows.dropFirst(advance.start).firstIndex(where: { !$0.isRead }) {
            arrive(at: index, opens: advance.opens)
        } else if mayHaveUnreadBeyondRows, loadMoreRows() {
            advance.start = list.rows.count
            self.advance = advance
        } else if let index = list.rows.firstIndex(where: { !$0.isRead && $0.key != advance.origin }) {
            arrive(at: index, opens: advance.opens)
        } else if list.place.leadsOnToFeeds {
            carryOnInNextFeed(advance)
        } else {
            notice = Notice("No more unread stories.")
        }
    }

    /// From a list it goes to headlines, since opening the first would mark it read unseen.
    private mutating func carryOnInNextFeed(_ advance: Advance) {
        let next = Advance(opens: focus == .detail, start: 0, passed: advance.passed.union([list.place]))
        if moveToFeed(forwards: true, needsUnread: true, passing: next.passed) { self.advance = next }
    }

    private var mayHaveUnreadBeyondRows: Bool {
        guard !list.isCleared else { return false }
        return sidebar.row(for: list.place).map { $0.unread > list.rows.count { !$0.isRead } } ?? true
    }

    private mutating func arrive(at index: Int, opens: Bool) {
        moveInStories(to: index)
        guard opens else { return }
        history = []
        open(.story(list.rows[index]), mode: .natural)
    }
}

extension Place {
    fileprivate var leadsOnToFeeds: Bool {
        switch self {
        case .feed, .tag: true
        default: false
        }
    }
}
