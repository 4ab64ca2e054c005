import AggKit
import Model

/// The title and the text that an item had when it was saved.
package struct SavedVersion: Sendable, Hashable, Codable {
    package let title: String?
    package let body: Body?
}

/// A snapshot of a saved or watched item, from which a device that never fetched the item can show it.
struct Bookmark: Equatable, Codable {
    var feed: FeedLabel
    var item: Item
    /// What the item said when it was saved at other times or on other devices, where that differs.
    private(set) var otherVersions: [SavedVersion]?
    var article: Body?
    /// When the user chose this article in place of another, in milliseconds since 1970.
    var articleChosenAt: Int?
    /// When the item was saved, in milliseconds since 1970, or `nil` for the choice's stamp. It orders the saved list.
    var savedAt: Int?

    init(_ stored: StoredItem, article: Body?) {
        feed = stored.feed
        item = stored.item
        item.body = item.body?.unlessDamaged
        // A vote belongs to an account, and must not outlive its logout.
        item.upvoted = nil
        item.context = item.context?.withoutParent
        self.article = article
        feed = portableFeed
    }

    /// A watched story needs no text, since checking it fetches that.
    init(watching stored: StoredItem) {
        self.init(stored, article: nil)
        item.body = nil
    }

    var versions: [SavedVersion] { [SavedVersion(title: item.title, body: item.body)] + (otherVersions ?? []) }

    /// The feed's label without the command line or the path that is the key of a local feed.
    var portableFeed: FeedLabel {
        guard feed.key.address.isLocal else { return feed }
        return FeedLabel(key: feed.key.portable, title: feed.hasTitle ? feed.title : "A local feed")
    }

    /// Merges two bookmarks of one item, keeping every version of the text and the better article.
    func joined(with other: Bookmark) -> Bookmark {
        var joined = self
        let lacking = other.versions.filter { !versions.contains($0) }
        if !lacking.isEmpty {
            // Sorted, so that every device computes the same value.
            joined.otherVersions = ((otherVersions ?? []) + lacking).sorted { $0.sortKey < $1.sortKey }
        }
        if other.articleRank > articleRank {
            joined.article = other.article
            joined.articleChosenAt = other.articleChosenAt
        }
        return joined
    }

    /// Ranks articles: the one that the user chose last wins, and otherwise the longer, as a paywall's notice is short.
    private var articleRank: (Int, Int, String) {
        (articleChosenAt ?? 0, article?.content.utf8.count ?? 0, article?.content ?? "")
    }

    private enum CodingKeys: String, CodingKey {
        case feed, item, article
        case otherVersions = "other_versions"
        case articleChosenAt = "article_chosen_at"
        case savedAt = "saved_at"
    }
}

extension SavedVersion {
    fileprivate var sortKey: (String, String) { (body?.content ?? "", title ?? "") }
}
