import AggKit

/// A question about items, in the one language of `find`, `--where`, mutes, views and the reader.
package indirect enum Query: Sendable, Hashable {
    package enum Mark: String, Sendable, CaseIterable {
        case unread, read, saved
    }

    package enum Measure: String, Sendable {
        case score, comments
    }

    /// Words to look for in a text.
    package struct Sought: Sendable {
        let text: String
        let isPrefix: Bool
    }

    /// Words that must stand together, in this order.
    case text(String, isPrefix: Bool = false, inTitle: Bool = false)
    case author(String)
    case site(String)
    case feed(String)
    case tag(String)
    case marked(Mark)
    case measure(Measure, ClosedRange<Int>)
    case since(seconds: Double)
    case not(Query)
    case all([Query])
    case any([Query])

    /// Every condition, however deeply it sits.
    package var leaves: [Query] {
        switch self {
        case .not(let query): query.leaves
        case .all(let queries), .any(let queries): queries.flatMap(\.leaves)
        default: [self]
        }
    }

    /// The words whose presence makes an item match.
    package var soughtTexts: [Sought] {
        switch self {
        case .text(let text, let isPrefix, _): [Sought(text: text, isPrefix: isPrefix)]
        case .all(let queries), .any(let queries): queries.flatMap(\.soughtTexts)
        default: []
        }
    }
}
