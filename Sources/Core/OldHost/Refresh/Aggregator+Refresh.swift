import AggKit
import FoundationEssentials
import OldLibrary

extension Aggregator {
    private enum Step: Sendable {
        case fetched(Attempt)
        case abandoned(Feed)
        case stored(feeds: Int, newItems: Int)
    }

    /// Refreshes the named feeds, or else the subscriptions with `tags`, syncing first and pruning afterwards.
    ///
    /// - Parameter isForced: Whether feeds that are not yet due are fetched too.
    package func refresh(
        _ named: [Feed] = [], tags: [String] = [], isForced: Bool, timeout: Double? = nil, progress: Progress? = nil
    )
        async throws -> RefreshReport
    {
        var report = RefreshReport()
        report.notices = await syncIfConfigured()
        guard !isOffline else { return report }
        try await applyRefreshInterval()
        let now = Date.now
        let candidates =
            named.isEmpty ? try await subscriptions(tagged: tags).filter { $0.isEnabled && !$0.isGone } : named
        let feeds = candidates.filter { isForced || $0.isDue(at: now) || (!named.isEmpty && $0.error != nil) }
        report.add(try await fetchAll(feeds, timeout: timeout, progress: progress))
        try await recordUnreachable(in: report, evenIfOffline: true)
        try await tidy()
        return report
    }

    /// Fetches on every core while one writer stores what has gathered, a batch to a transaction.
    ///
    /// If cancelled, it stores what has arrived and reports the rest as abandoned. Feeds that could not be
    /// reached are left for ``recordUnreachable(in:evenIfOffline:)``.
    func fetchAll(_ feeds: [Feed], timeout: Double? = nil, progress: Progress? = nil) async throws -> RefreshReport {
        var report = RefreshReport()
        let now = Date.now
        report.heldBack = feeds.compactMap { feed in feed.obstacle(at: now).map { .init(feed: feed, error: $0) } }
        var waiting = Self.spreadOverHosts(feeds.filter { $0.obstacle(at: now) == nil })[...]
        let (library, total) = (try library, waiting.count)
        guard total > 0 else { return report }
        progress?(0, total)
        try await withThrowingTaskGroup(of: Step.self) { group in
            var unstored: [Fetch] = []
            var window = Window(for: waiting)
            var (inHand, answered, isWriting) = (0, 0, false)
            while true {
                while inHand < window.width, let feed = waiting.popFirst() {
                    inHand += 1
                    group.addTask {
                        (try? await self.attempt(feed, timeout: timeout)).map(Step.fetched) ?? .abandoned(feed)
                    }
                }
                if !isWriting, !unstored.isEmpty {
                    isWriting = true
                    let batch = Array(unstored.prefix(window.batchSize))
                    unstored.removeFirst(batch.count)
                    group.addTask {
                        .stored(feeds: batch.count, newItems: try await library.store(batch).reduce(0, +))
                    }
                }
                switch try await group.next() {
                case nil: return
                case .abandoned(let feed):
                    report.abandoned.append(feed)
                    inHand -= 1
                case .fetched(let attempt):
                    report.add(attempt)
                    window.note(attempt.fetch)
                    answered += 1
                    progress?(answered, total)
                    if attempt.isWorthStoring { unstored.append(attempt.fetch) } else { inHand -= 1 }
                case .stored(let feeds, let newItems):
                    report.newItems += newItems
                    inHand -= feeds
                    isWriting = false
                }
            }
        }
        return report
    }

    /// Counts not being reached against feeds, unless the whole network was down: then they stay due, so that they
    /// are fetched as soon as it is back.
    func recordUnreachable(in report: RefreshReport, evenIfOffline: Bool) async throws {
        guard evenIfOffline || !report.isOffline else { return }
        let fetches = report.failures.filter { $0.error.kind == .unreachable && $0.feed.id != 0 }.map { failure in
            var feed = failure.feed
            if report.isOffline { (feed.failures, feed.dueAt) = (feed.failures - 1, nil) }
            return Fetch(feed: feed)
        }
        if !fetches.isEmpty { try await library.store(fetches) }
    }

    /// Prunes, at most hourly, and indexes a backlog that is too small to notice.
    func tidy() async throws {
        let (library, now) = (try library, Date.now)
        let retention = settings.seconds(.retention)
        let stamp = "\(settings[.retention]) \(now.unixTime / Int(min(max(retention ?? 3600, 1), 3600)))"
        if try await library.note("pruned") != stamp {
            if let retention { try await library.prune(lastSeenBefore: now - retention) }
            try ResponseCache(folder: home.responses).trim()
            try await library.setNote("pruned", to: stamp)
        }
        if try await library.indexBacklog() <= 300 { try await library.updateIndex() }
    }

    /// Takes one feed from each host in turn, so that one host's queue cannot fill the window.
    private static func spreadOverHosts(_ feeds: [Feed]) -> [Feed] {
        var counts: [String: Int] = [:]
        let turns = feeds.map { feed in
            let host = WebAddress(feed.address)?.host ?? feed.address.cut(at: ":")?.before ?? ""
            counts[host, default: 0] += 1
            return counts[host, default: 0]
        }
        return feeds.indices.sorted { (turns[$0], $0) < (turns[$1], $1) }.map { feeds[$0] }
    }
}

extension Attempt {
    /// A mistyped feed should leave no trace in the library.
    fileprivate var isWorthStoring: Bool { failure == nil || (fetch.feed.id != 0 && failure?.kind != .unreachable) }
}
