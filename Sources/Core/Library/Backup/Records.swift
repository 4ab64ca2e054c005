import AggKit
import Model

// The entries of a backup. Times are in seconds since 1970. docs/sync.md describes them for users.

/// What is known of a feed besides its subscription, which is a ``Choice``.
package struct FeedRecord: Sendable, Codable {
    package let id: FeedKey
    /// The number by which apps know the feed.
    let number: Int?
    let title: String?
    let site: String?
    let icon: String?
    let isRanked: Bool
    let isEnabled: Bool
    /// Whether the feed has a password or a secret header. A backup lacks the secrets, but the feed stays private.
    let hasSecrets: Bool?
    /// Whether the user declared the feed private or public. This is kept after unsubscribing.
    let isPrivate: Bool?
    let fetchedAt: Int?
    let removedAt: Int?
    let gaps: [FeedGap]?

    private enum CodingKeys: String, CodingKey {
        case id, number, title, site, icon, gaps
        case isRanked = "ranked"
        case isPrivate = "private"
        case hasSecrets = "protected"
        case isEnabled = "enabled"
        case fetchedAt = "fetched_at"
        case removedAt = "removed_at"
    }
}

/// An item with all that the library keeps about it, except its marks, which are choices.
package struct ItemRecord: Sendable, Codable {
    /// The item's place in one feed.
    struct Entry: Sendable, Codable {
        let feed: FeedKey
        let rank: Int32?
        let leftAt: Int?

        private enum CodingKeys: String, CodingKey {
            case feed, rank
            case leftAt = "left_at"
        }
    }

    let id: ItemKey
    let ref: String?
    /// The feed in which the item was first seen.
    let feed: FeedKey
    let entries: [Entry]
    let item: Item
    let time: Int
    let awaitedTime: Int?
    let firstSeen: Int?
    /// A number that the copies of one story share.
    let story: Int?
    let isRead: Bool
    /// In milliseconds.
    let openedAt: Int?
    let progress: ReadingProgress?
    let aliases: [ItemKey]?
    let article: String?
    let thread: ThreadRecord?
    // These three are absent unless they are true.
    let isImported: Bool?
    let isProvisional: Bool?
    let awaitsArticle: Bool?

    private enum CodingKeys: String, CodingKey {
        case id, ref, feed, entries, item, time, story, progress, aliases, article, thread
        case awaitedTime = "awaited_time"
        case firstSeen = "first_seen"
        case isRead = "read"
        case openedAt = "opened_at"
        case isImported = "imported"
        case isProvisional = "provisional"
        case awaitsArticle = "awaits_article"
    }
}

/// A story's thread, and how far the user has read it.
struct ThreadRecord: Sendable, Codable {
    /// A comment that is known to exist, although the stored thread may lack it.
    struct Announced: Sendable, Codable {
        let id: String
        let settled: Bool
        let seen: Bool
    }

    /// `nil` if no copy is kept.
    let fetchedAt: Int?
    let notice: String?
    let wasVisited: Bool
    /// How many comments the story had at the last look, and how many of those were new.
    let counted: Int32?
    let unseen: Int32
    let position: ThreadPosition?
    let poll: [PollOption]?
    let comments: [Comment]
    /// The ids of the comments that are new, and of those that have been on the screen.
    let new: [String]
    let shown: [String]
    let announced: [Announced]

    private enum CodingKeys: String, CodingKey {
        case notice, counted, unseen, position, poll, comments, new, shown, announced
        case fetchedAt = "fetched_at"
        case wasVisited = "visited"
    }
}

/// A rule's state on one device. Its definition is a ``Choice``.
package struct RuleRecord: Sendable, Codable {
    let name: String
    let isEnabled: Bool
    /// The items that the rule has acted on, and the items that are still waiting.
    let done: [ItemKey]
    let waiting: [ItemKey]

    private enum CodingKeys: String, CodingKey {
        case name, done, waiting
        case isEnabled = "enabled"
    }
}
