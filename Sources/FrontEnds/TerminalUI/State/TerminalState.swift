import Actions
import AggKit
import FoundationEssentials
import Host
import Model
import Preferences
import Screen
import Support

/// Everything on the screen. It touches nothing outside itself: events come in, and effects and frames go out.
///
/// Each pane owns its state. This type gives each event to the pane that it concerns, and does what takes several.
struct TerminalState: Sendable {
    var context: Context
    var sidebar = SidebarPane()
    var list = ListPane()
    var story = StoryPane()
    var prompts: PromptPane
    var pictures = PicturePane()
    /// A screen that covers the panes.
    var sheet: SheetPane?
    var pending = PendingChanges()
    /// The search for an unread item, while it waits for rows.
    var unreadSearch: UnreadSearch?
    /// Whether a note is being read from the library, for a prompt that has yet to open.
    var awaitsNote = false
    /// Keys that were typed faster than their list could be read.
    var keysAhead: ArraySlice<String> = []

    init(size: Size, now: Date, settings: Settings, sources: SourceChoices, uiState: UIState = UIState()) {
        context = Context(size: size, now: now, settings: settings, uiState: uiState)
        prompts = PromptPane(sources: sources)
    }

    /// The item that an action applies to.
    var item: StoredItem? { context.focus == .story ? story.reading?.story : list.selected }
    /// The comment that an action applies to instead, if there is one.
    var comment: StoredThread.Entry? { context.focus == .story ? story.reading?.selectedComment : nil }

    /// The sidebar's row for the open list, or else its row as a site's list.
    var listEntry: PlaceRow? { sidebar.row(for: list.place) ?? sidebar.unsubscribedRow(for: list.place) }
    /// The open list, if it is a site's list that is not subscribed to.
    var visitedList: SiteList? { sidebar.unsubscribedRow(for: list.place)?.siteList }

    /// The first effects: the stored list at once, then what the opening names and whatever is due.
    mutating func start(at opening: Places.Opening) -> [Effect] {
        switch opening {
        case .place(let place):
            list = ListPane(place)
        case .link(let link):
            story.open(StoryRequest(.link(link), side: .thread(nil)), in: &context)
        case .unfetched(let key, let text):
            list = ListPane(.feed(key))
            list.visit(key, text: text, in: &context)
        }
        context.emit(.loadPlaces(context.uiState.order))
        list.refresh(isForced: false, in: &context)
        return settle()
    }

    mutating func update(_ event: Event) -> [Effect] {
        let reading = story.reading
        let wasReading = context.focus == .story
        if let source = event.sourceNeedingLogin { prompts.sources.choose(source, for: .accounts) }
        handle(event)
        story.preview(list.selected, in: &context)
        takeKeys()
        let isTick = if case .tick = event { true } else { false }
        let hasLeft = wasReading && context.focus != .story
        let isPausing = isTick || hasLeft || context.isQuitting
        story.keepPosition(of: reading, isPausing: isPausing, in: &context)
        story.keepProgress(of: reading, isPausing: isPausing, in: &context)
        return settle()
    }

    /// Brings all that follows from the cursors and the size into line with them, and gives the effects to run.
    private mutating func settle() -> [Effect] {
        for source in item?.sources ?? [] where prompts.sources.noteAsking(about: source) {
            context.emit(.describe(source: source))
        }
        sidebar.fit(around: list.place, in: context)
        list.fit(showingThumbnails: pictures.showsThumbnails(in: context), in: context)
        list.sendRequest(alsoOnScreen: story.keysOnScreen, in: &context)
        story.fit(pictures: pictures.displayInText(in: context), outcomes: pictures.gallery.outcomes, in: context)
        if sheet == nil { story.noteCommentsOnScreen(in: &context) }
        pictures.settle(list: list, reading: story.reading, in: &context)
        sheet?.fit(failing: sidebar.failing, in: context)
        return context.takeEffects()
    }
}
