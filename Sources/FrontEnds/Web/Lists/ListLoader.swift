import AggKit
import Host
import Hypertext
import Model
import Support

/// One page of a place's rows, with all else that its pane shows.
struct Listing {
    let place: Place
    let sidebar: Sidebar
    var title: String
    var feed: Feed?
    var rows: [StoredItem] = []
    var excerpts: [ItemKey: Excerpt] = [:]
    var next: Href?
    /// Whatever has a higher ref arrived after the list was read.
    var lastRef: Ref?
    /// Stands for all that decides which stories a list has.
    var rules: String?
    var mutedCount = 0
    var notices: [Notice] = []
    /// Whether the rows could not be had, which is not the same as there being none.
    var hasFailed = false
    /// The sources whose sites can be searched.
    var searchable: [String] = []
}

/// Reads a place's rows from the library or, for a search of a site, from there.
struct ListLoader {
    static let pageSize = 30

    let visit: Visit
    let place: Place
    let sidebar: Sidebar

    private var host: Aggregator { visit.host }

    /// What a place lists with the reader set as it is, or `nil` if its rows do not come from the library.
    static func selection(for place: Place, as memory: ReaderMemory, in host: Aggregator) async throws -> Selection? {
        let isUnreadOnly = memory.isUnreadOnly && place.isOfNews
        var selection = try await host.timeline.selection(for: place, unreadOnly: isUnreadOnly)
        if place.isOfNews, let order = memory.order { selection?.order = order }
        return selection
    }

    static func rules(as memory: ReaderMemory, in state: ChangeWatcher.State) -> String {
        let revisions = [Topic.filters, .subscriptions].map { String(state.revision(of: $0)) }
        return (revisions + [String(memory.isUnreadOnly), memory.order?.rawValue ?? ""]).joined(separator: " ")
    }

    /// For the list beside an item, which asks nothing new of any inbox.
    func firstPage() async -> Listing { await listing(after: nil, page: 1, checksInbox: false) }

    /// The page that the visit's own address names.
    func requestedPage() async -> Listing {
        let after = visit["after"].flatMap { visit.reader.cursors[$0] }
        let page = visit["page"].flatMap { UInt16($0) }.map(Int.init) ?? 1
        var listing = await listing(after: after, page: max(page, 1), checksInbox: after == nil)
        if after == nil, visit["after"] != nil {
            listing.notices.append(Notice("The server no longer knows where you were, so the list begins again."))
        }
        return listing
    }

    private func listing(after: Cursor?, page: Int, checksInbox: Bool) async -> Listing {
        var listing = Listing(place: place, sidebar: sidebar, title: place.isSearch ? "Search" : place.title)
        if place.isSearch { listing.searchable = await host.sources.registry.names(offering: .search) }
        if place == .inbox, checksInbox { listing.notices = await fetchInbox().map { Notice($0) } }
        do {
            try await name(&listing)
            switch place {
            case .found(""): break
            case .searched(let search): try await fill(&listing, from: search, page: page)
            default: try await fill(&listing, after: after)
            }
        } catch {
            listing.notices.append(Notice(AggError(error)))
            listing.hasFailed = true
        }
        return listing
    }

    private func name(_ listing: inout Listing) async throws {
        if case .tag(let name) = place { listing.title = name }
        guard case .feed(let key) = place else { return }
        listing.feed = sidebar.count.row(for: place)?.feed
        // The count may be from before the feed was added or edited.
        if sidebar.count.isStale { listing.feed = try await host.subscriptions.all().first { $0.key == key } }
        listing.title = listing.feed?.title ?? listing.title
    }

    private func fill(_ listing: inout Listing, after: Cursor?) async throws {
        guard var selection = try await Self.selection(for: place, as: sidebar.memory, in: host) else { return }
        selection.limit = Self.pageSize
        selection.after = after
        listing.rules = Self.rules(as: sidebar.memory, in: sidebar.state)
        let page = try await host.timeline.page(of: selection)
        if case .feed = place, listing.feed == nil, page.items.isEmpty, after == nil {
            throw AggError(.notFound, "You do not follow that feed.", reason: .unknownFeed)
        }
        listing.rows = page.items
        listing.lastRef = page.lastRef
        // A name that comes of the cursor itself keeps many loads of one page from crowding out the others.
        let name = page.next.map { visit.reader.cursors.keep($0, as: String($0.hashValue.magnitude, radix: 36)) }
        listing.next = name.map { place.address.with("after", $0) }
        if page.items.isEmpty, after == nil { listing.mutedCount = try await host.timeline.mutedCount(in: selection) }
        if case .view(let name) = place, page.items.isEmpty {
            listing.notices += try await host.filters.problems(withViewsAmong: [name]).map { Notice($0) }
        }
        guard case .found(let text) = place else { return }
        listing.notices += try Query.review(text).map { Notice($0) }
        listing.excerpts = try await host.timeline.excerpts(of: Query(text).reachingIntoComments, in: page.items)
    }

    private func fill(_ listing: inout Listing, from search: SiteSearch, page: Int) async throws {
        guard !search.words.isEmpty else { return }
        let results = try await host.searches.search(search.request(page: page, now: host.clock.now), on: search.source)
        listing.rows = results.items
        if page < results.pages ?? 0 { listing.next = place.address.with("page", String(page + 1)) }
        if let notice = results.notice { listing.notices.append(Notice(notice)) }
    }

    /// - Returns: What went wrong. The stored replies are listed all the same.
    private func fetchInbox() async -> [AggError] {
        do {
            return try await host.inbox.replies().failures
        } catch {
            return [AggError(error)]
        }
    }
}
