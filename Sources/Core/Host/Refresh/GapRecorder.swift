import AggKit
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
    /// A gap is given up after this many refreshes have not found its next page. One such answer may be a passing fault.
    private static let notFoundLimit = 3
    /// A gap is given up after this many pages of old dates without a known post.
    private static let lookAheadLimit = 5

    let transaction: Transaction

    /// The feed's gaps once its first page, which has not been stored yet, is in.
    ///
    /// - Parameter feed: As it was before that fetch.
    func gaps(of feed: Feed, afterFirstPage fetched: FetchedPage) throws -> [FeedGap] {
        if fetched.page.isUnchanged { return feed.state.gaps }
        guard feed.isSubscribed, !fetched.page.isRanked, let fetchedAt = feed.state.fetchedAt else { return [] }
        guard let cursor = fetched.page.next, !fetched.page.isCutOff else { return feed.state.gaps }

        let since = min(try transaction.feeds.newestTime(in: feed.key) ?? fetchedAt, fetchedAt)
        let lastArrival = try transaction.feeds.lastArrival(in: feed.key) ?? fetchedAt
        var gap = FeedGap(cursor: cursor, since: since, lastArrival: lastArrival)
        let items = try transaction.recognizer.recognize(fetched.items, in: feed.key)
        let overlap = try PageOverlap(items, in: feed.key, gap: gap, isFirstPage: true, transaction: transaction)
        // A page can be empty because the user's filters hide all of it.
        let mayHaveNews = overlap.hasNewPosts || items.isEmpty
        guard mayHaveNews, !overlap.reachesKnownPosts else { return feed.state.gaps }
        gap.knownWeight = overlap.trailingWeight
        return Self.limiting([gap] + feed.state.gaps)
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
        let overlap = try PageOverlap(items, in: feed.key, gap: gap, isFirstPage: false, transaction: transaction)
        let news = Array(fetched.items.prefix(gap.newsCount(among: fetched.items.count, overlap: overlap)))

        gap.notePage(endingAt: items.last?.item.published, hasNewPosts: overlap.hasNewPosts)
        // The rest of a page that was cut off is still missing, so the next request asks for it again.
        let remainder = fetched.page.isCutOff ? gap : gap.remainder(after: overlap, next: fetched.page.next)
        if let remainder { state.gaps.insert(remainder, at: index) }
        try transaction.feeds.setState(state, of: feed.key)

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
        case .notFound, .gone: state.gaps[index].notFoundCount += 1
        case .failed, .misuse, .unreadable: state.gaps[index].fruitlessRequests += 1
        }
        try transaction.feeds.setState(state, of: key)
    }

    /// Whether the gap has led nowhere for so long that it is to be given up.
    static func isHopeless(_ gap: FeedGap) -> Bool {
        let pagesLookedAhead = gap.lookAhead?.pages ?? 0
        return gap.fruitlessRequests >= fruitlessLimit || gap.notFoundCount >= notFoundLimit
            || pagesLookedAhead >= lookAheadLimit
    }

    func dropHopelessGaps(of key: FeedKey) throws {
        guard var state = try transaction.feeds.feed(key)?.state else { return }
        state.gaps.removeAll(where: Self.isHopeless)
        try transaction.feeds.setState(state, of: key)
    }

    /// Merges the two oldest gaps if there are too many. The merged gap spans both, so no post is lost.
    private static func limiting(_ gaps: [FeedGap]) -> [FeedGap] {
        guard gaps.count > gapLimit else { return gaps }
        var gaps = gaps
        let oldest = gaps.removeLast()
        gaps[gaps.count - 1].since = oldest.since
        gaps[gaps.count - 1].lastArrival = oldest.lastArrival
        return gaps
    }
}
