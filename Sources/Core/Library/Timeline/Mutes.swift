import Model
import SQLite

/// The user's mutes. Mutes of whole feeds or tags are kept apart, since opening a feed by name overrules them.
struct Mutes {
    struct OfFeeds {
        /// The query as it was written, with its views not expanded.
        let query: Query
        let feeds: Set<Int>
    }

    private(set) var ofFeeds: [OfFeeds] = []
    private var others: [(written: Query, expanded: Query)] = []

    fileprivate init<Access>(in tables: Tables<Access>) throws {
        for text in try tables.filters.mutes() {
            // A faulty mute hides nothing. Under a negation, a name that stands for nothing would hide everything.
            guard let query = try tables.filters.workingQuery(stored: text) else { continue }
            let expanded = try tables.filters.expandingViews(in: query)
            if let feeds = try Self.feeds(namedBy: expanded, in: tables) {
                ofFeeds.append(OfFeeds(query: query, feeds: feeds))
            } else {
                others.append((query, expanded))
            }
        }
    }

    /// A query for all that is hidden by the mutes of content, such as words or sites.
    var ofContent: Query { .any(others.map(\.expanded)) }

    /// The feed mutes that apply when `feeds` are opened by name: the mutes that name none of them.
    func ofFeeds(besides feeds: Set<Int>) -> [OfFeeds] { ofFeeds.filter { $0.feeds.isDisjoint(with: feeds) } }

    /// The feed mutes that apply in a tag's list: every mute except one that would hide the whole tag.
    func ofFeeds(inTagWith feeds: Set<Int>) -> [OfFeeds] { ofFeeds.filter { !$0.feeds.isSuperset(of: feeds) } }

    /// The mutes that apply to a selection, with their views expanded.
    func applying<Access>(to selection: Selection, in tables: Tables<Access>) throws -> [Query] {
        var ofFeeds = ofFeeds
        if case .feeds(let keys) = selection.scope {
            let feeds = Set(try keys.compactMap(tables.feeds.id(of:)))
            ofFeeds = selection.isScopedByTags ? self.ofFeeds(inTagWith: feeds) : self.ofFeeds(besides: feeds)
        }
        let askedFor = selection.conditions.flatMap(\.alternatives).filter(\.isName)
        let applying = (others.map(\.written) + ofFeeds.map(\.query)).filter { mute in
            !mute.alternatives.allSatisfy(askedFor.contains)
        }
        return try applying.map { try tables.filters.expandingViews(in: $0) }
    }

    /// The feeds that a query names, or `nil` if it says anything else.
    private static func feeds<Access>(namedBy query: Query, in tables: Tables<Access>) throws -> Set<Int>? {
        var ids: Set<Int> = []
        for alternative in query.alternatives {
            switch alternative {
            case .feed(let name): ids.formUnion(try tables.feeds.ids(named: name))
            case .tag(let tag): ids.formUnion(try tables.feeds.ids(tagged: tag))
            default: return nil
            }
        }
        return ids
    }
}

extension Tables {
    /// A condition that holds if `muted` does not hide the item `i`.
    func isUnmuted(by muted: Query) throws -> SQL {
        try QueryCompiler(tables: self, lookup: .remembered).condition(for: .not(muted))
    }

    /// The mutes. A listing asks for them several times, so a snapshot, which cannot change, parses them only once.
    func mutes() throws -> Mutes {
        if let mutes = remembered.mutes { return mutes }
        let mutes = try Mutes(in: self)
        if Access.self == ReadOnly.self { remembered.mutes = mutes }
        return mutes
    }
}

extension Query {
    fileprivate var isName: Bool {
        switch self {
        case .feed, .tag: true
        default: false
        }
    }
}
