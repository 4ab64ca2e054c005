import AggKit
import SQLite
import Support

/// Enough of a post to tell later whether a server's id still names it.
package struct ServerItemFingerprint: Sendable, Hashable {
    /// Hashes of the normalised link and of the title.
    let link: Int?
    let title: Int
    let published: Int?

    package init(_ served: Item) {
        let item = served.cleaned
        link = item.url.flatMap(IncomingItem.linkHash)
        title = IncomingItem.digest(of: item.identifyingTitle)
        published = item.published?.unixTime
    }

    /// Reads the columns of `item_links`, or returns `nil` if the link has no fingerprint.
    init?(_ row: Row) {
        guard let title = row.optionalInteger("title") else { return nil }
        self.title = title
        link = row.optionalInteger("link")
        published = row.optionalInteger("published")
    }

    /// A short text that differs between posts.
    package var tag: String { String(StableHash(link?.description, title.description).hex.prefix(8)) }

    /// Whether `other` is the same post, perhaps after an edit or a move to another site.
    ///
    /// - Parameter isLinkShared: Whether other posts of the feed have this link too, as a podcast's episodes may.
    func isSamePost(as other: ServerItemFingerprint, isLinkShared: Bool) -> Bool {
        let hasSameLink = link == other.link
        let isLinkDistinctive = link != nil && !isLinkShared
        if hasSameLink, isLinkDistinctive { return true }
        let hasSameHeading = title == other.title && published == other.published
        return hasSameHeading && (hasSameLink || published != nil)
    }
}
