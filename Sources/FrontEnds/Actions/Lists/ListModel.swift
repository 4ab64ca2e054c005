import Model
import Support

/// Which rows of a list a reader wants.
package struct ListRequest: Sendable, Hashable {
    package let place: Place
    package let isUnreadOnly: Bool
    /// `nil` for the list's own order.
    package let order: Selection.Order?
    package var limit: Int
    /// Where an earlier batch of rows ended.
    package var after: Cursor?

    /// The user's filter and order apply only to news. Saved items and searches are wanted whole, in their own order.
    package init(_ place: Place, as uiState: UIState, limit: Int, after: Cursor? = nil) {
        self.place = place
        isUnreadOnly = uiState.isUnreadOnly && place.isOfNews
        order = place.isOfNews ? uiState.order : nil
        self.limit = limit
        self.after = after
    }

    /// What a reader says in place of rows.
    ///
    /// - Parameter mutedCount: How many items the user's mutes hide from the list.
    package func emptyMessage(mutedCount: Int) -> String {
        if mutedCount > 0 { return "Your mutes hide \(mutedCount.counting("item")) here." }
        if isUnreadOnly { return "All caught up." }
        switch place {
        case .saved: return "Nothing is saved yet. What you save is kept here for good."
        case .watched: return "No thread is watched."
        case .history: return "You have opened nothing yet."
        case .inbox: return "No replies to you yet."
        case .found(""): return "Search for words, or narrow with `site:`, `author:`, `since:2d` or `score:>100`."
        case .searched(let search) where search.words.isEmpty: return "Search all of the site, not just what is stored."
        case .found, .searched: return "Nothing matches."
        case .timeline, .view, .tag, .feed: return "There are no items here yet."
        }
    }
}

/// A batch of a list's rows from the library, with all else that a reader shows of it.
package struct ListModel: Sendable {
    package var rows: [StoredItem]
    /// Where the rows end, if the library may hold more.
    package var next: Cursor?
    /// The library's highest ref when the rows were read. An item with a higher ref arrived later.
    package var lastRef: Ref?
    /// Where a search matched each row.
    package var excerpts: [ItemKey: Excerpt] = [:]
    /// How many items the user's mutes hide, if they hide all.
    package var mutedCount = 0
    /// Why the list may not be what the user expects, such as a view that no longer works.
    package var notices: [Notice] = []

    package init(rows: [StoredItem] = [], next: Cursor? = nil, lastRef: Ref? = nil) {
        self.rows = rows
        self.next = next
        self.lastRef = lastRef
    }
}

/// What came of asking a site for more of a list.
package struct RemotePage: Sendable {
    /// The results of a site's search. The items of any other list go to the library, and are listed from there.
    package var rows: [StoredItem] = []
    package var hasMore: Bool
    /// How many results a site's search has in all.
    package var total: Int?
    package var notices: [Notice] = []

    package init(hasMore: Bool) { self.hasMore = hasMore }
}
