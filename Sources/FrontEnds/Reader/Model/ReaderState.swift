import AggKit
import FoundationEssentials
import Host
import Model
import Preferences
import Rendering
import Screen

/// Everything on the screen. It touches nothing outside itself: events come in, and effects and frames go out.
struct ReaderState: Sendable {
    struct PendingMark: Sendable {
        let mark: Marks.Mark
        let key: ItemKey
    }

    struct RefreshProgress: Sendable {
        var done = 0
        var total = 0
    }

    /// A screen that covers the panes.
    enum Sheet: Sendable {
        case help, settings
    }

    var size: Size
    var now: Date
    var settings: Settings { didSet { keymap = Keymap(settings) } }
    private(set) var keymap: Keymap
    var sources: SourceChoices

    var focus = Pane.stories
    var places = [Place.timeline, .saved, .inbox].map { PlaceRow($0) }
    var placeScroller = Scroller()
    var list = StoryList(.timeline)
    /// The list that a search was begun from.
    var listBeforeSearch: StoryList?
    var isUnreadOnly = false
    var detail: Detail?
    /// What was being read before each link that has been followed.
    var history: [Detail] = []

    var sheet: Sheet?
    var sheetScroller = Scroller()
    var cacheSummary = ""
    var prompt: Prompt?
    var notice: Notice?
    /// Present while a refresh is under way.
    var progress: RefreshProgress?
    /// Whether the user is waiting for this refresh and has done nothing since, so that the rows may change.
    var isAwaitingRefresh = false
    /// Marks that are shown but that the library has yet to store, in the order in which they will be.
    var pendingMarks: [PendingMark] = []
    /// Votes that are shown but that the site has yet to confirm.
    var pendingVotes: [ItemKey: Bool] = [:]

    private(set) var listTicket = 0
    var isListPending = false
    private(set) var detailTicket = 0
    private var effects: [Effect] = []

    init(size: Size, now: Date, settings: Settings, sources: SourceChoices) {
        self.size = size
        self.now = now
        self.settings = settings
        self.sources = sources
        keymap = Keymap(settings)
    }

    var formatter: StoryFormatter { StoryFormatter(now: now, dimsRead: settings[.dimRead]) }
    var layout: Layout { Layout(size: size, focus: focus) }

    /// The story that an action applies to.
    var story: StoredItem? { focus == .detail ? detail?.reading?.story : list.selected }
    /// The comment that an action applies to instead, if there is one.
    var comment: StoredThread.Entry? { focus == .detail ? detail?.reading?.selectedComment : nil }

    var listRequest: ListRequest {
        let opened = (history + [detail]).compactMap { $0?.reading?.story.key }
        return ListRequest(
            place: list.place, limit: list.limit, isUnreadOnly: isUnreadOnly, knownKeys: list.rows.map(\.key) + opened)
    }

    /// The first effects: the stored list at once, then what the opening names and whatever is due.
    mutating func start(at opening: Places.Opening) -> [Effect] {
        switch opening {
        case .place(let place):
            list = StoryList(place)
        case .link(let link):
            open(.link(link), mode: .thread(0))
        case .unfetched(let key, let text):
            list = StoryList(.feed(key))
            list.isFetching = true
            emit(.visit(feed: text))
        }
        requestRows()
        emit(.loadPlaces)
        refresh(isForced: false)
        return settle()
    }

    mutating func update(_ event: Event) -> [Effect] {
        handle(event)
        return settle()
    }

    mutating func emit(_ effect: Effect) { effects.append(effect) }

    /// Asks for the list's rows. The answer to any earlier request is then out of date, and is dropped.
    ///
    /// - Parameter cursor: Asks only for the batch that follows it.
    mutating func requestRows(after cursor: Cursor? = nil) {
        var request = listRequest
        if let cursor {
            request.after = cursor
            request.limit = StoryList.batch
        }
        listTicket += 1
        isListPending = true
        emit(.list(ticket: listTicket, request))
    }

    mutating func loadDetail() {
        detailTicket += 1
        if let detail, detail.isLoading { emit(.load(ticket: detailTicket, detail.subject, detail.mode)) }
    }

    /// Brings all that follows from the cursors and the size into line with them.
    private mutating func settle() -> [Effect] {
        let showsSelection = detail?.subject.key == list.selected?.key && (detail == nil) == (list.selected == nil)
        if focus != .detail, !showsSelection {
            detail = list.selected.map { Detail(.story($0), mode: .preview) }
            history = []
            loadDetail()
        }
        let layout = layout
        if let index = places.firstIndex(where: { $0.place == list.place }) { placeScroller.cursor = index }
        placeScroller.reveal(count: places.count, height: layout.contentSize(of: .places).height)
        let rows = StoryRows(self)
        list.scroller.reveal(count: list.rows.count, height: rows.size.height) { rows.lines(at: $0).count }
        let metrics = Reading.Metrics(
            size: layout.contentSize(of: .detail), textWidth: settings[.textWidth], formatter: formatter)
        detail?.reading?.fit(to: metrics)
        if sheet == .settings { sheetScroller.reveal(count: Self.settingRows.count, height: size.height - 2) }
        return exchange(&effects, with: [])
    }
}
