import AggKit
import Support

/// Someone who writes on one source. The same name on another source is another person.
package struct Person: Sendable, Hashable, CustomStringConvertible {
    /// The source's name or, for the author of a feed's item, that feed's ``FeedKey/itemNamespace``.
    package let source: String
    /// The name as it was given. Letter case does not tell two people apart.
    package let name: String
    /// The form in which names are compared and stored, such as `hn:pg`.
    package let id: String

    /// Fails for a blank name. A leading `@` is dropped, and so are quotation marks, which a query cannot hold.
    package init?(source: String, name: String) {
        let plain = name.singleLine.filter { $0 != "\"" && $0 != "”" }.drop { $0 == "@" }
        guard !source.isEmpty, let name = String(plain).trimmed.nonBlank else { return nil }
        self.source = source
        self.name = name
        id = source + ":" + name.lowercased()
    }

    /// Reads a source and a name with a colon between them, such as `hn:pg`.
    package init?(_ text: String) {
        let key = ItemKey(text)
        let source = key.feedNamespace ?? key.source
        guard let name = text.removingPrefix(source + ":") else { return nil }
        self.init(source: source, name: name)
    }

    /// The author of an item or a comment, given its byline.
    package init?(author byline: String?, of key: ItemKey) {
        guard let person = byline.flatMap({ Self.named(in: $0, of: key).first }) else { return nil }
        self = person
    }

    /// The people in a byline: the author, and then whoever shared the post, as in `ann (boosted by bo)`.
    package static func named(in byline: String, of key: ItemKey) -> [Person] {
        let source = key.feedNamespace ?? key.source
        var names = [byline]
        if !key.isOfFeed, byline.hasSuffix(")"), let parts = byline.cut(at: "(") {
            let remark = parts.after.dropLast().split(separator: " ")
            if remark.count == 3, remark[1] == "by" { names = [parts.before, String(remark[2])] }
        }
        return names.compactMap { Person(source: source, name: $0) }
    }

    package var description: String { source + ":" + name }

    /// Whether they write in a feed, which has no profiles.
    package var isOfFeed: Bool { ItemKey(description).isOfFeed }

    /// The query that matches what they write, and nobody else's.
    package var query: String {
        let needsQuotes = id.contains { $0.isWhitespace || "()".contains($0) }
        return "person:" + (needsQuotes ? "\"\(id)\"" : id)
    }

    package static func == (left: Person, right: Person) -> Bool { left.id == right.id }

    package func hash(into hasher: inout Hasher) { hasher.combine(id) }
}

extension StoredItem {
    package var person: Person? { Person(author: item.author, of: key) }
}

extension StoredThread.Entry {
    package var person: Person? { Person(author: comment.author, of: key) }
}
