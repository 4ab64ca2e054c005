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
        let keys: Set<ItemKey>
        /// Whether it covers stories beyond these, so that other lists are wrong until it is stored.
        var isSweeping = false
    }

    struct RefreshProgress: Sendable {
        var done = 0
        var total = 0
    }

    /// A screen that covers the panes.
    enum Sheet: Sendable {
        case help, settings, failing
    }

    var size: Size
    var now: Date
    var settings: Settings { didSet { keymap = Keymap(settings) } }
    private(set) var keymap: Keymap
    var sources: SourceChoices

    var focus = Pane.stories
    var memory: ReaderMemory { didSet { if memory != oldValue { emit(.keep(memory, after: oldValue)) } } }
    var sidebar = Sidebar()
    /// What was typed to jump to, before the places had been read.
    var awaitedJump: String?
    var advance: Advance?
    /// Keys that were typed faster than their list could be read.
    var keysAhead: ArraySlice<String> = []
    var list = StoryList(.timeline)
    /// The list that a search was begun from.
    var listBeforeSearch: StoryList?
    var detail: Detail?
    /// What was being read before each link that has been followed.
    var history: [Detail] = []
    var gallery = Gallery()
    var viewer: PictureViewer?
    /// Where each thread was left, by its story. One may be opened again before the library has that.
    var threadPositions: [ItemKey: ThreadPosition] = [:]
    /// The comments that have been saved or unsaved here, whose marks follow the library as the rows' do.
    var markedComments: Set<ItemKey> = []

    var sheet: Sheet?
    var sheetScroller = Scroller()
    var cacheSummary = ""
    var prompt: Prompt?
    var notice: Notice?
    /// Present while a refresh is under way.
    var progress: RefreshProgress?
    var downloads = DownloadQueue()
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

    init(size: Size, now: Date, settings: Settings, sources: SourceChoices, memory: ReaderMemory = ReaderMemory()) {
        self.memory = memory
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

    /// Bookmarks and searches are wanted whether they have been read or not.
    var isUnreadOnly: Bool { memory.isUnreadOnly && list.place.isOfNews }

    var listRequest: ListRequest {
        let opened = (history + [detail]).compactMap { $0?.reading?.story.key }
        return ListRequest(
            place: list.place, limit: list.limit, isUnreadOnly: isUnreadOnly, order: memory.order,
            rowKeys: list.rows.map(\.key), otherKeys: opened + markedComments)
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
            emit(.visit(key, text: text))
        }
        requestRows()
        emit(.loadPlaces(memory.order))
        refresh(isForced: false)
        return settle()
    }

    mutating func update(_ event: Event) -> [Effect] {
        let reading = detail?.reading
        let wasReading = focus == .detail
        handle(event)
        followSelection()
        takeKeys()
        let isTick = if case .tick = event { true } else { false }
        let hasLeft = wasReading && focus != .detail
        keepPosition(of: reading, isPausing: isTick || hasLeft || effects.contains(.quit))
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

    /// Previews the selected story, unless another is being read.
    mutating func followSelection() {
        let showsSelection = detail?.subject.key == list.selected?.key && (detail == nil) == (list.selected == nil)
        if focus != .detail, !showsSelection {
            detail = list.selected.map { Detail(.story($0), mode: .preview) }
            history = []
            loadDetail()
        }
    }

    /// Brings all that follows from the cursors and the size into line with them.
    private mutating func settle() -> [Effect] {
        let layout = layout
        for source in story?.sources ?? [] where sources.noteAsking(about: source) { emit(.describe(source: source)) }
        sidebar.arrange(around: list.place, by: memory)
        sidebar.scroller.reveal(count: sidebar.entries.count, height: layout.contentSize(of: .places).height)
        let rows = StoryRows(self)
        list.scroller.reveal(count: list.rows.count, height: rows.size.height) { rows.lines(at: $0).count }
        let metrics = Reading.Metrics(
            size: layout.contentSize(of: .detail), textWidth: settings[.textWidth], formatter: formatter,
            pictures: displayInText)
        detail?.reading?.fit(to: metrics)
        settlePictures()
        if sheet == .settings { sheetScroller.reveal(count: Self.settingRows.count, height: size.height - 2) }
        if sheet == .failing {
            let heights = failingEntries.map(\.count)
            sheetScroller.reveal(count: heights.count, height: size.height - 2) { heights[$0] }
        }
        return exchange(&effects, with: [])
    }
}
