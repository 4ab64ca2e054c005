import AggKit
import Support

/// One of a site's standing lists, such as Show on Hacker News. It can be opened without subscribing.
package struct SiteList: Sendable, Hashable {
    package let key: FeedKey
    /// Its plain name, without the site's.
    package let name: String
    package let source: String
    /// The site's name.
    package let site: String
    package let isBuiltIn: Bool

    /// The lists that a source declares. A plugin's words are made safe to print.
    package static func all(of source: SourceDescriptor, isBuiltIn: Bool) -> [SiteList] {
        let lists = source.lists.map { list in
            SiteList(
                key: FeedKey(source.feedPrefix + list.feed.singleLine), name: list.title.singleLine.shortened(to: 40),
                source: source.name, site: source.title.singleLine.shortened(to: 40), isBuiltIn: isBuiltIn)
        }
        return lists.filter { !$0.name.isEmpty && $0.key.pseudoFeed == nil }.distinct(by: \.key)
    }

    package var title: String { "\(name) · \(site)" }

    /// Whether `text` is its name, alone or after that of its site or source, as in `show` or `hn show`.
    package func isCalled(_ text: String) -> Bool {
        [name, "\(source) \(name)", "\(site) \(name)"].contains { $0.folded == text.folded }
    }
}

extension [PlaceRow] {
    /// The rows followed by one for each list. A list that is subscribed to keeps its row, and gains its plain name.
    package func including(_ lists: [SiteList]) -> [PlaceRow] {
        var rows = self
        for list in lists {
            let index = rows.firstIndex { $0.place == .feed(list.key) } ?? rows.endIndex
            if index == rows.endIndex { rows.append(PlaceRow(.feed(list.key), title: list.title)) }
            rows[index].siteList = list
        }
        return rows
    }
}
