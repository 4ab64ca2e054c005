import Model
import Preferences
import Screen
import Support

/// The left pane: the lists, with tags as folders, and which of them is selected.
struct SidebarPane: Sendable {
    /// Tells apart the entries of a feed that is in several folders.
    private struct Spot: Equatable {
        var place: Place
        var folders: [String] = []

        init(_ entry: OutlineEntry) {
            place = entry.row.place
            folders = entry.folders
        }

        init(place: Place) { self.place = place }
    }

    private(set) var places = [Place.timeline, .saved, .inbox, .history].map { PlaceRow($0) }
    private var siteLists: [SiteList] = []
    private var isLoaded = false
    /// What was typed to jump to, before the lists had been read.
    private var awaitedJump: String?
    /// The entries that the open folders and the filter leave on show.
    private(set) var entries: [OutlineEntry] = []
    private(set) var scroller = Scroller()
    private var outline: [OutlineEntry] = []
    private var spot = Spot(place: .timeline)

    init() { outline = OutlineEntry.outline(of: places) }

    var selected: OutlineEntry? { outline.first { Spot($0) == spot } }

    var failing: [PlaceRow] { places.filter { $0.feed?.state.error != nil } }

    func row(for place: Place) -> PlaceRow? { places.first { $0.place == place } }

    /// The row for a site's standing list, if `place` is one that is not subscribed to.
    func unsubscribedRow(for place: Place) -> PlaceRow? {
        guard isLoaded, row(for: place) == nil else { return nil }
        return [PlaceRow]().including(siteLists).first { $0.place == place }
    }

    mutating func offer(_ lists: [SiteList]) {
        siteLists = lists
        rebuildOutline()
    }

    /// - Returns: The name that the user typed to jump to, if that was waiting for these rows.
    mutating func receive(_ rows: [PlaceRow]) -> String? {
        places = rows
        isLoaded = true
        rebuildOutline()
        return awaitedJump.take()
    }

    /// Shows an edit before the library has it, so that the next key starts from it.
    mutating func show(_ edit: FeedEdit, of feed: Feed) {
        guard let index = places.firstIndex(where: { $0.place == .feed(feed.key) }) else { return }
        places[index].feed?.options = feed.options.applying(edit)
        places[index].feed?.isEnabled = edit.isEnabled ?? feed.isEnabled
        rebuildOutline()
    }

    /// Below the feeds come the other lists of the built-in sites, and of any site that a subscription is on.
    private mutating func rebuildOutline() {
        let followed = Set(places.compactMap { $0.feed?.address.sourceName })
        let lists = isLoaded ? siteLists.filter { $0.isBuiltIn || followed.contains($0.source) } : []
        let unsubscribed = places.including(lists).dropFirst(places.count)
        outline = OutlineEntry.outline(of: places + unsubscribed)
    }

    /// Selects `place`, and shows what the user has opened. The selection shows even in a closed folder.
    mutating func fit(around place: Place, in context: Context) {
        if spot.place != place || selected == nil {
            spot = outline.first { $0.row.place == place }.map(Spot.init) ?? Spot(place: place)
        }
        entries = outline.filter { entry in
            let leadsToSelection = Spot(entry) == spot || entry.folder.map(spot.folders.contains) == true
            return leadsToSelection || entry.isShown(by: context.uiState)
        }
        if let index = entries.firstIndex(where: { Spot($0) == spot }) { scroller.cursor = index }
        scroller.reveal(count: entries.count, height: context.layout.contentSize(of: .sidebar).height)
    }

    // MARK: Moving

    mutating func perform(_ action: ScreenAction, in context: inout Context) -> Navigation? {
        let page = context.layout.contentSize(of: .sidebar).height - 1
        if let index = action.destination(from: scroller.cursor, page: page) { return move(to: index) }
        let folder = selected?.folder
        let isOpen = folder.map(context.uiState.openFolders.contains) == true
        switch action {
        case .next, .previous: return moveToFeed(forwards: action == .next, needsUnread: true, in: &context)
        case .unfold where folder != nil && !isOpen, .fold where isOpen: toggleFolder(in: &context)
        case .fold:
            let parent = selected?.folders.last
            return entries.first { $0.folder != nil && $0.folder == parent }.map { select($0) }
        case .foldAll: context.uiState.openFolders = []
        case .unfoldAll: context.uiState.openFolders = Set(outline.compactMap(\.folder))
        case .open, .unfold, .back: return .enter(.list)
        default: break
        }
        return nil
    }

    /// A click opens a list, and opens or closes a folder.
    mutating func click(row: Int, in context: inout Context) -> [Navigation] {
        guard row >= 0, entries.indices.contains(scroller.top + row) else { return [] }
        context.focus = .sidebar
        let move = move(to: scroller.top + row)
        guard selected?.folder != nil else { return [move, .enter(.list)] }
        toggleFolder(in: &context)
        return [move]
    }

    mutating func move(to index: Int) -> Navigation {
        scroller.move(to: index, count: entries.count)
        return select(entries[scroller.cursor])
    }

    /// Selects the nearest other feed, going round, in closed folders too. Says so if there is none.
    mutating func moveToFeed(
        forwards: Bool, needsUnread: Bool, passing passed: Set<Place> = [], in context: inout Context
    )
        -> Navigation?
    {
        let start = outline.firstIndex { Spot($0) == spot } ?? 0
        let following = outline.dropFirst(start + 1) + outline.prefix(start)
        let next = (forwards ? Array(following) : following.reversed()).first { entry in
            let row = entry.row
            let isOtherFeed = row.feed != nil && row.place != spot.place && !passed.contains(row.place)
            let hasNews = row.unread > 0 && !row.isMuted
            return isOtherFeed && (hasNews || !needsUnread)
        }
        guard let next else {
            context.say(needsUnread ? "No other feed has unread items." : "There is no other feed.")
            return nil
        }
        return select(next)
    }

    private mutating func select(_ entry: OutlineEntry) -> Navigation {
        spot = Spot(entry)
        return .go(entry.row.place)
    }

    private func toggleFolder(in context: inout Context) {
        if let folder = selected?.folder { context.uiState.openFolders.formSymmetricDifference([folder]) }
    }

    // MARK: Finding by name

    /// The chosen one among the ``matches(for:)``. If the lists have yet to be read, ``receive(_:)`` asks again.
    mutating func place(named text: String, choice: Int, in context: inout Context) -> Place? {
        guard isLoaded else {
            awaitedJump = text
            return nil
        }
        let match = matches(for: text).dropFirst(choice).first
        if match == nil { context.say("No feed, tag or view has “\(text)” in its name.") }
        return match?.place
    }

    /// The places that `text` may mean, the likeliest first.
    func matches(for text: String) -> [PlaceRow] { places.including(siteLists).matching(text) }
}
