import Model

/// What came of an ``Action``.
package struct Outcome: Sendable, Hashable {
    /// How much of a screen the action may have put out of date.
    package enum Extent: Sendable, Hashable {
        case nothing
        /// The marks on items, but not which items are listed.
        case marks
        /// The names and the order of lists, but not their items.
        case names
        /// Which lists there are, and which items they have.
        case rows
    }

    /// A sentence that says what was done.
    package var message: String?
    /// What else the user should know.
    package var notices: [Notice]
    /// The step that takes the action back, if it changed anything that can be.
    package var undo: UndoOffer?
    /// What was done that cannot be taken back, such as "subscribing to a private feed". Undo then says so, and stops there.
    var irreversibleChange: String?
    package var extent: Extent
    /// The list that a reader should go to now.
    package var destination: Place?
    /// The feeds that were added or edited, as they now are.
    package var feeds: [Feed]
    /// The story that was submitted.
    package var story: StoredItem?
    /// A warning that the user must agree to. If it is set, nothing was done.
    package var question: String?

    package init(
        _ message: String? = nil, undo: UndoOffer? = nil, extent: Extent = .nothing, notices: [Notice] = [],
        destination: Place? = nil, feeds: [Feed] = []
    ) {
        self.message = message
        self.undo = undo
        self.extent = extent
        self.notices = notices
        self.destination = destination
        self.feeds = feeds
    }

    /// The outcome of an action that waits for the user to agree to a warning.
    init(asking warning: String) {
        self.init()
        question = warning
    }
}
