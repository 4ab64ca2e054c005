import FoundationEssentials
import Model

/// How the checks for replies on one source have gone, which decides when the next is due.
package struct InboxCheck: Sendable, Codable {
    /// Seconds between two checks. Each failure in a row doubles it, up to the longest.
    private static let usualInterval: Double = 600
    private static let longestInterval: Double = 4 * 3600
    /// The seconds that even a forced refresh leaves between two checks.
    private static let shortestInterval: Double = 60

    var startedAt: Date?
    /// `nil` until the first look after a login has worked.
    package internal(set) var succeededAt: Date?
    var failures = 0
    /// Whether a refresh gave up waiting for the last check. The next is then waited for, however long it takes.
    package internal(set) var wasAbandoned = false

    func isDue(at now: Date, isForced: Bool) -> Bool {
        guard let startedAt else { return true }
        let clockWasSetBack = startedAt > now + FetchState.clockTolerance
        return clockWasSetBack || now >= startedAt + interval(isForced: isForced)
    }

    private func interval(isForced: Bool) -> Double {
        if isForced, failures == 0 { return Self.shortestInterval }
        let backoff = Double(1 << min(failures, 10))
        return min(Self.usualInterval * backoff, Self.longestInterval)
    }
}
