import AggKit
import OldLibrary

/// Told how many of how many things are done.
package typealias Progress = @Sendable (_ done: Int, _ total: Int) -> Void

/// What came of refreshing some feeds.
package struct RefreshReport: Sendable {
    package struct Failure: Sendable {
        package let feed: Feed
        package let error: AggError
    }

    package var succeeded = 0
    package var newItems = 0
    package var failures: [Failure] = []
    /// Feeds that were not asked, because their servers want a pause or they are switched off.
    package var heldBack: [Failure] = []
    /// Feeds that had not answered when the waiting ended.
    package var abandoned: [Feed] = []
    package var notices: [String] = []
    /// The key under which a feed was stored, where that is not the one asked for.
    var storedKeys: [String: String] = [:]

    package init() {}

    /// Whether nothing at all could be reached, which is the network's failure rather than the feeds'.
    package var isOffline: Bool {
        succeeded == 0 && !failures.isEmpty && failures.allSatisfy { $0.error.kind == .unreachable }
    }

    mutating func add(_ other: RefreshReport) {
        succeeded += other.succeeded
        newItems += other.newItems
        failures += other.failures
        heldBack += other.heldBack
        abandoned += other.abandoned
        notices += other.notices
        storedKeys.merge(other.storedKeys) { $1 }
    }

    mutating func add(_ attempt: Attempt) {
        let feed = attempt.fetch.feed
        if let error = attempt.failure { failures.append(Failure(feed: feed, error: error)) } else { succeeded += 1 }
        if let notice = attempt.notice { notices.append("\(feed.title): \(notice)") }
        if feed.key != attempt.requestedKey { storedKeys[attempt.requestedKey] = feed.key }
    }
}
