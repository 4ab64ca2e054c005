import AggKit
import Model
import Preferences
import Screen

extension ReaderState {
    mutating func performInStories(_ action: ReaderAction) {
        if action == .top, !list.held.isEmpty { return showHeldStories() }
        let page = Set(StoryRows(self).visibleLines.map(\.index)).count - 1
        if let index = action.destination(from: list.scroller.cursor, page: page) { return moveInStories(to: index) }
        switch action {
        // With no room for a preview, moving to a story would show nothing of it.
        case .next, .previous: goToUnread(forwards: action == .next, opens: !layout.shows(.detail))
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

    mutating func moveInStories(to index: Int) {
        list.scroller.move(to: index, count: list.rows.count)
        if focus == .detail { focus = .stories }
        guard list.isNearEnd, list.merge == .hold else { return }
        if !loadMoreRows() { fetchPage(continuing: true) }
    }

    /// Asks for the next batch, and says whether the library has one.
    mutating func loadMoreRows() -> Bool {
        guard let cursor = list.next else { return false }
        list.limit += StoryList.batch
        list.merge = .append
        requestRows(after: cursor)
        return true
    }

    mutating func changeOrder() {
        let order = Selection.Order.allCases.element(after: memory.order ?? .mix)
        memory.order = order == .mix ? nil : order
        emit(.loadPlaces(memory.order))
        showHeldStories()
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

    /// - Parameter place: What a forced refresh fetches, if not the list's own feeds.
    mutating func refresh(_ place: Place? = nil, isForced: Bool) {
        let target = place ?? list.place
        if isForced {
            list.failure = nil
            showHeldStories()
            if target == .inbox { return fetchPage() }
            if case .searched = target {
                list = StoryList(list.place)
                return fetchPage()
            }
            isAwaitingRefresh = true
            list.nextPage = 1
        }
        // One that the user asks for takes the place of one in the background, which would pass over what is not due.
        guard isForced || progress == nil else { return }
        progress = RefreshProgress()
        emit(.refresh(target, isForced: isForced))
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
