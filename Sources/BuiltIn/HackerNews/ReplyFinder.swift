import AggKit
import FoundationEssentials
import Support

/// Finds other people's direct replies to a user, through the APIs alone.
///
/// Algolia answers in about three requests, but may lag or miss an item. Firebase misses nothing, but takes a request
/// for each item. So Firebase is asked once a day, and whenever Algolia cannot be trusted.
struct ReplyFinder {
    /// The seconds for which the site takes replies to a story or a comment.
    static let replyPeriod: Double = 14 * 86_400
    private static let sweepInterval: Double = 86_400

    let user: String
    let context: SourceContext
    var now = Date.now

    private var algolia: AlgoliaReplies { AlgoliaReplies(user: user, algolia: Algolia(http: context.http)) }
    private var sweepKey: String { "replies-swept/" + user }

    /// The replies, newest first: the latest, and all others back to `since`.
    func replies(since: Date) async throws -> [Item] {
        let lastSweep = try await context.store.value(for: sweepKey).flatMap { Int($0) }.map(Date.init(unixTime:))
        // What Algolia has missed since the last sweep may be older than the newest reply that it has given.
        let since = min(since, lastSweep ?? now)
        let isSweepDue = lastSweep.map { !(0..<Self.sweepInterval).contains(now.timeIntervalSince($0)) } ?? true
        if !isSweepDue, let replies = try? await algolia.replies(since: since, now: now) { return replies }
        try Task.checkCancellation()
        let replies = try await FirebaseReplies(user: user, firebase: Firebase(http: context.http))
            .replies(since: since) { (try? await algolia.storyTitles()) ?? [:] }
        try await context.store.setValue(String(now.unixTime), for: sweepKey)
        return replies
    }
}
