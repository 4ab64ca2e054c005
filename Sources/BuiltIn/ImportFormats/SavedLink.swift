import AggKit
import FoundationEssentials
import Support

/// A link or a post that the user saved in another program.
package struct SavedLink: Sendable {
    /// Its id is empty until ``Swift/Array/identified()`` gives it one.
    package var item: Item
    package var savedAt: Date?
    package var isRead = false
    /// Whether it was saved to be read. A browser's bookmark may as well be a router's page or a form.
    package var isForReading = true
    /// The addresses of the feeds that it came in, as far as they are known.
    package var feeds: Set<String> = []

    init(url: String?, title: String?, savedAt: Date?, tags: [String] = []) {
        // Pocket writes the address in place of a title that it lacks.
        let ownTitle = title == url ? nil : title?.nonBlank
        item = Item(id: "", title: ownTitle, url: url?.nonBlank, published: savedAt, categories: tags)
        self.savedAt = savedAt
    }

    /// Whether it is another post than `other`, which has the same link, as the episodes of some shows are.
    fileprivate func isApart(from other: SavedLink) -> Bool {
        guard let body = item.body, let otherBody = other.item.body, body != otherBody else { return false }
        let areNotes = body.format == .text && otherBody.format == .text
        return !areNotes || item.title != other.item.title
    }

    /// Takes what it lacks from another entry for the same page, whose note follows its own.
    fileprivate mutating func merge(_ other: SavedLink) {
        item.title = item.title ?? other.item.title
        item.author = item.author ?? other.item.author
        item.published = item.published ?? other.item.published
        if let note = other.item.body { item.body?.content += "\n\n" + note.content }
        item.body = item.body ?? other.item.body
        item.categories += other.item.categories
        savedAt = savedAt ?? other.savedAt
        isRead = isRead || other.isRead
        isForReading = isForReading || other.isForReading
        feeds.formUnion(other.feeds)
    }
}

extension [SavedLink] {
    /// Each page once, the most recently saved first, with the id that saving it by its link would give it.
    package func identified() -> [SavedLink] {
        var links: [SavedLink] = []
        var positions: [String: Int] = [:]
        var texts: [String: Set<Body>] = [:]
        for var link in self {
            var id = link.item.url?.linkKey ?? ""
            let sharesLink = positions[id].map { link.isApart(from: links[$0]) } ?? false
            if id.isEmpty || sharesLink {
                id += "~" + StableHash((link.item.title ?? "") + "\n" + (link.item.body?.content ?? "")).hex
            }
            if let body = link.item.body, !texts[id, default: []].insert(body).inserted { link.item.body = nil }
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
