import AggKit
import Model
import Platform
import Support
import Transport

/// Where a picture was named, which decides what a request for it may say.
package struct PictureProvenance: Sendable, Hashable {
    /// The feed whose User-Agent the request carries.
    package let feed: FeedKey
    /// The front page of the item's site, which may be named to a host that demands a referrer.
    package let site: String?

    /// - Parameter page: The public page that shows the picture. Only its origin is kept, if that is on the internet.
    package init(feed: FeedKey, page: String? = nil) {
        self.feed = feed
        let address = page.flatMap { WebAddress($0) }
        site = address.flatMap { NetworkZone(host: $0.host) == .internet ? $0.asReferrer : nil }
    }

    /// A private item's site is named to nobody.
    package init(of story: StoredItem) {
        self.init(feed: story.feed.key, page: story.isPrivate ? nil : story.item.url)
    }
}

extension WebAddress {
    /// The address as a browser names it to another site: its origin alone. It is `nil` for a host that is not valid.
    var asReferrer: String? { (try? withASCIIHost()).map { "\($0.scheme)://\($0.authority)/" } }
}
