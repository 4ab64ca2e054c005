import AggKit
import Library
import Model
import Support

/// Decides which feeds to fetch, and syncs, fires rules and tidies up around the fetching.
package struct Refresher: Sendable {
    /// A list, after what was due for it has been fetched.
    package struct FreshList: Sendable {
        package let selection: Selection
        package let report: RefreshReport
    }

    /// For how many seconds a list waits for feeds of which it has a copy already.
    private static let timeout: Double = 2
    private static let pageLimit = 40

    let library: Library
    let timeline: Timeline
    let fetcher: FeedFetcher
    let sync: Sync
    let maintenance: Maintenance
    let rules: RuleMatcher
    let watches: Watches
    let inboxChecks: InboxChecks
    let servers: ServerSync
    let gaps: GapFiller
    let settings: SettingsStore
    let clock: any WallClock
    let isOffline: Bool

    // MARK: Refreshing

    /// Refreshes the named feeds and views, or else the subscriptions, narrowed to those with `tags`.
    ///
    /// - Parameter isForced: Whether feeds that are not yet due are fetched too.
    package func refresh(
        names: [String] = [], tags: [String] = [], isForced: Bool, timeout: Double? = nil, progress: Progress? = nil
    ) async throws -> RefreshReport {
        try await refresh(isForced: isForced, occasion: .demand, timeout: timeout, progress: progress) {
            let resolved = try await timeline.resolve(
                TimelineRequest(Selection(.subscriptions), names: names, tags: tags))
            var wanted = try await wanted(for: resolved, isForced: isForced)
            wanted.behind = try await feedsWithGaps(in: resolved).subtracting(wanted.all.map(\.feed.key))
            return wanted
        }
    }

    /// Refreshes what is due or, if forced, all that a place shows.
    package func refresh(_ place: Place, isForced: Bool, progress: Progress? = nil) async throws -> RefreshReport {
        guard isForced, let scope = try await timeline.selection(for: place)?.scope, case .feeds = scope else {
            return try await refresh(
                isForced: isForced, occasion: isForced ? .demand : .tick, timeout: nil, progress: progress
            ) {
                try await wanted(for: timeline.resolve(TimelineRequest(Selection(.subscriptions))), isForced: isForced)
            }
        }
        return try await refresh(isForced: true, occasion: .demand, timeout: nil, progress: progress) {
            let feeds = try await library.read { try $0.feeds.feeds(in: scope) }
            return Wanted(named: feeds.filter { $0.isSubscribed || $0.key.pseudoFeed == nil }.map { FetchRequest($0) })
        }
    }

    /// - Parameter choose: Runs after the sync, which may bring feeds.
    private func refresh(
        isForced: Bool, occasion: ServerSync.Occasion, timeout: Double?, progress: Progress?,
        choose: () async throws -> Wanted
    ) async throws -> RefreshReport {
        var report = RefreshReport(problems: await sync.runIfConfigured())
        guard !isOffline else { return report }
        let wanted = try await choose()
        let requests = wanted.all
        report.isOnlyOfNamedFeeds = !wanted.coversSubscriptions
        let checks = wanted.coversSubscriptions ? await inboxChecks.start(isForced: isForced) : []
        defer { for check in checks { check.cancel() } }
        let counter = ProgressCounter(total: requests.count, report: progress)
        report.add(try await fetcher.fetchAll(requests, timeout: timeout, onAnswer: counter.advance))
        report.add(try await fillGaps(after: report, orOf: wanted.behind, timeout: timeout))
        if wanted.concernsServers { report.add(try await syncServers(on: occasion, progress: progress)) }
        try await fetcher.recordUnreachable(in: report)
        if wanted.coversSubscriptions, !report.isOffline {
            try await watches.check(isForced: isForced, reportingTo: &report)
        }
        await inboxChecks.finish(checks, reportingTo: &report)
        try await rules.fire()
        try await maintenance.afterRefresh()
        return report
    }

    /// Catches up on the feeds that have just been fetched, and on `others`.
    private func fillGaps(after report: RefreshReport, orOf others: Set<FeedKey> = [], timeout: Double? = nil)
        async throws -> RefreshReport
    {
        guard report.succeeded > 0 || !others.isEmpty else { return RefreshReport() }
        return try await gaps.fill(timeout: timeout) { report.hasFetched($0.key) || others.contains($0.key) }
    }

    /// Syncs the connected servers, and then passes any choices that they brought on to the sync folder.
    private func syncServers(on occasion: ServerSync.Occasion, progress: Progress?) async throws -> RefreshReport {
        guard try await !servers.due(on: occasion).isEmpty else { return RefreshReport() }
        let before = try await library.read { try $0.choices.lastChange() }
        var report = try await servers.syncAll(on: occasion, progress: progress)
        guard !Task.isCancelled else { return report }
        let after = try await library.read { try $0.choices.lastChange() }
        if after != before { report.problems += await sync.runIfConfigured() }
        return report
    }

    // MARK: Fetching for a list

    /// Fetches what is due for a list, without keeping it waiting for long.
    package func freshen(_ request: TimelineRequest, progress: Progress? = nil) async throws -> FreshList {
        guard !isOffline, request.selection.scope != .saved else {
            return FreshList(selection: try await timeline.selection(for: request), report: RefreshReport())
        }
        let resolved = try await timeline.resolve(request)
        let wanted = try await wanted(for: resolved, isForced: false)
        var report = try await fetchUnlessLocked(wanted, progress: progress)
        let selection = resolved.selection(storedKeys: report.outcomes.mapValues(\.key))
        let wentWell = report.failures.isEmpty && report.problems.isEmpty
        if request.fetchesMorePages, selection.conditions.isEmpty, wentWell {
            report.add(try await fetchPages(toFill: selection))
        }
        return FreshList(selection: selection, report: report)
    }

    /// Fetches further pages of a place's feeds, until it has one more row or they have none.
    package func fetchMore(for place: Place) async throws -> RefreshReport {
        guard var selection = try await timeline.selection(for: place) else { return RefreshReport() }
        selection.limit = try await timeline.count(selection) + 1
        return try await fetchPages(toFill: selection)
    }

    private func fetchPages(toFill selection: Selection) async throws -> RefreshReport {
        var report = RefreshReport()
        guard let limit = selection.limit, !isOffline else { return report }
        for _ in 0..<Self.pageLimit where report.failures.isEmpty {
            guard try await timeline.count(selection) < limit else { break }
            let feeds = try await library.read { snapshot in
                try snapshot.feeds.feeds(in: selection.scope).filter { feed in
                    let hasPages = feed.state.cursor != nil && feed.server == nil
                    let isWanted = !feed.hasArchivePages || selection.scope == .feeds([feed.key])
                    return hasPages && isWanted && feed.obstacle(at: snapshot.now) == nil
                }
            }
            guard !feeds.isEmpty else { break }
            report.add(try await fetcher.fetchAll(feeds.map { FetchRequest($0, at: .older) }))
        }
        return report
    }

    /// Fetches for a list, but gives up on a locked library if the list has stored items to show.
    private func fetchUnlessLocked(_ wanted: Wanted, progress: Progress?) async throws -> RefreshReport {
        let isServerDue = try await wanted.concernsServers ? !servers.due(on: .listing).isEmpty : false
        guard !wanted.all.isEmpty || isServerDue else { return RefreshReport() }
        let hasRows = try await timeline.count(Selection(.subscriptions, limit: 1)) > 0
        let hasCopy = wanted.named.isEmpty ? hasRows : wanted.named.allSatisfy { $0.feed.state.fetchedAt != nil }
        guard hasCopy else { return try await fetchInTime(wanted, hasRows: hasRows, progress: progress) }
        let report = try await Library.unlessLocked {
            try await fetchInTime(wanted, hasRows: hasRows, progress: progress)
        }
        return report ?? RefreshReport(problems: [.lockedOut("Showing what is stored.")])
    }

    /// Fetches for a list. It waits for named and never-fetched feeds, and for the rest only until the timeout.
    private func fetchInTime(_ wanted: Wanted, hasRows: Bool, progress: Progress?) async throws -> RefreshReport {
        let optional = wanted.others.filter { hasRows && $0.feed.state.status != .new }
        let awaited = wanted.fetchedByName + wanted.others.filter { !hasRows || $0.feed.state.status == .new }
        let counter = ProgressCounter(total: wanted.all.count, report: progress)

        let background = Task { try await fetchWithGaps(optional, counter: counter) }
        let syncing = Task { try await syncServersForList(wanted) }
        let deadline = Task { try await clock.sleep(seconds: Self.timeout) }
        defer {
            background.cancel()
            syncing.cancel()
            deadline.cancel()
        }
        var report = try await fetchWithGaps(awaited, counter: counter)
        Task {
            _ = await deadline.result
            background.cancel()
            syncing.cancel()
        }
        report.add(try await background.value)
        report.add(try await syncing.value)

        // Without a network a list stays quick, and leaves the feeds' health alone.
        if !report.isOffline { try await fetcher.recordUnreachable(in: report) }
        report.problems += await sync.runIfConfigured()
        try await rules.fire()
        try await maintenance.afterRefresh()
        return report
    }

    private func fetchWithGaps(_ requests: [FetchRequest], counter: ProgressCounter) async throws -> RefreshReport {
        var report = try await fetcher.fetchAll(requests, onAnswer: counter.advance)
        report.add(try await fillGaps(after: report))
        return report
    }

    private func syncServersForList(_ wanted: Wanted) async throws -> RefreshReport {
        guard wanted.concernsServers else { return RefreshReport() }
        var report = try await servers.syncAll(on: .listing)
        report.hasAbandonedSync = Task.isCancelled
        return report
    }

    // MARK: Choosing feeds

    private struct Wanted: Sendable {
        var named: [FetchRequest] = []
        /// Subscriptions that were not named.
        var others: [FetchRequest] = []
        /// Feeds with gaps that are to be filled although their first pages are not due.
        var behind: Set<FeedKey> = []
        var coversSubscriptions = false

        var fetchedByName: [FetchRequest] { named.filter { $0.feed.server == nil } }
        var all: [FetchRequest] { fetchedByName + others }
        var concernsServers: Bool { coversSubscriptions || named.contains { $0.feed.server != nil } }
    }

    private func feedsWithGaps(in list: ResolvedRequest) async throws -> Set<FeedKey> {
        let named = Set(list.feeds.map(\.feed.key))
        let keys = try await library.read { try $0.feeds.withGaps().map(\.key) }
        return Set(keys.filter { named.contains($0) || (list.coversSubscriptions && list.passesTags($0)) })
    }

    private func wanted(for list: ResolvedRequest, isForced: Bool) async throws -> Wanted {
        let interval = settings[.refreshInterval] ?? FetchState.never
        return try await library.read { snapshot in
            var wanted = Wanted(coversSubscriptions: list.coversSubscriptions)
            // Naming a feed is how the user tries a failing one again, or gives it a new password.
            wanted.named = try list.feeds.filter { request in
                let isRetry = request.feed.state.error != nil || request.newSecrets != nil
                return try isForced || isRetry || snapshot.feeds.isDue(request.feed.key, interval: interval)
            }
            guard list.coversSubscriptions else { return wanted }
            let candidates =
                isForced
                ? try snapshot.feeds.subscriptions().filter { $0.isEnabled && !$0.state.isGone && $0.server == nil }
                : try snapshot.feeds.due(interval: interval)
            let namedKeys = Set(list.feeds.map(\.feed.key))
            let others = candidates.filter { list.passesTags($0.key) && !namedKeys.contains($0.key) }
            wanted.others = others.map { FetchRequest($0) }
            return wanted
        }
    }
}
