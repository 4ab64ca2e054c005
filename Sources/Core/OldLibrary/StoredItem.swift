import AggKit
import FoundationEssentials
import Support

/// An item with its place in the library and the reader's marks.
package struct StoredItem: Sendable, Hashable {
    /// Another feed's copy of the same story.
    package struct Sighting: Sendable, Hashable {
        package let key: String
        package let feed: FeedLabel
        package let discussionURL: String?
        package let score: Int?
        package let comments: Int?
    }

    /// `nil` for an item that is not stored.
    package var ref: Ref?
    /// The item's id everywhere: its source's name, a colon, and what tells it apart there.
    package var key: String
    package var feed: FeedLabel
    /// Listings leave out the body.
    package var item: Item
    package var isRead = false
    package var isSaved = false
    package var also: [Sighting] = []
    /// When it was published or, failing that, first seen.
    package var time: Date?

    package init(key: String, feed: FeedLabel, item: Item) {
        self.key = key
        self.feed = feed
        self.item = item
        time = item.published
    }

    package var title: String { item.title ?? "" }

    /// The name of the source that the item came from.
    package var source: String { key.cut(at: ":")?.before ?? key }
}

/// Enough of a feed to name it.
package struct FeedLabel: Sendable, Hashable, Codable {
    package let key: String
    package let title: String

    package init(key: String, title: String) {
        self.key = key
        self.title = title
    }
}

/// An item's short handle. It is made from a row id that is never reused, so it never changes meaning.
package struct Ref: Sendable, Hashable, CustomStringConvertible {
    let id: Int

    // No vowels, so no words; no 0, 1 or l, which are misread. It begins with a letter so that it is not a number.
    private static let letters = Array("bcdfghjkmnpqrstvwxz".utf8)
    private static let symbols = Array("23456789".utf8) + letters

    init(id: Int) { self.id = id }

    package init?(_ text: String) {
        let bytes = text.utf8.map(\.lowercased)
        let digits = bytes.dropFirst().compactMap { Self.symbols.firstIndex(of: $0) }
        guard (3...10).contains(bytes.count), let first = Self.letters.firstIndex(of: bytes[0]),
            digits.count == bytes.count - 1
        else { return nil }
        id = digits.reduce(0) { $0 * Self.symbols.count + $1 } * Self.letters.count + first
        guard description.utf8.count == bytes.count else { return nil }
    }

    package var description: String {
        var digits: [UInt8] = []
        var rest = id / Self.letters.count
        while rest > 0 || digits.count < 2 {
            digits.append(Self.symbols[rest % Self.symbols.count])
            rest /= Self.symbols.count
        }
        return String(decoding: [Self.letters[id % Self.letters.count]] + digits.reversed(), as: UTF8.self)
    }
}

/// An item ready to be stored, with the hashing already done so that the writer does none.
package struct Arrival: Sendable {
    package let key: String
    package let item: Item
    let site: String?
    let link: Int?
    let digest: Int?
    /// Whether it comes from another reader, whose id for it may not be the feed's own.
    var isProvisional = false

    /// - Parameter item: An item that has a title.
    package init(key: String, item: Item) {
        self.key = key
        self.item = item
        site = item.url.flatMap({ WebAddress($0) })?.site
        link = item.url.flatMap(Self.linkHash)
        digest = item.body.map { Int(truncatingIfNeeded: StableHash($0.content).value) }
    }

    static func linkHash(_ url: String) -> Int? {
        url.linkKey.nonBlank.map { Int(truncatingIfNeeded: StableHash($0).value) }
    }
}
