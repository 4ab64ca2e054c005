import AggKit
import FoundationEssentials
import OldHost
import OldLibrary
import Rendering
import Screen

/// Everything on the screen. It touches nothing outside itself: events come in, and effects and frames go out.
struct ReaderState: Sendable {
    /// A screen that covers the panes.
    enum Sheet: Sendable {
        case help, settings
    }

    /// The names of the sources that are meant when none is named.
    struct Defaults: Sendable {
        var accountSource: String
        var searchSource: String
    }

    var size: Size
    var now: Date
    var settings: Settings { didSet { keymap = Keymap(settings) } }
    private(set) var keymap: Keymap
    var defaults: Defaults

    var focus = Pane.stories
    var places = [Place.timeline, .saved, .inbox].map { PlaceRow($0) }
    var placeScroller = Scroller()
    var list: StoryList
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
    var progress: (done: Int, total: Int)?
    /// Whether the user asked for this refresh and has not pressed a key since, so that the rows may change.
    var isAwaitingRefresh = false
    /// Votes that are shown but that the site has yet to confirm.
    var pendingVotes: [String: Bool] = [:]

    private(set) var listTicket = 0
    private(set) var detailTicket = 0
    private var effects: [Effect] = []

    init(place: Place, size: Size, now: Date, settings: Settings, defaults: Defaults) {
        (self.size, self.now, self.settings, self.defaults) = (size, now, settings, defaults)
        keymap = Keymap(settings)
        list = StoryList(place)
    }

    var formatter: StoryFormatter { StoryFormatter(now: now, dimsRead: settings.isOn(.dimRead)) }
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

    /// The first effects: the stored list at once, then the thread that `link` names and whatever is due.
    mutating func start(link: String? = nil) -> [Effect] {
        reload()
        if let link { open(.link(link), mode: .thread(0)) }
        refresh(isForced: false)
        return settle()
    }

    mutating func update(_ event: Event) -> [Effect] {
        handle(event)
        return settle()
    }

    mutating func emit(_ effect: Effect) { effects.append(effect) }

    /// Reads the library again. It follows every change made here, so no older answer can undo one on screen.
    mutating func reload() {
        listTicket += 1
        emit(.list(ticket: listTicket, listRequest))
        emit(.loadPlaces)
    }

    mutating func loadDetail() {
        detailTicket += 1
        if let detail, detail.isLoading { emit(.load(ticket: detailTicket, detail.subject, detail.mode)) }
    }

    /// Brings all that follows from the cursors and the size into line with them.
    private mutating func settle() -> [Effect] {
        if focus != .detail, detail?.subject.key != list.selected?.key {
            (detail, history) = (list.selected.map { Detail(.story($0), mode: .preview) }, [])
            loadDetail()
        }
        let layout = layout
        if let index = places.firstIndex(where: { $0.place == list.place }) { placeScroller.cursor = index }
        placeScroller.reveal(count: places.count, height: layout.contentSize(of: .places).height)
        let rows = StoryRows(self)
        list.scroller.reveal(count: list.rows.count, height: rows.size.height) { rows.lines(at: $0).count }
        let metrics = Reading.Metrics(
            size: layout.contentSize(of: .detail), textWidth: settings.number(.textWidth), formatter: formatter)
        detail?.reading?.fit(to: metrics)
        if sheet == .settings { sheetScroller.reveal(count: Self.settingRows.count, height: size.height - 2) }
        return exchange(&effects, with: [])
    }
}

extension Detail.Subject {
    var key: String {
        switch self {
        case .story(let story): story.key
        case .link(let url): url
        }
    }
}
