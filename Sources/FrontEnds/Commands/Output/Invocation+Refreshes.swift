import Actions
import AggKit
import Host
import Model
import Rendering

extension Invocation {
    /// Names each feed that failed, with its cause, and returns the status that the failures amount to.
    ///
    /// - Parameter hasOtherResults: Whether the command achieved anything besides.
    func conclude(_ report: RefreshReport, hasOtherResults: Bool) -> ExitStatus {
        for notice in report.notices { console.hint(notice) }
        for problem in report.problems { console.warn(problem) }
        if report.isUnfinished { hintStale(report) }
        for failure in report.heldBack { console.warn(failure.error, after: failure.feed.title + ":") }
        if report.isOffline, report.failures.count > 1 {
            console.warn("None of \(report.failures.count) feeds could be reached. Check your network connection.")
        } else {
            self.report(report.failures)
        }

        guard let first = report.failures(hasOtherResults: hasOtherResults).first else { return .done }
        // An expired connection stops a whole account until the user connects again, so it is no partial failure.
        let hasExpired = report.failures.contains { $0.feed.key.isOnlyOnServer && $0.error.kind == .loginRequired }
        // Nor is it one if every feed needs a login: the stored items would pass for a fresh timeline.
        let needsLogin = report.succeeded == 0 && report.failures.allSatisfy { $0.error.kind == .loginRequired }
        if hasExpired || needsLogin { return .loginRequired }
        return hasOtherResults || report.succeeded > 0 ? .partial : ExitStatus(first.error)
    }

    /// Prints the warnings that background refreshes have stored.
    func warnOfBackgroundRefreshes() async throws {
        for warning in try await host.pendingWarnings.take() { console.warn(warning) }
    }

    /// Leaves what could not be waited for to another process. The command goes on even if none can start.
    func handOverFetching(after report: RefreshReport) async throws {
        guard report.isUnfinished || report.hasAbandonedInboxCheck else { return }
        do {
            try await host.refreshWorker.start(agg: RuleWorker.thisProgram)
        } catch let error as AggError {
            console.warn(error, after: "Slow feeds are left for `agg refresh`.")
        }
    }

    private func hintStale(_ report: RefreshReport) {
        let slow = (report.hasAbandonedSync ? ["a connected server"] : []) + report.abandoned.map(\.title)
        let named = slow.prefix(3)
        let more = slow.count > named.count ? " and \(slow.count - named.count) more" : ""
        let list = named.joined(separator: ", ") + more
        console.hint("Stale, because slow to answer: \(list). Fetching goes on in the background.")
    }

    /// Prints each failure, but each distinct remedy only once.
    private func report(_ failures: [RefreshReport.Failure]) {
        var remedies: Set<String?> = []
        for failure in failures {
            var error = failure.error.advised()
            if !remedies.insert(error.remedy).inserted { error.remedy = nil }
            console.report(error, about: failure.feed.titleWithKey)
        }
    }
}

extension RefreshReport {
    /// The failures to report. Feeds that were held back count only if the command achieved nothing else.
    func failures(hasOtherResults: Bool) -> [Failure] { hasOtherResults ? failures : failures + heldBack }
}
