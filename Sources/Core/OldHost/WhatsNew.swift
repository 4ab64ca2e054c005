import AggKit
import OldLibrary

/// The short notice that follows an upgrade.
package enum WhatsNew {
    package static let headline = "agg \(aggVersion)"

    package static let points = [
        "One timeline over Hacker News, any feed and whatever plugins add.",
        "Threads, search, login, votes and replies for Hacker News.",
        "`agg tui` is the full-screen reader; `?` there lists its keys.",
        "`agg find` searches all that you have stored, and `agg sync` keeps devices alike.",
    ]

    /// Whether `current` is a later major or minor version than `previous`.
    static func isNotable(_ current: String, after previous: String) -> Bool {
        func series(_ version: String) -> [Int] { version.split(separator: ".").prefix(2).compactMap { Int($0) } }
        return series(previous).lexicographicallyPrecedes(series(current))
    }
}

extension Aggregator {
    /// The notice of an upgrade, given once. Call it only when a person is watching.
    package func takeUpgradeNotice() async throws -> String? {
        let previous = try await library.note("version")
        guard previous.map({ WhatsNew.isNotable(aggVersion, after: $0) }) ?? true else { return nil }
        try await library.setNote("version", to: aggVersion)
        return previous == nil ? nil : "Updated to \(WhatsNew.headline); `agg whats-new` says what changed."
    }
}
