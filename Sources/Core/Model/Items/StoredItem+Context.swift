import AggKit

extension StoredItem {
    /// The title of the story that a comment is under, if it is listed on its own.
    package var storyTitle: String? { item.context?.story }

    /// The opening words of what such a comment answers. In the inbox, they are the user's own.
    package var parentWords: String? { item.context?.parent?.content }

    /// What introduces ``parentWords``.
    package var parentLabel: String { feed.key.pseudoFeed == .inbox ? "you said" : "in reply to" }
}
