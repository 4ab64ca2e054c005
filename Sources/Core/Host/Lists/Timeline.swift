import AggKit
import Library
import Model
import Support

/// Lists and searches what is stored. It fetches nothing, and never waits for a write.
package struct Timeline: Sendable {
    /// The smallest backlog of unindexed items that is worth a progress bar.
    private static let noticeableBacklog = 2000

    let library: Library
    let indexer: Indexer
    let resolver: FeedResolver

    /// Whether nothing has ever been stored in this home.
    package var isFirstRun: Bool { !library.exists }

    /// The selection that shows what the request names, all of which must be stored.
    package func selection(for request: TimelineRequest) async throws -> Selection {
        let resolved = try await resolve(request)
        if let missing = resolved.feeds.first(where: { !$0.feed.isStored }) {
            throw AggError(.notFound, "Nothing is stored for \(missing.feed.maskedKey).", reason: .neverFetched)
        }
        return resolved.selection()
    }

    /// The selection that shows a place, or `nil` if its rows do not come from the library.
    package func selection(for place: Place, unreadOnly: Bool = false) async throws -> Selection? {
        var request = TimelineRequest(Selection(.subscriptions))
        switch place {
        case .searched: return nil
        case .timeline: break
        case .saved: request.selection = Selection(.saved)
        case .history: request.selection = Selection(.history)
        case .watched: request.selection = Watches.selection
        case .inbox: request.selection = Selection(.feeds(try await library.read { try $0.feeds.pseudoFeeds(.inbox) }))
        case .feed(let key): request.selection = Selection(.feeds([key]))
        case .view(let name): request.names = [name]
        case .tag(let name): request.tags = [name]
        case .found(let text):
            request.selection = Selection(.everything)
            request.selection.search(for: try Query(text).reachingIntoComments)
        }
        if unreadOnly { request.selection.conditions.append(.marked(.unread)) }
        return try await selection(for: request)
    }

    /// - Parameter indexing: Is told of the progress if many items must first be indexed.
    package func page(of selection: Selection, indexing: Progress? = nil) async throws -> ItemPage {
        try await answer(selection, indexing: indexing) { try $0.timeline.page(selection) }
    }

    package func count(_ selection: Selection, indexing: Progress? = nil) async throws -> Int {
        try await answer(selection, indexing: indexing) { try $0.timeline.count(selection) }
    }

    /// How many of a selection's stories its mutes hide.
    package func mutedCount(in selection: Selection) async throws -> Int {
        let hasMutes = try await library.read { try !$0.filters.mutes().isEmpty }
        guard hasMutes, selection.appliesMutes else { return 0 }
        var whole = selection.unlimited
        whole.offset = 0
        let shown = try await count(whole)
        whole.appliesMutes = false
        return try await count(whole) - shown
    }

    /// Those of the items that are stored, as they are now.
    package func items(_ keys: Set<ItemKey>) async throws -> [ItemKey: StoredItem] {
        try await library.read { try $0.items.items(keys) }
    }

    package func items(at refs: [Ref]) async throws -> [StoredItem] {
        try await library.read { try $0.items.items(at: refs) }
    }

    /// What a refresh brought, in the order in which it was stored.
    package func newItems(in report: RefreshReport) async throws -> [StoredItem] {
        try await items(at: report.newRefs.sorted { $0.id < $1.id })
    }

    /// Where each item's text matches the query.
    package func excerpts(of query: Query, in items: [StoredItem]) async throws -> [ItemKey: Excerpt] {
        try await library.read { try $0.timeline.excerpts(of: query, in: items) }
    }

    /// The first words of each item's text, for the items that have any to show.
    package func openingWords(of items: [StoredItem]) async throws -> [ItemKey: String] {
        try await library.read { try $0.timeline.openingWords(of: items) }
    }

    func unreadCounts(includesDropped: Bool) async throws -> UnreadCounts {
        try await answer(Selection(.subscriptions), indexing: nil) { snapshot in
            try UnreadCounts(in: snapshot, includesDropped: includesDropped)
        }
    }

    func keys(of selection: Selection) async throws -> [ItemKey] {
        try await answer(selection, indexing: nil) { try $0.timeline.keys(selection) }
    }

    /// The key of every stored item that matches, muted or not, including each matching copy of a story.
    func keys(matching query: Query) async throws -> [ItemKey] {
        var selection = Selection(.everything)
        selection.search(for: query)
        return try await answer(selection, indexing: nil) { snapshot in
            try snapshot.filters.check(query)
            return try snapshot.timeline.keys(matching: query)
        }
    }

    func resolve(_ request: TimelineRequest) async throws -> ResolvedRequest {
        var tagged: [FeedKey] = []
        if !request.selection.conditions.isEmpty || !request.tags.isEmpty {
            tagged = try await library.read { snapshot in
                try snapshot.filters.check(.all(request.selection.conditions))
                return request.tags.isEmpty ? [] : try snapshot.subscriptions(taggedWithAny: request.tags).map(\.key)
            }
        }
        var views: [String] = []
        var feeds: [FetchRequest] = []
        for name in request.names {
            switch try await resolver.list(named: name) {
            case .view: views.append(name)
            case .feed(let feed): feeds.append(feed)
            }
        }
        return ResolvedRequest(request: request, views: views, feeds: feeds, tagged: tagged)
    }

    func answer<Value: Sendable>(
        _ selection: Selection, indexing: Progress?, with work: @escaping @Sendable (Snapshot) throws -> Value
    ) async throws -> Value {
        let answer = try await library.read { try $0.timeline.awaitsIndex(selection) ? nil : work($0) }
        if let answer { return answer }
        try await updateIndexIfPossible(progress: indexing)
        return try await library.read(work)
    }

    private func updateIndexIfPossible(progress: Progress?) async throws {
        var noticeable: Progress?
        if let progress {
            noticeable = { done, total in if total > Self.noticeableBacklog { progress(done, total) } }
        }
        do {
            try await indexer.updateUnlessLocked(progress: noticeable)
        } catch let error as AggError where error.reason != .libraryDamaged {
            // The library is read-only or full. The search indexes the rest in memory, and is still exact.
        }
    }
}
