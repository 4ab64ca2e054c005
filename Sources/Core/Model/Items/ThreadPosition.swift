import AggKit

/// Where the user left a thread. It names comments by their keys, so it holds when the thread has grown.
package struct ThreadPosition: Sendable, Hashable, Codable {
    /// The selected comment, or `nil` for the story.
    package var selected: ItemKey?
    /// The comment at the top of the screen, or `nil` for the story, and how many of its lines are above that.
    package var top: ItemKey?
    package var topLine = 0
    package var folded: Set<ItemKey> = []
    /// Comments that the site folds and the user has opened.
    package var unfolded: Set<ItemKey> = []

    package init() {}

    /// Whether the comment is folded, by the user or else by its site.
    package func folds(_ entry: StoredThread.Entry) -> Bool {
        entry.comment.isCollapsed ? !unfolded.contains(entry.key) : folded.contains(entry.key)
    }
}
