import AggKit
import FoundationEssentials

/// A story with its comments in reading order.
package struct StoredThread: Sendable, Hashable {
    package struct Entry: Sendable, Hashable {
        package let key: ItemKey
        package var comment: Comment
        package let depth: Int
        /// Whether it arrived since the last visit.
        private let isUnseen: Bool
        /// Whether the user has muted its author.
        package var isMuted = false
        /// Whether the user has asked to see its text although its author is muted.
        package var isRevealed = false
        /// The user's note on its author.
        package var authorNote: String?
        /// Whether the comment itself is saved.
        package var isSaved = false
        /// Whether it was made a favourite on its site from this device.
        package var isFavorite = false
        package var isDownvoted = false
        /// Whether the user has flagged it from this device.
        package var isFlagged = false

        package init(key: ItemKey, comment: Comment, depth: Int, isNew: Bool) {
            self.key = key
            self.comment = comment
            self.depth = depth
            isUnseen = isNew
        }

        /// Whether it is news: it arrived since the last visit, and its author is not muted.
        package var isNew: Bool { isUnseen && !isMuted }

        /// Whether its text is folded away because its author is muted. Its replies still show.
        package var hidesText: Bool { isMuted && !isRevealed }

        /// The comment that this one replies to, if it is in the thread.
        package var parent: ItemKey? {
            depth == 0 ? nil : comment.parent.map { ItemKey(source: key.source, id: $0) }
        }
    }

    package var story: StoredItem
    package var entries: [Entry]
    /// The comment to show first.
    package var focus: ItemKey?
    package var viewer: String?
    package var notice: String?
    package var poll: [PollOption]?
    /// What the site let the user do to the story when the thread was fetched.
    package var permissions: Permissions = []
    package var fetchedAt: Date?
    /// Whether it has been shown or watched, without which no comment is new.
    package var wasVisited = false
    package var position: ThreadPosition?

    package init(story: StoredItem, entries: [Entry]) {
        self.story = story
        self.entries = entries
    }

    /// The thread narrowed to the entries that `isWanted` picks and their ancestors.
    package func keeping(_ isWanted: (Entry) -> Bool) -> StoredThread {
        var kept: [Entry] = []
        var ancestorDepth = -1
        for entry in entries.reversed() where isWanted(entry) || entry.depth <= ancestorDepth {
            kept.append(entry)
            ancestorDepth = entry.depth - 1
        }
        var thread = self
        thread.entries = kept.reversed()
        return thread
    }

    /// Whether the logged-in user wrote the comment.
    package func isOwn(_ entry: Entry) -> Bool { viewer != nil && entry.comment.author == viewer }

    /// The badge of a comment's author: "you" for the user, and "OP" for whoever posted the story.
    package func role(of author: String?) -> String? {
        guard let author else { return nil }
        if author == viewer { return "you" }
        return author == story.item.author ? "OP" : nil
    }
}
