import Model
import Preferences
import Screen

extension ReaderState {
    mutating func performInPlaces(_ action: ReaderAction) {
        let cursor = sidebar.scroller.cursor
        if let index = action.destination(from: cursor, page: layout.contentSize(of: .places).height - 1) {
            return moveInPlaces(to: index)
        }
        let folder = sidebar.selected?.folder
        let isOpen = folder.map(memory.openFolders.contains) == true
        switch action {
        case .next, .previous: moveToFeed(forwards: action == .next, needsUnread: true)
        case .unfold where folder != nil && !isOpen, .fold where isOpen: toggleFolder()
        case .fold:
            let parent = sidebar.entries.first { $0.folder != nil && $0.folder == sidebar.selected?.folders.last }
            if let parent { go(to: parent) }
        case .foldAll: memory.openFolders = []
        case .unfoldAll: memory.openFolders = sidebar.folders
        case .open, .unfold, .back: enter(.stories)
        default: break
        }
    }

    mutating func moveInPlaces(to index: Int) {
        sidebar.scroller.move(to: index, count: sidebar.entries.count)
        go(to: sidebar.entries[sidebar.scroller.cursor])
    }

    mutating func toggleFolder() {
        if let folder = sidebar.selected?.folder { memory.openFolders.formSymmetricDifference([folder]) }
    }

    /// Says whether there was such a feed.
    @discardableResult
    mutating func moveToFeed(forwards: Bool, needsUnread: Bool, passing passed: Set<Place> = []) -> Bool {
        let next = sidebar.feed(forwards: forwards) { row in
            let hasNews = row.unread > 0 && !row.isMuted
            return (hasNews || !needsUnread) && !passed.contains(row.place)
        }
        guard let next else {
            notice = Notice(needsUnread ? "No other feed has unread stories." : "There is no other feed.")
            return false
        }
        go(to: next)
        return true
    }

    /// Goes to the best match, or to the one that the user has moved to.
    mutating func jump(to text: String, choice: Int) {
        guard sidebar.isLoaded else {
            awaitedJump = text
            return
        }
        guard let row = sidebar.matches(for: text).dropFirst(choice).first else {
            notice = Notice("No feed, tag or view has “\(text)” in its name.")
            return
        }
        go(to: row.place)
        focus = .places
        enter(.stories)
    }

    mutating func take(places: [PlaceRow]) {
        let wasListed = sidebar.row(for: list.place) != nil
        sidebar.take(places)
        if let text = awaitedJump.take() { return jump(to: text, choice: 0) }
        // The place has been removed, so the one that has moved up into its row takes over.
        guard wasListed, sidebar.row(for: list.place) == nil, focus != .detail else { return }
        sidebar.arrange(around: list.place, by: memory)
        moveInPlaces(to: sidebar.scroller.cursor)
    }

    private mutating func go(to entry: OutlineEntry) {
        sidebar.select(entry)
        go(to: entry.row.place)
    }
}
