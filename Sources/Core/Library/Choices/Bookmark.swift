import AggKit
import Model
import Support

/// Enough of a saved item to show it on a device that never fetched it.
struct Bookmark: Codable {
    private static let textLimit = 200_000

    var feed: FeedLabel
    var item: Item
    let article: Body?

    init(_ stored: StoredItem, article: Body?) {
        feed = stored.feed
        item = stored.item
        item.body = item.body?.content == PackedText.damageNotice ? nil : Self.ifSmall(item.body)
        // A vote belongs to an account, and must not outlive its logout.
        item.upvoted = nil
        self.article = Self.ifSmall(article)
        feed = portableFeed
    }

    /// The feed's label without the command line or the path that is the key of a local feed.
    var portableFeed: FeedLabel {
        guard feed.key.address.isLocal else { return feed }
        let key = FeedKey("local:" + StableHash(feed.key.description).hex)
        return FeedLabel(key: key, title: feed.hasTitle ? feed.title : "A local feed")
    }

    private static func ifSmall(_ body: Body?) -> Body? {
        guard let body, body.content.utf8.count <= textLimit else { return nil }
        return body
    }
}
