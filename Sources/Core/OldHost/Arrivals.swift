import AggKit
import Markup
import OldLibrary
import Support

extension Arrival {
    /// Makes an item fit to store: its key, a title if it has none, and single safe lines in place of remote text.
    ///
    /// - Parameter namespace: What the keys of such items begin with, before a colon.
    init(_ given: Item, namespace: String) {
        func address(_ text: String?) -> String? { text?.singleLine.nonBlank?.withoutCredentials }
        var item = given
        item.url = address(item.url)
        item.discussionURL = address(item.discussionURL)
        item.enclosure = address(item.enclosure)
        item.image = address(item.image)
        item.author = item.author?.singleLine.nonBlank?.shortened(to: 2000)
        item.title = Self.title(of: item)
        self.init(key: namespace + ":" + item.id.singleLine + (item.variant.map { "~" + $0 } ?? ""), item: item)
    }

    private static func title(of item: Item) -> String {
        if let title = item.title?.singleLine.nonBlank {
            return title.utf8.count > 500 ? title.shortened(to: 500) : title
        }
        let opening = item.body.map {
            Body(String(decoding: $0.content.utf8.prefix(20_000), as: UTF8.self), format: $0.format)
        }
        return opening.flatMap { PlainText.line(of: $0).nonBlank?.shortened(to: 100) }
            ?? (item.url ?? item.enclosure)?.linkKey.nonBlank ?? "(untitled)"
    }
}

extension FeedSource {
    /// What the keys of this source's items begin with when they come from the feed `feedKey`.
    func namespace(inFeed feedKey: String) -> String {
        descriptor.scopesItemsByFeed ? "feed:" + StableHash(feedKey).hex.prefix(12) : descriptor.name
    }
}

extension Feed {
    package var label: FeedLabel { FeedLabel(key: key, title: title) }
}
