import AggKit
import FoundationEssentials
import OldLibrary
import Support
import Synchronization

/// What the user asked to see.
package struct TimelineRequest: Sendable {
    /// Feeds and views. With none, the selection's own scope stands.
    package var names: [String] = []
    package var tags: [String] = []
    package var selection: Selection
    /// Whether a list that comes up short should fetch further pages.
    package var fetchesMorePages = false

    package init(_ selection: Selection) { self.selection = selection }
}

extension Aggregator {
    /// How long the timeline waits for feeds of which it already has a copy.
    private static let patience = Duration.seconds(2)
    private static let pageLimit = 40

    /// Fetches what is due for a list, and returns the selection that then shows it.
    package func prepare(_ request: TimelineRequest, fetches: Bool = true, progress: Progress? = nil) async throws
        -> (selection: Selection, report: RefreshReport)
    {
        let library = try library
        for condition in request.selection.conditions { try await library.validate(condition) }
        let tagged = request.tags.isEmpty ? [] : try await subscriptions(tagged: request.tags)
        let fetches = fetches && !isOffline && request.selection.scope != .saved
        if fetches { try await applyRefreshInterval() }
        var named: [Feed] = []
        var views: [String] = []
        for name in request.names {
            if try await library.view(named: name) != nil {
                views.append(name)
            } else {
                named.append(try await feed(name))
            }
        }
        if !fetches, let missing = named.first(where: { $0.id == 0 }) {
            throw AggError(.notFound, "Nothing is stored for \(missing.key).", remedy: "`agg list FEED` fetches it.")
        }
        var report = RefreshReport()
        if fetches {
            let others = named.isEmpty || !views.isEmpty ? try await library.dueFeeds() : []
            let inScope = others.filter { feed in request.tags.isEmpty || tagged.contains { $0.id == feed.id } }
            report = try await fetchForListing(named: named, others: inScope, progress: progress)
        }
        let keys = named.map { report.storedKeys[$0.key] ?? $0.key }
        let selection = Self.narrowing(request, toFeeds: keys, views: views, tagged: tagged.map(\.key))
        if fetches, request.fetchesMorePages, selection.conditions.isEmpty, report.failures.isEmpty {
            report.add(try await fetchMorePages(for: selection))
        }
        return (selection, report)
    }

    /// Fetches the next page of each feed in the selection that has one, until its rows can be filled.
    package func fetchMorePages(for selection: Selection) async throws -> RefreshReport {
        var report = RefreshReport()
        guard let limit = selection.limit, !isOffline else { return report }
        let library = try library
        for _ in 0..<Self.pageLimit where report.failures.isEmpty {
            guard try await library.count(selection) < limit else { break }
            let feeds = try await library.feeds(in: selection.scope).filter {
                $0.cursor != nil && $0.obstacle(at: .now) == nil
            }
            guard !feeds.isEmpty else { break }
            let attempts = try await feeds.concurrentMap(width: 16) { try await self.attempt($0, continuing: true) }
            report.newItems += try await library.store(attempts.filter { $0.failure == nil }.map(\.fetch)).reduce(0, +)
            for attempt in attempts { report.add(attempt) }
        }
        return report
    }

    private static func narrowing(_ request: TimelineRequest, toFeeds keys: [String], views: [String], tagged: [String])
        -> Selection
    {
        var selection = request.selection
        let narrowsScope = views.isEmpty && selection.scope != .saved
        if narrowsScope, !keys.isEmpty || !tagged.isEmpty {
            if selection.scope == .everything { selection.order = selection.order ?? .new }
            selection.scope = .feeds(keys.isEmpty ? tagged : keys.filter { tagged.isEmpty || tagged.contains($0) })
            return selection
        }
        if !views.isEmpty, selection.scope == .subscriptions { selection.scope = .everything }
        if !request.names.isEmpty { selection.conditions.append(.any((keys + views).map(Query.feed))) }
        if !request.tags.isEmpty { selection.conditions.append(.any(request.tags.map(Query.tag))) }
        return selection
    }

    /// Waits for feeds that were named or have never been fetched, and for the rest only while patience lasts.
    private func fetchForListing(named: [Feed], others: [Feed], progress: Progress?) async throws -> RefreshReport {
        let now = Date.now
        let wanted = named.filter { $0.isDue(at: now) || $0.error != nil }
        let others = others.filter { feed in !named.contains { $0.id == feed.id } }
        guard !wanted.isEmpty || !others.isEmpty else { return RefreshReport() }
        let deadline = ContinuousClock.now + Self.patience
        let hasRows = try await library.count(Selection(.subscriptions, limit: 1)) > 0
        let awaited = wanted + others.filter { !hasRows || $0.status == .new }
        let optional = others.filter { hasRows && $0.status != .new }
        let counter = SharedProgress(total: awaited.count + optional.count, report: progress)
        let background = Task { try await fetchAll(optional, progress: counter.advance) }
        defer { background.cancel() }
        var report = try await fetchAll(awaited, progress: counter.advance)
        let timer = Task {
            try await Task.sleep(until: deadline)
            background.cancel()
        }
        defer { timer.cancel() }
        report.add(try await background.value)
        try await recordUnreachable(in: report, evenIfOffline: false)
        report.notices += await syncIfConfigured()
        try await tidy()
        return report
    }
}

/// Adds up the progress of refreshes that run side by side.
private final class SharedProgress: Sendable {
    private let done = Atomic(0)
    private let total: Int
    private let report: Progress?

    init(total: Int, report: Progress?) { (self.total, self.report) = (total, report) }

    @Sendable func advance(_ ownDone: Int, _: Int) {
        report?(done.add(ownDone == 0 ? 0 : 1, ordering: .relaxed).newValue, total)
    }
}
