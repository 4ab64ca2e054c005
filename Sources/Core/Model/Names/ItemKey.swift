import AggKit

/// An item's or a comment's id everywhere, such as `hn:8863`: its source's name, and what tells it apart there.
package struct ItemKey: Sendable, Hashable, CustomStringConvertible {
    package let description: String

    /// A key as it was stored or typed.
    package init(_ text: String) { description = text }

    package init(source: String, id: String) { description = source + ":" + id }

    /// The name of the source that the item came from.
    package var source: String { description.cut(at: ":")?.before ?? description }

    /// Whether the item's id is a feed's own, which means nothing outside that feed.
    package var isOfFeed: Bool { source == "feed" }

    /// What follows the source's name.
    package var id: String { description.cut(at: ":")?.after ?? description }
}

extension ItemKey: Codable {
    package init(from decoder: any Decoder) throws { description = try String(from: decoder) }
    package func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}
