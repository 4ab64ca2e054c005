import AggKit
import FoundationEssentials
import Library
import Model

/// How a page of a dated feed, newest first, compares with what the library had of that feed at an earlier time.
struct PageOverlap {
    private struct Post {
        /// Whether the feed has listed it before.
        let isKnown: Bool
        /// Whether its place on the page is from before that time. A known post that was shared again is not earlier.
        let isEarlier: Bool
    }

    /// One post out of order, such as a pinned or a backdated one, must not end the paging.
    private static let postsThatDecide = 2

    private let posts: [Post]

    /// Compares the items, which have not been stored yet, with what the feed had up to `since`.
    init(_ items: [IncomingItem], in feed: FeedKey, since: Date, transaction: Transaction) throws {
        posts = try items.map { incoming in
            let isKnown = try transaction.feeds.hasEntry(for: incoming.key, in: feed)
            guard let published = incoming.item.published?.unixTime else {
                return Post(isKnown: isKnown, isEarlier: isKnown)
            }
            let isEarlier = isKnown ? published <= since.unixTime : published < since.unixTime
            return Post(isKnown: isKnown, isEarlier: isEarlier)
        }
    }

    var hasNewPosts: Bool { posts.contains { !$0.isKnown } }

    /// Whether the page reaches back to what the library had, so that no later page holds news.
    ///
    /// The end of the page decides, because pinned posts stand at its top. If the posts that the library had have been
    /// deleted, a whole page of earlier ones does as well.
    var reachesKnownPosts: Bool {
        guard !posts.isEmpty, posts.suffix(Self.postsThatDecide).allSatisfy(\.isEarlier) else { return false }
        return posts.contains { $0.isKnown && $0.isEarlier } || posts.allSatisfy(\.isEarlier)
    }

    /// How many posts at the end of the page are from before the feed was followed.
    var archivedPostCount: Int {
        guard reachesKnownPosts else { return 0 }
        return posts.reversed().prefix { $0.isEarlier && !$0.isKnown }.count
    }
}
