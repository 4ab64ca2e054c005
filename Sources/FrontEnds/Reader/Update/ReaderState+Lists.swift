import AggKit
import Model
import Preferences
import Screen

extension ReaderState {
    mutating func performInPlaces(_ action: ReaderAction) {
        let cursor = placeScroller.cursor
        if let index = action.destination(from: cursor, page: layout.contentSize(of: .places).height - 1) {
            return moveInPlaces(to: index)
        }
        switch action {
        case .next, .previous:
            if let index = places.index(from: cursor, forwards: action == .next, where: { $0.unread > 0 }) {
                moveInPlaces(to: index)
            }
        case .open, .unfold, .back: enter(.stories)
        default: break
        }
    }

    mutating func performInStories(_ action: ReaderAction) {
        if action == .top, !list.held.isEmpty { return showHeldStories() }
        let page = Set(StoryRows(self).visibleLines.map(\.index)).count - 1
        if let index = action.destination(from: list.scroller.cursor, page: page) { return moveInStories(to: index) }
        switch action {
        case .next, .previous: _ = moveToUnread(forwards: action == .next)
        case .open, .unfold: if list.selected != nil { enter(.detail) }
        case .fold: focus = .places
        case .back:
            guard let earlier = listBeforeSearch.take() else { return emit(.quit) }
            list = earlier
            list.isFetching = false
            requestRows()
        default: break
        }
    }

    mutating func moveInPlaces(to index: Int) {
        placeScroller.move(to: index, count: places.count)
        go(to: places[placeScroller.cursor].place)
    }

    mutating func moveInStories(to index: Int) {
        list.scroller.move(to: index, count: list.rows.count)
        if focus == .detail { focus = .stories }
        guard list.isNearEnd, list.merge == .hold else { return }
        guard let cursor = list.next else { return fetchPage(continuing: true) }
        list.limit += StoryList.batch
        list.merge = .append
        requestRows(after: cursor)
    }

    /// Says whether there was an unread story to move to.
    mutating func moveToUnread(forwards: Bool) -> Bool {
        guard let index = list.rows.index(from: list.scroller.cursor, forwards: forwards, where: { !$0.isRead }) else {
            notice = Notice("No more unread stories \(forwards ? "below" : "above").")
            return false
        }
        moveInStories(to: index)
        return true
    }

    mutating func go(to place: Place) {
        if focus == .detail { focus = .stories }
        guard place != list.place || list.failure != nil || list.isFetching else { return }
        listBeforeSearch = place.isSearch ? listBeforeSearch ?? list : nil
        list = StoryList(place)
        if !place.isSearch { emit(.remember(place)) }
        if case .searched = place { fetchPage() }
        requestRows()
    }

    mutating func refresh(isForced: Bool) {
        if isForced {
            list.failure = nil
            showHeldStories()
            if list.place == .inbox { return fetchPage() }
            if case .searched = list.place {
                list = StoryList(list.place)
                return fetchPage()
            }
            isAwaitingRefresh = true
            list.nextPage = 1
        }
        // One that the user asks for takes the place of one in the background, which would pass over what is not due.
        guard isForced || progress == nil else { return }
        progress = RefreshProgress()
        emit(.refresh(list.place, isForced: isForced))
    }

    /// Starts the list afresh from its first row.
    mutating func showHeldStories() {
        list.scroller = Scroller()
        list.merge = .restart
        requestRows()
    }

    mutating func fetchPage(continuing: Bool = false) {
        let hasPages = list.place != .inbox
        guard !list.isFetching, hasPages || !continuing, let page = continuing ? list.nextPage : 1 else { return }
        list.isFetching = true
        list.failure = nil
        list.nextPage = page
        emit(.fetch(list.place, page: page))
    }
}

extension Array {
    fileprivate func index(from start: Int, forwards: Bool, where isWanted: (Element) -> Bool) -> Int? {
        forwards ? dropFirst(start + 1).firstIndex(where: isWanted) : prefix(start).lastIndex(where: isWanted)
    }
}
