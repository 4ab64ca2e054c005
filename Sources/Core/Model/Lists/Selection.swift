/// Which stored items to list, and in what order.
package struct Selection: Sendable, Hashable {
    package enum Scope: Sendable, Hashable {
        case subscriptions
        case feeds([FeedKey])
        /// All that is stored, in a feed or not.
        case everything
        case saved
        /// What the user has opened.
        case history

        /// Whether the user put its items there one by one, so that neither a mute nor a feed's order applies.
        package var isPersonal: Bool { self == .saved || self == .history }
    }

    package enum Order: String, Sendable, CaseIterable {
        case mix, new, old, top
    }

    package var scope: Scope
    /// `nil` is the scope's default: the last saved or opened first, newest first for everything, and otherwise `mix`.
    package var order: Order?
    /// All must hold.
    package var conditions: [Query] = []
    package var appliesMutes: Bool
    /// Whether the scope's feeds were chosen by their tags. A feed that is asked for by name overrules its mute.
    package var isScopedByTags = false
    /// Whether stories that have left a ranked feed follow its current ranking.
    package var includesDropped = false
    /// Where the page before ended. Unlike `offset`, it skips and repeats nothing when rows come and go.
    package var after: Cursor?
    /// Rows to pass over, for a caller that can keep nothing between pages.
    package var offset = 0
    /// `nil` lists all.
    package var limit: Int?

    package init(_ scope: Scope, limit: Int? = nil) {
        self.scope = scope
        self.limit = limit
        appliesMutes = !scope.isPersonal
    }

    /// Narrows the selection to the matches of a search, which sees muted items too.
    package mutating func search(for query: Query) {
        conditions.append(query)
        appliesMutes = false
    }

    /// The same selection with no limit on its rows.
    package var unlimited: Selection {
        var selection = self
        selection.limit = nil
        return selection
    }
}

/// Some rows of a ``Selection``.
package struct ItemPage: Sendable {
    package let items: [StoredItem]
    /// Where to go on from, or `nil` if the rows ran out.
    package let next: Cursor?
    /// The highest ref so far in the whole library. An item with a higher one arrived after this page was read.
    package let lastRef: Ref

    package init(items: [StoredItem], next: Cursor?, lastRef: Ref) {
        self.items = items
        self.next = next
        self.lastRef = lastRef
    }
}
