import AggKit
import Host
import Model
import Support

/// Refreshes feeds for a reader, starts what rules have left to do, and words what came of both.
package struct Refreshes: Sendable {
    /// More would not fit a reader's message, so the other stored warnings wait for the next refresh.
    private static let mostStoredWarnings = 3
    /// For how many seconds a rule's failure is waited for. A later one is told after the next refresh.
    private static let ruleTimeout: Double = 2

    private let host: Aggregator

    package init(host: Aggregator) { self.host = host }

    /// Fetches what is due or, if the user asked, all that the list shows.
    ///
    /// - Parameter onFetched: Is called once the items are stored, before the rules are waited for.
    package func refresh(
        _ place: Place, isAskedFor: Bool, progress: Progress? = nil, onFetched: () -> Void = {}
    ) async throws -> Outcome {
        let report = try await host.refresher.refresh(place, isForced: isAskedFor, progress: progress)
        try await host.pendingWarnings.keep(from: report)
        onFetched()
        try await host.ruleActions.handOver(timeout: Self.ruleTimeout)
        // What is taken below is told only once, so it must not go to a caller that has stopped listening.
        try Task.checkCancellation()

        var notices = Self.notices(of: report, isAskedFor: isAskedFor)
        let told = notices.map { $0.text { _ in nil } }
        let stored = try await host.pendingWarnings.take(atMost: Self.mostStoredWarnings)
        notices += stored.filter { !told.contains($0) }.map { Notice(warning: $0) }
        notices += try await ruleFailure()
        if isAskedFor { notices += try await QueryChanges(host: host).faults().prefix(1) }
        let message = isAskedFor && !report.isOffline ? report.summary(isOffline: host.isOffline) : nil
        return Outcome(message, extent: .rows, notices: notices)
    }

    /// The first of each kind of trouble. In the background only a feed's first failure is news.
    private static func notices(of report: RefreshReport, isAskedFor: Bool) -> [Notice] {
        guard !report.isOffline else { return [Notice(warning: report.offlineWarning)] }
        let failures = isAskedFor ? report.failures + report.heldBack : report.failures.filter(\.isNews)
        var notices: [Notice] = []
        if let first = failures.first {
            var error = first.error
            error.problem = "\(first.feed.title): \(error.problem)"
            if failures.count > 1 { error.problem += " \((failures.count - 1).counting("other feed")) failed too." }
            // Only a login has a way out that a reader can offer.
            notices.append(error.kind == .loginRequired ? Notice(warning: error) : Notice(warning: error.problem))
        }
        notices += report.problems.prefix(1).map { Notice(warning: $0) }
        return notices + report.backlogNotices.prefix(1).map { Notice($0) }
    }

    private func ruleFailure() async throws -> [Notice] {
        let failures = try await host.ruleActions.takeFailures()
        guard var first = failures.first else { return [] }
        if failures.count > 1 { first.problem += " There were other failures too." }
        return [Notice(warning: first)]
    }
}

extension RefreshReport {
    /// How the refresh went, and whether anyone has replied.
    ///
    /// - Parameter isOffline: Whether the user has told agg to make no request.
    package func summary(isOffline: Bool) -> String {
        if isOffline { return "Offline, so nothing was fetched." }
        guard newReplies > 0 else { return summaryOfFeeds }
        let replies = newReplies == 1 ? "1 new reply is" : "\(newReplies) new replies are"
        return "\(summaryOfFeeds) \(replies) in the inbox."
    }

    private var summaryOfFeeds: String {
        guard !isIdle else { return "No feed is due." }
        if newItems == 0, failures.isEmpty, heldBack.isEmpty {
            return "Fetched \(succeeded.counting("feed")): no new items. Up to date."
        }
        let failed = failures.isEmpty ? "" : "; \(failures.count) failed"
        return "Fetched \(succeeded.counting("feed")): \(newItems.counting("new item"))\(failed)."
    }

    /// Whether no feed was asked for anything.
    package var isIdle: Bool { succeeded == 0 && failures.isEmpty && heldBack.isEmpty }

    /// What to say when nothing at all could be reached.
    package var offlineWarning: String {
        let problem = failures.count == 1 ? failures[0].error.problem : "The network cannot be reached."
        return problem + " Showing what is stored."
    }
}
