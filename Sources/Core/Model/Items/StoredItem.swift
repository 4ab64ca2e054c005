import AggKit
import FoundationEssentials
import Support

/// An item with its place in the library and the reader's marks.
package struct StoredItem: Sendable, Hashable {
    /// Another feed's copy of the same story.
    package struct Copy: Sendable, Hashable {
        package let key: ItemKey
        package let feed: FeedLabel
        package let discussionURL: String?
        package let score: Int?
        package let comments: Int?
        package var episode: Item.Attachment?

        package init(key: ItemKey, feed: FeedLabel, discussionURL: String?, score: Int?, comments: Int?) {
            self.key = key
            self.feed = feed
            self.discussionURL = discussionURL
            self.score = score
            self.comments = comments
        }
    }

    /// `nil` for an item that is not stored.
    package var ref: Ref?
    package var key: ItemKey
    package var feed: FeedLabel
    /// Listings leave out the body.
    package var item: Item
    package var isRead = false
    package var isSaved = false
    package var also: [Copy] = []
    /// When it was published or else first seen. It is `nil` for an undated item from a feed's first fetch.
    package var time: Date?
    /// When this library first stored it, if that is known.
    package var firstSeen: Date?
    /// When the user last opened it, or another copy of its story.
    package var openedAt: Date?
    /// How many comments its story's threads have gained since they were last shown, if any has been.
    package var newComments: Int?
    package var isWatched = false
    /// Whether the user has upvoted it, or another copy of its story.
    package var isUpvoted: Bool
    /// Whether it was made a favourite on its site from this device.
    package var isFavorite = false
    package var isDownvoted = false
    /// Whether the user has flagged it from this device.
    package var isFlagged = false
    /// Whether every subscription that carries it is private or, if none does, the feed that it came from.
    package var isOnlyInPrivateFeeds = false
    /// The user's note on its author. Listings leave it out.
    package var authorNote: String?

    package init(key: ItemKey, feed: FeedLabel, item: Item) {
        self.key = key
        self.feed = feed
        self.item = item
        time = item.published
        isUpvoted = item.upvoted == true
    }

    package var title: String { item.title ?? "" }

    /// What to call it where it must have a name: its title, or else its link.
    package var heading: String { title.nonBlank ?? item.url.map(masking) ?? "Untitled" }

    /// The site's word for a story that it has turned against, such as `flagged`.
    package var stateLabel: String? { item.state == .live ? nil : item.state?.rawValue }

    /// Its name in a message.
    package var quotedTitle: String { "“\(heading.singleLine.shortened(to: 60))”" }

    /// The date to show, or `nil` for an undated item, whose time of arrival would mislead.
    package var shownDate: Date? { item.published == nil ? nil : time }

    /// Whether the item's link is just its own discussion.
    package var isTextPost: Bool { item.url != nil && item.url == item.discussionURL }

    /// What opening the item leads to.
    package var link: String? { item.url ?? item.enclosure }

    /// Where the story is discussed on the web: the item's own thread, or else another copy's.
    package var discussionLink: String? { item.discussionURL ?? also.lazy.compactMap(\.discussionURL).first }
}
