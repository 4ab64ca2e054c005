import Actions
import AggKit
import Host
import Hypertext
import Model
import Support

/// One page of a list, with all else that its pane shows.
struct ListPage {
    let request: ListRequest
    let sidebar: WebSidebar
    var title: String
    var feed: Feed?
    /// The feed, if it is a site's list that is being looked at without a subscription.
    var visited: Feed?
    var list = ListModel()
    var next: Href?
    /// Changes whenever the user changes which items the list has. The script then offers to load it again.
    var version: String?
    /// Whether the rows could not be had, which is not the same as there being none.
    var hasFailed = false
    /// The sources whose sites can be searched.
    var searchable: [String] = []
    /// The first words of each row's text.
    var openings: [ItemKey: String] = [:]
    var welcome: Welcome?

    var place: Place { request.place }

    /// How many of the list's rows are unread, if it is a list that is counted.
    var unread: Int? { sidebar.count.row(for: place)?.unread }

    /// The folder or feed to go on to when this one is read.
    var nextUnread: PlaceRow? { sidebar.count.outline.nextUnread(after: place) }

    /// Whether the rows are in the order of their dates, so that days can head them.
    var isChronological: Bool {
        if let order = request.order { return order == .new || order == .old }
        if case .view = place { return true }
        return feed?.state.isRanked == false
    }

    /// A form that marks some of the list read, but for what has arrived since it was loaded.
    func markingForm(_ action: String) -> Form {
        Form(Href(action), ["in": place.address.text, "through": list.lastRef?.description, "also": ""])
    }
}

/// Loads the page of a list that a request asks for.
struct ListPageLoader {
    static let pageSize = 30

    let context: RequestContext
    let place: Place
    let sidebar: WebSidebar

    private var host: Aggregator { context.host }
    private var loader: ListLoader { ListLoader(host: host) }

    static func version(as uiState: UIState, in state: ChangeWatcher.State) -> String {
        let revisions = [Topic.filters, .subscriptions].map { String(state.revision(of: $0)) }
        return (revisions + [String(uiState.isUnreadOnly), uiState.order?.rawValue ?? ""]).joined(separator: " ")
    }

    /// The first page, for the list beside an item. It asks no site.
    func firstPage() async -> ListPage { await page(after: nil, number: 1, asksSites: false) }

    /// The page that the request's `after` and `page` parameters name.
    func requestedPage() async -> ListPage {
        let after = context["after"].flatMap { context.reader.cursors[$0] }
        let number = context["page"].flatMap { UInt16($0) }.map(Int.init) ?? 1
        var page = await page(after: after, number: max(number, 1), asksSites: after == nil)
        if after == nil, context["after"] != nil {
            page.list.notices.append(Notice("The server no longer knows where you were, so the list begins again."))
        }
        return page
    }

    private func page(after: Cursor?, number: Int, asksSites: Bool) async -> ListPage {
        let request = ListRequest(place, as: sidebar.uiState, limit: Self.pageSize, after: after)
        var page = ListPage(request: request, sidebar: sidebar, title: place.isSearch ? "Search" : place.title)
        if place.isSearch { page.searchable = await host.sources.registry.names(offering: .search) }
        let inboxNotices = place == .inbox && asksSites ? await fetchInbox() : []
        do {
            try await name(&page)
            let visitNotices = try await visit(&page, asksSite: asksSites)
            try await fill(&page, number: number)
            page.list.notices += visitNotices
        } catch {
            page.list.notices.append(Notice(AggError(error)))
            page.hasFailed = true
        }
        page.list.notices += inboxNotices
        return page
    }

    private func name(_ page: inout ListPage) async throws {
        if case .tag(let name) = place { page.title = name }
        guard case .feed(let key) = place else { return }
        page.feed = sidebar.count.row(for: place)?.feed
        // Stale counts may be from before the feed was added or edited, so the feed is read afresh.
        if sidebar.count.isStale { page.feed = try await host.subscriptions.all().first { $0.key == key } }
        page.title = page.feed?.title ?? page.title
    }

    /// Names a site's standing list that is not subscribed to, and fetches it if it is due.
    ///
    /// Any site can cause a GET, so no other feed is fetched here.
    ///
    /// - Returns: What went wrong, if stored rows can be shown all the same.
    private func visit(_ page: inout ListPage, asksSite: Bool) async throws -> [Notice] {
        guard case .feed(let key) = place, page.feed == nil else { return [] }
        guard let list = await host.sources.registry.siteList(key) else {
            try await nameFetchedFeed(key, of: &page)
            return []
        }
        page.title = list.title
        let mayFetch = asksSite && !host.isOffline
        let failure = mayFetch ? try await context.fetchIfDue(key) : nil
        page.visited = try await host.places.feed(key)
        guard page.visited?.state.fetchedAt != nil else { throw failure ?? AggError.offline }
        return failure.map { [Notice($0)] } ?? []
    }

    /// Names a source's feed that was fetched without a subscription, as a person's is from their page.
    private func nameFetchedFeed(_ key: FeedKey, of page: inout ListPage) async throws {
        guard key.address.sourceName != nil, let feed = try await host.places.feed(key), feed.state.fetchedAt != nil
        else { return }
        page.visited = feed
        page.title = feed.title
    }

    private func fill(_ page: inout ListPage, number: Int) async throws {
        guard let list = try await loader.load(page.request) else {
            let results = try await loader.fetch(place, page: number)
            page.list.rows = results.rows
            page.list.notices = results.notices
            if results.hasMore { page.next = place.address.with("page", String(number + 1)) }
            return
        }
        if case .feed = place, page.feed == nil, page.visited == nil, list.rows.isEmpty, page.request.after == nil {
            throw AggError.notSubscribed
        }
        page.list = list
        // A later page keeps the first one's last ref, since what has arrived meanwhile may belong above it.
        if page.request.after != nil, let first = context.refs("through").first { page.list.lastRef = first }
        page.openings = try await host.timeline.openingWords(of: list.rows.filter { list.excerpts[$0.key] == nil })
        page.welcome = try await welcome(to: page)
        page.version = Self.version(as: sidebar.uiState, in: sidebar.state)
        // The cursor is kept under its own hash, so that reloading one page does not evict other pages' cursors.
        let name = list.next.map { context.reader.cursors.keep($0, as: String($0.hashValue.magnitude, radix: 36)) }
        let through = page.list.lastRef?.description
        page.next = name.map { place.address.with("after", $0).with("through", through) }
    }

    private func welcome(to page: ListPage) async throws -> Welcome? {
        guard place == .timeline, page.request.after == nil else { return nil }
        // The counts may be stale, so they only spare a large library the closer look.
        let mayBeNew = page.list.rows.isEmpty || sidebar.count.rows.count { $0.feed != nil } <= host.defaultFeeds.count
        guard mayBeNew else { return nil }
        let feeds = try await host.subscriptions.all()
        guard !feeds.isEmpty else { return .toEmptyLibrary }
        let isUntouched = feeds.allSatisfy { host.defaultFeeds.contains($0.key) }
        return isUntouched && context.device.showsWelcome != false ? .toFirstRun : nil
    }

    /// - Returns: What went wrong. The stored replies are listed all the same.
    private func fetchInbox() async -> [Notice] {
        do {
            return try await loader.fetch(.inbox, page: 1).notices
        } catch {
            return [Notice(AggError(error))]
        }
    }
}

extension RequestContext {
    /// Fetches a feed that is due, whether or not it is subscribed to.
    ///
    /// - Returns: Why it could not be fetched, if it could not.
    func fetchIfDue(_ key: FeedKey) async throws -> AggError? {
        let request = TimelineRequest(Selection(.subscriptions), names: [key.description])
        let report = try await host.refresher.freshen(request).report
        return (report.failures + report.heldBack).first?.error
    }
}
