import AggKit
import FoundationEssentials
import OldHost
import OldLibrary
import Support

extension Errands {
    private static let lastPlace = "reader.place"

    /// Where to begin. It asks the network only if a plugin must be asked about an address.
    func opening(at text: String?) async throws -> (place: Place, link: String?, unfetchedFeed: String?) {
        let library = try host.library
        guard let text else { return (try await rememberedPlace() ?? .timeline, nil, nil) }
        if try await library.view(named: text) != nil { return (.view(text), nil, nil) }
        if let feed = try await library.feed(named: text), feed.isSubscribed { return (.feed(feed.key), nil, nil) }
        if text.contains("/") || text.hasPrefix("agg:"), try await host.findTarget(text)?.link != nil {
            return (.timeline, text, nil)
        }
        return (.feed(try await host.feed(text).key), nil, text)
    }

    func remember(_ place: Place) async throws { try await host.library.setNote(Self.lastPlace, to: place.jsonText()) }

    func places() async throws -> [PlaceRow] {
        let library = try host.library
        func row(_ place: Place) async throws -> PlaceRow {
            let request = ListRequest(place: place, limit: StoryList.batch, isUnreadOnly: true, knownKeys: [])
            guard let selection = try await selection(for: request) else { return PlaceRow(place) }
            return PlaceRow(place, unread: try await library.count(selection))
        }
        let feeds = try await library.subscriptions().map { ($0.title.lowercased(), $0) }.sorted { $0.0 < $1.0 }.map(
            \.1)
        var rows = [
            PlaceRow(.timeline, unread: feeds.reduce(0) { $0 + $1.unread }), PlaceRow(.saved), try await row(.inbox),
        ]
        for view in try await library.standingChoices(.view) { rows.append(try await row(.view(view.key))) }
        let tags = Dictionary(feeds.flatMap { feed in feed.tags.map { ($0, feed.unread) } }, uniquingKeysWith: +)
        rows += tags.sorted(by: <).map { PlaceRow(.tag($0), title: $0, unread: $1) }
        return rows + feeds.map { PlaceRow(.feed($0.key), title: $0.title, unread: $0.unread, error: $0.error) }
    }

    func listing(_ request: ListRequest) async throws -> Listing {
        let library = try host.library
        var listing = Listing()
        if let selection = try await selection(for: request) { listing.rows = try await library.items(selection) }
        // Most of the stories on show are among the rows, and need not be read again.
        let (rows, shown) = (listing.rows ?? [], Set(request.knownKeys))
        listing.known = try await library.items(keys: Array(shown.subtracting(rows.map(\.key))))
        for row in rows where shown.contains(row.key) { listing.known[row.key] = row }
        if case .found(let text) = request.place {
            listing.excerpts = try await library.excerpts(
                of: Query(text), in: rows.filter { listing.known[$0.key] == nil })
        }
        return listing
    }

    func unreadKeys(_ request: ListRequest) async throws -> [String] {
        guard var selection = try await selection(for: request) else { return request.knownKeys }
        selection.limit = nil
        selection.conditions.append(.marked(.unread))
        return try await host.library.items(selection).map(\.key)
    }

    func fetch(_ place: Place, page: Int) async throws -> FetchedPage {
        if case .searched(let search) = place {
            let (stories, results) = try await host.search(search.request(page: page, now: .now))
            return FetchedPage(stories: stories, hasMore: page < results.pages ?? 0, total: results.total)
        }
        if place == .inbox {
            _ = try await host.inbox()
            return FetchedPage(hasMore: false)
        }
        let request = ListRequest(place: place, limit: .max, isUnreadOnly: false, knownKeys: [])
        guard var selection = try await selection(for: request) else { return FetchedPage(hasMore: false) }
        selection.limit = nil
        selection.limit = try await host.library.count(selection) + 1
        let report = try await host.fetchMorePages(for: selection)
        if let failure = report.failures.first { throw failure.error }
        return FetchedPage(hasMore: report.succeeded > 0)
    }

    /// Fetches a feed that is not subscribed, which may turn out to have another key.
    func visit(_ text: String) async throws {
        var request = TimelineRequest(Selection(.subscriptions))
        request.names = [text]
        let (selection, report) = try await host.prepare(request, fetches: true)
        guard case .feeds(let keys) = selection.scope, let key = keys.first else { return }
        guard let failure = report.failures.first else { return send(.arrived(at: .feed(key))) }
        send(.pageFetched(.feed(key), .failure(failure.error)))
    }

    func refresh(_ place: Place, isForced: Bool) async {
        // One slow feed must not keep the others' stories off an empty screen.
        let interim = Task {
            try await Task.sleep(for: .seconds(2))
            send(.libraryChanged)
        }
        defer { interim.cancel() }
        let result = await outcome { () -> Notice? in
            let request = ListRequest(place: place, limit: 1, isUnreadOnly: false, knownKeys: [])
            var named: [Feed] = []
            if isForced, let scope = try await selection(for: request)?.scope, case .feeds = scope {
                named = try await host.library.feeds(in: scope)
            }
            let report = try await host.refresh(named, isForced: isForced) { send(.refreshing(done: $0, total: $1)) }
            return notice(of: report, isAskedFor: isForced)
        }
        switch result {
        case .success(let notice): send(.refreshed(notice))
        case .failure(let error): send(.refreshed(Notice(error)))
        case nil: break
        }
    }

    /// In the background only the first failure of a feed is news; the sidebar goes on marking it.
    private func notice(of report: RefreshReport, isAskedFor: Bool) -> Notice? {
        if report.isOffline { return Notice("The network cannot be reached. Showing what is stored.") }
        let failures = isAskedFor ? report.failures + report.heldBack : report.failures.filter { $0.feed.failures == 1 }
        if let first = failures.first {
            let more = failures.count > 1 ? " \((failures.count - 1).counting("other feed")) failed too." : ""
            return Notice(AggError(.failed, "\(first.feed.title): \(first.error.problem)\(more)"))
        }
        let summary = host.isOffline ? "Offline, so nothing was fetched." : report.newItems.counting("new item") + "."
        return (report.notices.first ?? (isAskedFor ? summary : nil)).map(Notice.init)
    }

    /// `nil` for a place whose rows do not come from the library.
    private func selection(for list: ListRequest) async throws -> Selection? {
        var request = TimelineRequest(Selection(.subscriptions))
        switch list.place {
        case .searched: return nil
        case .timeline: break
        case .saved: request.selection = Selection(.saved)
        case .inbox: request.selection = host.inboxSelection()
        case .feed(let key): request.selection = Selection(.feeds([key]))
        case .view(let name): request.names = [name]
        case .tag(let name): request.tags = [name]
        case .found(let text):
            request.selection = Selection(.everything)
            (request.selection.conditions, request.selection.appliesMutes) = ([try Query(text)], false)
        }
        request.selection.limit = list.limit
        if list.isUnreadOnly { request.selection.conditions.append(.marked(.unread)) }
        return try await host.prepare(request, fetches: false).selection
    }

    /// A place that has since been removed, or that another version wrote, is simply not gone back to.
    private func rememberedPlace() async throws -> Place? {
        let library = try host.library
        guard host.settings.isOn(.rememberFeed), let text = try await library.note(Self.lastPlace),
            let place = try? Place(json: text.utf8)
        else { return nil }
        let exists =
            switch place {
            case .feed(let key): try await library.feed(key: key)?.isSubscribed == true
            case .view(let name): try await library.view(named: name) != nil
            case .tag(let name): try await !library.feeds(taggedWith: name).isEmpty
            default: true
            }
        return exists ? place : nil
    }
}
