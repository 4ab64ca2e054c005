import AggKit
import AppAPI
import Host
import Model
import Platform
import Support
import Web

/// Fetches whatever is due, once a minute and whenever it is asked to.
struct BackgroundRefresh {
    private static let pause: Double = 60
    /// The seconds to wait for the rules' worker. What fails later is logged after the next refresh.
    private static let ruleTimeout: Double = 2

    let host: Aggregator
    let api: AppAPI
    let requests: Notifier

    /// Ends only when it is cancelled.
    func run() async throws {
        var told: Set<AggError> = []
        var lastPrepared: Ref?
        while true {
            // Listening starts first, so that a request made during this refresh leads to another.
            let asked = requests.notifications()
            let problems = await refresh(lastPrepared: &lastPrepared)
            for problem in problems where !told.contains(problem) { Log.report(problem) }
            told = Set(problems)
            // A refresh needs far more memory than serving does.
            Memory.giveBackUnused()
            _ = await host.clock.next(of: asked, within: Self.pause)
            try Task.checkCancellation()
        }
    }

    /// - Returns: What went wrong, other than with single feeds, whose health the pages show.
    private func refresh(lastPrepared: inout Ref?) async -> [AggError] {
        do {
            let report = try await host.refresher.refresh(.timeline, isForced: false)
            for notice in report.notices { Log.say(notice) }
            try await host.pendingWarnings.keep(from: report)
            try await host.ruleActions.handOver(timeout: Self.ruleTimeout)
            lastPrepared = try await api.prepare(after: lastPrepared)
            // The failures stay stored, so that a reader tells of them too.
            let ruleErrors = try await host.rules.all().filter(\.isEnabled).compactMap(\.error)
            let faults =
                try await host.filters.problems() + ruleErrors.map { AggError(.failed, $0, reason: .failingRule) }
            return report.problems + faults + report.failures.filter(\.feed.key.isOnlyOnServer).map(\.error)
        } catch {
            return [AggError(error)]
        }
    }
}
