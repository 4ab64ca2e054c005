import AggKit
import FoundationEssentials

/// What is known from fetching a feed: the publisher's data, and the feed's health.
package struct FetchState: Sendable, Hashable {
    package enum Status: String, Sendable {
        case new, ok, failing, gone
    }

    /// How far ahead a stored time may be before it shows that the clock has been set back, in seconds.
    package static let clockTolerance: Double = 60

    /// What the feed calls itself.
    package var title: String?
    /// The web addresses that the feed gives for its site and its icon.
    package var site: String?
    package var icon: String?
    package var isRanked = false
    /// Names the page after those that are stored.
    package var cursor: String?
    /// What refreshes have yet to fetch, newest first.
    package var gaps: [FeedGap] = []
    package var validators: Validators?
    /// For how many seconds the publisher says that a copy stays fresh.
    package var lifetime: Double?
    /// When the last fetch began, whatever came of it.
    package var attemptedAt: Date?
    /// The last success.
    package var fetchedAt: Date?
    /// The last success that brought a body.
    package var downloadedAt: Date?
    package var dueAt: Date?
    /// Until when the server asked to be left alone.
    package var retryAt: Date?
    package var failures = 0
    package var error: String?
    package var isGone = false

    package init() {}

    package var status: Status {
        if isGone { return .gone }
        if error != nil { return .failing }
        return fetchedAt == nil ? .new : .ok
    }
}
