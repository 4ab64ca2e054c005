/// A list as the user last saw it. Marking it all read leaves out what they have had no chance to see.
package struct ShownList: Sendable, Hashable {
    package let place: Place
    /// The library's highest ref when the list was read. An item with a higher ref arrived later.
    package let lastRef: Ref?
    /// The rows on screen, which may include later items.
    package let rows: Set<Ref>
    /// Items that belong to the list, but that the screen is keeping back until the user asks for them.
    package let withheld: Set<ItemKey>
    /// The order that it was shown in, if not its own. An order by time or points also lists what has left a ranking.
    package var order: Selection.Order?

    package init(_ place: Place, lastRef: Ref? = nil, rows: Set<Ref> = [], withheld: Set<ItemKey> = []) {
        self.place = place
        self.lastRef = lastRef
        self.rows = rows
        self.withheld = withheld
    }
}
