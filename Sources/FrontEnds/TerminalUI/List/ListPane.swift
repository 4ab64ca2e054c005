import Actions
import AggKit
import Model
import Preferences
import Screen
import Support

/// The middle pane: the list that is open, and the requests for its rows.
struct ListPane: Sendable {
    struct RefreshProgress: Sendable {
        var done = 0
        var total = 0
    }

    private(set) var current: StoryList
    /// The list that a search was begun from.
    private var beforeSearch: StoryList?
    /// Present while a refresh is under way.
    private(set) var progress: RefreshProgress?
    /// Whether the user is waiting for this refresh and has done nothing since, so that the rows may change.
    private var isAwaitingRefresh = false
    private(set) var showsThumbnails = false

    /// The number of the latest request for rows.
    private(set) var ticket = 0
    private(set) var isAwaitingRows = false
    /// The request that has yet to be sent: for all rows, or for the batch after a cursor.
    private var unsent: (after: Cursor?, limit: Int)?

    init(_ place: Place = .timeline) {
        current = StoryList(place)
        requestRows()
    }

    var place: Place { current.place }
    var cursor: Int { current.scroller.cursor }
    var selected: StoredItem? { current.selected }
    var canGoBack: Bool { beforeSearch != nil }
    var awaitsFirstRows: Bool { isAwaitingRows && !current.isLoaded }

    func request(in context: Context) -> ListRequest { ListRequest(place, as: context.uiState, limit: current.limit) }

    /// The list as the user sees it, for marking it read.
    func shown(in context: Context) -> ShownList {
        var list = current.shown
        list.order = request(in: context).order
        return list
    }

    // MARK: Keys and clicks

    mutating func perform(_ action: ScreenAction, in context: inout Context) -> Navigation? {
        if action == .top, !current.held.isEmpty {
            restart()
            return nil
        }
        let page = Set(StoryRows(self, in: context).visibleLines.map(\.index)).count - 1
        if let index = action.destination(from: cursor, page: page) {
            move(to: index, in: &context)
            return nil
        }
        switch action {
        case .next, .previous:
            // With no room for a preview, moving to an item would show nothing of it.
            return .goToUnread(forwards: action == .next, opens: !context.layout.shows(.story))
        case .open, .unfold: return selected == nil ? nil : .enter(.story)
        case .fold: context.focus = .sidebar
        case .back: goBack(in: &context)
        default: break
        }
        return nil
    }

    /// The first click selects a row, and the second opens it.
    mutating func click(row: Int, in context: inout Context) -> Navigation? {
        guard let index = StoryRows(self, in: context).visibleLines.dropFirst(max(row, 0)).first?.index else {
            return nil
        }
        if index == cursor, context.focus == .list { return .enter(.story) }
        context.focus = .list
        move(to: index, in: &context)
        return nil
    }

    mutating func move(to index: Int, in context: inout Context) {
        current.scroller.move(to: index, count: current.rows.count)
        if context.focus == .story { context.focus = .list }
        guard current.isNearEnd, current.merge == .hold else { return }
        if current.next == nil { fetchPage(continuing: true, in: &context) } else { loadMoreRows() }
    }

    mutating func go(to place: Place, in context: inout Context) {
        if context.focus == .story { context.focus = .list }
        guard place != current.place || current.failure != nil || current.isFetching else { return }
        beforeSearch = place.isSearch ? beforeSearch ?? current : nil
        current = StoryList(place)
        if !place.isSearch { context.emit(.remember(place)) }
        if case .searched = place { fetchPage(in: &context) }
        requestRows()
    }

    mutating func toggleUnreadOnly(in context: inout Context) {
        context.uiState.isUnreadOnly.toggle()
        restart()
    }

    mutating func changeOrder(in context: inout Context) {
        let order = Selection.Order.allCases.element(after: context.uiState.order ?? .mix)
        context.uiState.order = order == .mix ? nil : order
        context.emit(.loadPlaces(context.uiState.order))
        restart()
    }

    private mutating func goBack(in context: inout Context) {
        guard let earlier = beforeSearch.take() else { return context.emit(.quit) }
        current = earlier
        current.isFetching = false
        requestRows()
    }

    // MARK: Rows from the library

    /// Asks for the list's rows. The answer to any earlier request is then out of date, and is dropped.
    mutating func requestRows() { request(after: nil, limit: current.limit) }

    mutating func loadMoreRows() {
        current.limit += StoryList.batch
        current.merge = .append
        request(after: current.next, limit: StoryList.batch)
    }

    /// Reads the rows again after a change in the library.
    mutating func followLibrary() {
        // A page that is being fetched is listed when it ends, and would be taken for news before that.
        guard !current.isFetching else { return }
        if isAwaitingRefresh { restart() } else { requestRows() }
    }

    /// Reads the rows again after a change that the user expects to add or remove some.
    mutating func rearrange() {
        current.merge = .replace
        requestRows()
    }

    /// Emits the latest request for rows, if one is waiting. Its answer brings the other panes up to date too.
    mutating func sendRequest(alsoOnScreen others: KeysOnScreen, in context: inout Context) {
        guard let (after, limit) = unsent.take() else { return }
        var keys = others
        keys.rows = current.rows.map(\.key)
        context.emit(
            .list(ticket: ticket, ListRequest(place, as: context.uiState, limit: limit, after: after), onScreen: keys))
    }

    mutating func receive(_ result: Result<ListUpdate, AggError>, in context: inout Context) {
        isAwaitingRows = false
        switch result {
        case .failure(let error):
            current.isLoaded = true
            fail(error, in: &context)
        case .success(let update):
            if !current.isLoaded { context.status.show(update.list?.notices ?? []) }
            current.receive(update, isUnreadOnly: request(in: context).isUnreadOnly)
            // With nothing to read yet, the user is waiting for all that the refresh brings.
            if current.rows.isEmpty, progress != nil { isAwaitingRefresh = true }
        }
    }

    mutating func show(_ change: PendingChanges.Change) { current.show(change) }

    mutating func noteAllRead() { current.isAllRead = true }

    mutating func fit(showingThumbnails: Bool, in context: Context) {
        showsThumbnails = showingThumbnails
        let rows = StoryRows(self, in: context)
        current.scroller.reveal(count: current.rows.count, height: rows.size.height) { rows.lines(at: $0).count }
    }

    /// Starts the list afresh from its first row.
    private mutating func restart() {
        current.scroller = Scroller()
        current.merge = .restart
        requestRows()
    }

    private mutating func request(after cursor: Cursor?, limit: Int) {
        ticket += 1
        isAwaitingRows = true
        unsent = (cursor, limit)
    }

    /// An empty list has room to keep its error in view.
    private mutating func fail(_ error: AggError, in context: inout Context) {
        if current.rows.isEmpty { current.failure = error } else { context.fail(error) }
    }

    // MARK: Items from the sites

    /// - Parameter place: What a forced refresh fetches, if not the list's own feeds.
    mutating func refresh(_ place: Place? = nil, isForced: Bool, in context: inout Context) {
        let target = place ?? current.place
        if isForced {
            current.failure = nil
            restart()
            if target == .inbox { return fetchPage(in: &context) }
            if case .searched = target {
                current = StoryList(target)
                return fetchPage(in: &context)
            }
            isAwaitingRefresh = true
            current.nextPage = 1
        }
        // One that the user asks for takes the place of one in the background, which would pass over what is not due.
        guard isForced || progress == nil else { return }
        progress = RefreshProgress()
        context.emit(.refresh(target, isForced: isForced))
    }

    mutating func noteProgress(done: Int, total: Int) {
        if progress != nil { progress = RefreshProgress(done: done, total: total) }
    }

    mutating func finishRefresh() {
        progress = nil
        if isAwaitingRefresh { restart() }
        isAwaitingRefresh = false
    }

    /// Notes that the user is busy with the rows, so that a refresh must not move them.
    mutating func holdRowsStill() { isAwaitingRefresh = false }

    /// Fetches a feed that is not subscribed.
    mutating func visit(_ key: FeedKey, text: String, in context: inout Context) {
        current.isFetching = true
        context.emit(.visit(key, text: text))
    }

    /// Fetches the list that was waiting for a login, or else the source's feeds, which a login makes due.
    mutating func retryAfterLogin(in context: inout Context) {
        guard current.failure?.kind == .loginRequired else { return refresh(isForced: false, in: &context) }
        guard case .feed(let key) = place else { return refresh(isForced: true, in: &context) }
        visit(key, text: key.description, in: &context)
    }

    mutating func fetchPage(continuing: Bool = false, in context: inout Context) {
        let hasPages = place != .inbox
        guard !current.isFetching, hasPages || !continuing, let page = continuing ? current.nextPage : 1 else { return }
        current.isFetching = true
        current.failure = nil
        current.nextPage = page
        context.emit(.fetch(place, page: page))
    }

    mutating func receive(_ result: Result<RemotePage, AggError>, in context: inout Context) {
        current.isFetching = false
        switch result {
        case .failure(let error):
            current.nextPage = nil
            fail(error, in: &context)
        case .success(let page):
            current.append(page.rows)
            current.total = page.total
            current.nextPage = page.hasMore ? current.nextPage.map { $0 + 1 } : nil
            current.merge = place == .inbox ? .replace : .append
            context.status.show(page.notices)
        }
        requestRows()
    }
}
