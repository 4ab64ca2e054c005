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
        if !report.abandoned.isEmpty { hintStale(report.abandoned) }
        for failure in report.heldBack { console.warn(failure.error, after: failure.feed.title + ":") }
        if report.isOffline, report.failures.count > 1 {
            console.warn("None of \(report.failures.count) feeds could be reached. Check your network connection.")
        } else {
            self.report(report.failures)
        }

        // A feed that is held back is a failure only if it was all that was asked for.
        let failures = hasOtherResults ? report.failures : report.failures + report.heldBack
        guard let first = failures.first else { return .done }
        return hasOtherResults || report.succeeded > 0 ? .partial : ExitStatus(first.error)
    }

    private func hintStale(_ feeds: [Feed]) {
        let named = feeds.prefix(3).map(\.title)
        let more = feeds.count > named.count ? " and \(feeds.count - named.count) more" : ""
        console.hint(
            "Stale, because slow to answer: \(named.joined(separator: ", "))\(more). `agg refresh` waits for them.")
    }

    /// Each remedy is given once.
    private func report(_ failures: [RefreshReport.Failure]) {
        var remedies: Set<String?> = []
        for failure in failures {
            var error = failure.error.advised()
            if !remedies.insert(error.remedy).inserted { error.remedy = nil }
            console.report(error, about: failure.feed.titleWithKey)
        }
    }
}

extension Feed {
    var titleWithKey: String { label.hasTitle ? "\(title) (\(key))" : title }
}
