import AggKit

/// A question about items, in the one language of `find`, `--where`, mutes, views and the reader.
package indirect enum Query: Sendable, Hashable {
    package enum Mark: String, Sendable, CaseIterable {
        case unread, read, saved, watched
        /// In the inbox.
        case reply
    }

    /// Something that an item can carry.
    package enum Content: String, Sendable {
        case audio, video, image, comments
        /// Comments that have come since the thread was last opened.
        case newComments = "new-comments"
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
    /// A search of words, which one comment that the user has read must satisfy.
    case inComment(Query)
    case inItemOrComment(Query)
    /// A search of words that one text must satisfy without satisfying another.
    case words(Query, without: Query)
    /// A regular expression that ``TextPattern`` accepts.
    case titlePattern(String)
    case author(String)
    /// One person on one source, by their whole name.
    case person(Person)
    case site(String)
    /// Links with this address's path and parameters, on any site.
    case under(WebAddress)
    /// Part of the link.
    case url(String)
    case category(String)
    case has(Content)
    case feed(String)
    case tag(String)
    case marked(Mark)
    case measure(Measure, ClosedRange<Int>)
    case since(Moment)
    case before(Moment)
    case seen(since: Moment)
    case opened(since: Moment)
    case not(Query)
    case all([Query])
    case any([Query])

    /// The greatest ``depth`` of a query with its views expanded. SQLite cannot parse a much deeper condition.
    package static let depthLimit = 10

    /// How many `AND`s, `OR`s and `NOT`s stand above the deepest condition.
    package var depth: Int {
        switch self {
        case .not(let query): query.depth + 1
        case .all(let parts), .any(let parts): (parts.map(\.depth).max() ?? 0) + (parts.count > 1 ? 1 : 0)
        default: 0
        }
    }

    /// Every condition, however deeply it sits.
    package var leaves: [Query] {
        switch self {
        case .not(let query), .inComment(let query), .inItemOrComment(let query): query.leaves
        case .words(let wanted, let unwanted): wanted.leaves + unwanted.leaves
        case .all(let queries), .any(let queries): queries.flatMap(\.leaves)
        default: [self]
        }
    }

    /// The queries of which any one makes this one hold.
    package var alternatives: [Query] {
        switch self {
        case .any(let parts) where !parts.isEmpty: parts.flatMap(\.alternatives)
        case .all(let parts) where parts.count == 1: parts[0].alternatives
        default: [self]
        }
    }

    /// The words whose presence in its own text makes an item match.
    package var soughtTexts: [Sought] {
        switch self {
        case .text(let text, let isPrefix, _): [Sought(text: text, isPrefix: isPrefix)]
        case .all(let queries), .any(let queries): queries.flatMap(\.soughtTexts)
        case .inItemOrComment(let words), .words(let words, _): words.soughtTexts
        default: []
        }
    }
}
