import AggKit
import Model
import Support

/// What came of refreshing some feeds.
package struct RefreshReport: Sendable {
    package struct Failure: Sendable {
        /// As it was before the fetch.
        package let feed: Feed
        package let error: AggError

        /// Whether the feed was working until now.
        package var isNews: Bool { feed.state.error == nil }

        /// Whether a connected server answered with a new error, as it does once for a change that it rejects.
        fileprivate var mayBeRefusal: Bool {
            feed.key.isOnlyOnServer && error.concernsOneRequest && feed.state.error != error.problem.singleLine
        }
    }

    package private(set) var succeeded = 0
    /// The items that are new to the library.
    package private(set) var newRefs: [Ref] = []
    package private(set) var failures: [Failure] = []
    /// Feeds that were not asked, because their servers want a pause or they are switched off.
    package internal(set) var heldBack: [Failure] = []
    /// Feeds that had not answered when the waiting ended.
    package internal(set) var abandoned: [Feed] = []
    /// Feeds whose gaps are still open because the limit on pages was reached.
    var behind: [Feed] = []
    /// Whether a connected server was still being synced when the waiting ended.
    package internal(set) var hasAbandonedSync = false
    /// Whether a check for replies was still under way when the waiting ended.
    package internal(set) var hasAbandonedInboxCheck = false
    /// How many unread replies to the user have come.
    package internal(set) var newReplies = 0
    package internal(set) var notices: [String] = []
    /// What went wrong beside the fetching, such as a sync that failed.
    package internal(set) var problems: [AggError]
    /// The problems that no later refresh can mend, such as a gap that was given up.
    private var losses: [AggError] = []
    /// Whether only feeds that the user named were looked at, and not the subscriptions.
    package internal(set) var isOnlyOfNamedFeeds = false
    /// Each feed's outcome, by the key that was asked for.
    private(set) var outcomes: [FeedKey: FetchOutcome] = [:]
    /// The attempts that could not reach their feeds, and have not been recorded yet.
    var unreached: [Attempt] = []

    init(problems: [AggError] = []) { self.problems = problems }

    /// A sentence for each feed that has more new posts than this refresh could fetch.
    package var backlogNotices: [String] {
        behind.map { "\($0.title): It has more new posts than one refresh fetches. The next refresh goes on." }
    }

    /// What a later refresh would not say again: losses, notices, and what a connected server has just refused.
    package var lastingWarnings: [String] {
        let backlog = backlogNotices
        let refusals = failures.filter(\.mayBeRefusal).map { "\($0.feed.title): \($0.error.problem)" }
        return losses.map(\.description) + notices.filter { !backlog.contains($0) } + refusals
    }

    /// Whether there is work left for a ``RefreshWorker``.
    package var isUnfinished: Bool { !abandoned.isEmpty || hasAbandonedSync }

    package var newItems: Int { newRefs.count }

    /// Whether nothing at all could be reached, which is the network's failure rather than the feeds'.
    package var isOffline: Bool {
        succeeded == 0 && !failures.isEmpty && failures.allSatisfy { $0.error.kind == .unreachable }
    }

    mutating func add(_ outcome: FetchOutcome, of feed: Feed) {
        outcomes[feed.key] = outcome
        newRefs += outcome.newItems
        if let notice = outcome.notice { notices.append("\(outcome.title): \(notice)") }
        if let error = outcome.failure {
            failures.append(Failure(feed: feed, error: error))
        } else {
            succeeded += 1
        }
    }

    /// Whether the feed was asked for and answered.
    func hasFetched(_ key: FeedKey) -> Bool { outcomes[key].map { $0.failure == nil } ?? false }

    mutating func addNews(_ refs: [Ref]) { newRefs += refs }

    mutating func addLoss(_ loss: AggError) {
        problems.append(loss)
        losses.append(loss)
    }

    mutating func addSuccesses(_ feeds: Int) { succeeded += feeds }

    mutating func add(_ error: AggError, of feed: Feed) { failures.append(Failure(feed: feed, error: error)) }

    mutating func add(_ other: RefreshReport) {
        succeeded += other.succeeded
        newRefs += other.newRefs
        failures += other.failures
        heldBack += other.heldBack
        abandoned += other.abandoned
        behind += other.behind
        hasAbandonedSync = hasAbandonedSync || other.hasAbandonedSync
        notices += other.notices
        problems += other.problems
        losses += other.losses
        unreached += other.unreached
        outcomes.merge(other.outcomes) { _, newer in newer }
    }
}
