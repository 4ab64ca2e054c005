import AggKit
import FoundationEssentials
import Library
import Model

/// Keeps a feed's record of gaps: it opens them, stores their pages, and closes them.
///
/// A gap changes in the transaction that stores its page, so an interrupted refresh neither skips nor repeats one.
struct GapRecorder {
    /// Beyond this many, the two oldest gaps become one.
    private static let gapLimit = 8
    /// A gap is given up after this many requests that lead nowhere, so that pages in a circle end.
    private static let fruitlessLimit = 40

    let transaction: Transaction

    /// The feed's gaps once its first page, which has not been stored yet, is in.
    ///
    /// - Parameter feed: As it was before that fetch.
    func gaps(of feed: Feed, afterFirstPage fetched: FetchedPage) throws -> [FeedGap] {
        if fetched.page.isUnchanged { return feed.state.gaps }
        guard feed.isSubscribed, !fetched.page.isRanked, let fetchedAt = feed.state.fetchedAt else { return [] }
        guard let cursor = fetched.next, !fetched.page.isCutOff else { return feed.state.gaps }

        let since = min(try transaction.feeds.newestTime(in: feed.key) ?? fetchedAt, fetchedAt)
        let items = try transaction.recognizer.recognize(fetched.items, in: feed.key)
        let overlap = try PageOverlap(items, in: feed.key, since: since, transaction: transaction)
        // A page can be empty because the user's filters hide all of it.
        let mayHaveNews = overlap.hasNewPosts || items.isEmpty
        guard mayHaveNews, !overlap.reachesKnownPosts else { return feed.state.gaps }
        return Self.limiting([FeedGap(cursor: cursor, since: since)] + feed.state.gaps)
    }

    /// Stores a page of a gap. Its posts are news, as those of a first page are.
    ///
    /// - Returns: How many items are new to the library.
    func record(_ fetched: FetchedPage, at cursor: String, in feed: Feed) throws -> Int {
        var state = feed.state
        // Another process may have fetched the same page meanwhile.
        guard let index = state.gaps.firstIndex(where: { $0.cursor == cursor }) else { return 0 }
        var gap = state.gaps.remove(at: index)
        let items = try transaction.recognizer.recognize(fetched.items, in: feed.key)
        let overlap = try PageOverlap(items, in: feed.key, since: gap.since, transaction: transaction)

        gap.notePage(endingAt: items.last?.item.published, hasNewPosts: overlap.hasNewPosts)
        if fetched.page.isCutOff {
            // The rest of this page is still missing, so the next request asks for it again.
            state.gaps.insert(gap, at: index)
        } else if let next = fetched.next, next != cursor, !overlap.reachesKnownPosts {
            gap.cursor = next
            state.gaps.insert(gap, at: index)
        }
        try transaction.feeds.setState(state, of: feed.key)

        let news = Array(fetched.items.dropLast(overlap.archivedPostCount))
        let newItems = try transaction.entries.append(news, to: feed.key, isRanked: false)
        try transaction.arrivals.note(firstPageOf: feed)
        return newItems
    }

    /// Counts a failure against a gap, unless it says nothing about the page that was asked for.
    func record(_ error: AggError, at cursor: String, in key: FeedKey) throws {
        guard var state = try transaction.feeds.feed(key)?.state,
            let index = state.gaps.firstIndex(where: { $0.cursor == cursor })
        else { return }
        switch error.kind {
        case .unreachable, .throttled, .loginRequired: return
        case .notFound, .gone: state.gaps[index].fruitlessRequests = Self.fruitlessLimit
        case .failed, .misuse, .unreadable: state.gaps[index].fruitlessRequests += 1
        }
        try transaction.feeds.setState(state, of: key)
    }

    /// Whether the gap has led nowhere for so long that it is to be given up.
    static func isHopeless(_ gap: FeedGap) -> Bool { gap.fruitlessRequests >= fruitlessLimit }

    /// Forgets the feed's hopeless gaps.
    func dropHopelessGaps(of key: FeedKey) throws {
        guard var state = try transaction.feeds.feed(key)?.state else { return }
        state.gaps.removeAll(where: Self.isHopeless)
        try transaction.feeds.setState(state, of: key)
    }

    /// A gap that takes the place of two runs from the start of the newer to the end of the older, and so loses nothing.
    private static func limiting(_ gaps: [FeedGap]) -> [FeedGap] {
        guard gaps.count > gapLimit else { return gaps }
        var gaps = gaps
        let oldest = gaps.removeLast()
        gaps[gaps.count - 1].since = oldest.since
        return gaps
    }
}

extension FeedGap {
    /// Numbered pages shift as a feed grows, so a page of known posts is still progress if it leads further back.
    fileprivate mutating func notePage(endingAt end: Date?, hasNewPosts: Bool) {
        let leadsFurtherBack = if let end, let reached { end.unixTime < reached.unixTime } else { false }
        if hasNewPosts {
            fruitlessRequests = 0
        } else if !leadsFurtherBack {
            fruitlessRequests += 1
        }
        reached = end
    }
}
