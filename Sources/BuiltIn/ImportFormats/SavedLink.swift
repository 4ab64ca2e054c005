import AggKit
import FoundationEssentials
import Support

/// A link or a post that the user saved in another program.
package struct SavedLink: Sendable {
    /// Its id is empty until ``Swift/Array/identified()`` gives it one.
    package var item: Item
    package var savedAt: Date?
    package var isRead = false
    /// The address of the feed that it came in, if that is known.
    package var feed: String?

    init(url: String?, title: String?, savedAt: Date?, tags: [String] = []) {
        item = Item(id: "", title: title?.nonBlank, url: url?.nonBlank, published: savedAt, categories: tags)
        self.savedAt = savedAt
    }

    /// Whether it is another post than `other`, which has the same link, as the episodes of some shows are.
    fileprivate func isApart(from other: SavedLink) -> Bool {
        guard item.body != nil, other.item.body != nil else { return false }
        return item.title != other.item.title && item.body?.content != other.item.body?.content
    }

    /// Takes what it lacks from another entry for the same page.
    fileprivate mutating func merge(_ other: SavedLink) {
        item.title = item.title ?? other.item.title
        item.author = item.author ?? other.item.author
        item.published = item.published ?? other.item.published
        item.body = item.body ?? other.item.body
        item.categories += other.item.categories
        savedAt = savedAt ?? other.savedAt
        isRead = isRead || other.isRead
        feed = feed ?? other.feed
    }
}

extension [SavedLink] {
    /// Each page once, the most recently saved first, with the id that saving it by its link would give it.
    package func identified() -> [SavedLink] {
        var links: [SavedLink] = []
        var positions: [String: Int] = [:]
        for var link in self {
            var id = link.item.url?.linkKey ?? ""
            let sharesLink = positions[id].map { link.isApart(from: links[$0]) } ?? false
            if id.isEmpty || sharesLink {
                id += "~" + StableHash((link.item.title ?? "") + "\n" + (link.item.body?.content ?? "")).hex
            }
            if let known = positions[id] {
                links[known].merge(link)
            } else {
                link.item.id = id
                positions[id] = links.count
                links.append(link)
            }
        }
        return links.sorted { $0.savedAt ?? .distantPast > $1.savedAt ?? .distantPast }
    }
}
