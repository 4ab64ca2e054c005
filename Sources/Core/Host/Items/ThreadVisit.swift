import Library
import Model

/// Where the user is in a thread, and how they have changed its folds since they opened it.
package struct ThreadVisit: Sendable {
    /// A change to the whole thread, which came before the changes to single comments.
    package enum Sweep: String, Sendable {
        /// Every top-level comment was folded.
        case folded
        /// Every comment was unfolded.
        case unfolded
    }

    /// The comment at the top of the screen, or `nil` for the story.
    package var top: ItemKey?
    package var selected: ItemKey?
    package var sweep: Sweep?
    package var folded: Set<ItemKey> = []
    package var unfolded: Set<ItemKey> = []

    package init() {}

    /// The stored position, with this visit's changes.
    func position(in story: ItemKey, of threads: ThreadTable<ReadWrite>) throws -> ThreadPosition {
        var position = try threads.position(in: story) ?? ThreadPosition()
        position.top = top
        position.topLine = 0
        position.selected = selected
        guard sweep != nil || !folded.isEmpty || !unfolded.isEmpty else { return position }

        let collapsed = try threads.collapsedComments(of: story)
        var toFold = folded
        var toUnfold = unfolded
        switch sweep {
        case .folded: toFold.formUnion(try threads.topLevelComments(of: story).subtracting(unfolded))
        case .unfolded: toUnfold.formUnion(position.folded.union(collapsed).subtracting(folded))
        case nil: break
        }
        position.folded = position.folded.subtracting(toUnfold).union(toFold.subtracting(collapsed))
        position.unfolded = position.unfolded.subtracting(toFold).union(toUnfold.intersection(collapsed))
        return position
    }
}
