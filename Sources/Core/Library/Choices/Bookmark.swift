import AggKit
import Model
import Support

/// Enough of a saved or watched item to show it on a device that never fetched it. It keeps the words that were saved.
struct Bookmark: Codable {
    var feed: FeedLabel
    var item: Item
    var article: Body?
    /// How often the article has changed since the bookmark was made.
    var revision: Int?
    /// Milliseconds since 1970, if that is not the choice's stamp. It is the bookmark's place in the list.
    var savedAt: Int?

    init(_ stored: StoredItem, article: Body?) {
        feed = stored.feed
        item = stored.item
        item.body = item.body?.unlessDamaged
        // A vote belongs to an account, and must not outlive its logout.
        item.upvoted = nil
        self.article = article
        feed = portableFeed
    }

    /// A watched story needs no text, since checking it fetches that.
    init(watching stored: StoredItem) {
        self.init(stored, article: nil)
        item.body = nil
    }

    /// The feed's label without the command line or the path that is the key of a local feed.
    var portableFeed: FeedLabel {
        guard feed.key.address.isLocal else { return feed }
        let key = FeedKey("local:" + StableHash(feed.key.description).hex)
        return FeedLabel(key: key, title: feed.hasTitle ? feed.title : "A local feed")
    }

    private enum CodingKeys: String, CodingKey {
        case feed, item, article, revision
        case savedAt = "saved_at"
    }
}
