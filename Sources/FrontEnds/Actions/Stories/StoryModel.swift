import AggKit
import Markup
import Model

/// Which item a reader wants to show, and which side of it.
package struct StoryRequest: Sendable, Hashable {
    package enum Subject: Sendable, Hashable {
        case item(ItemTarget)
        /// A link in a text, to a thread or to any web page.
        case link(String)
    }

    package enum Side: Sendable, Hashable {
        /// Whatever text is stored, with no request to any site.
        case preview
        /// The side that suits the item best.
        case best
        case text
        case article
        /// The thread with this key or comment in it or, with `nil`, the item's first.
        case thread(ItemKey?)
    }

    package var subject: Subject
    package var side: Side
    /// Whether the user has asked for the thread as it is this moment, however young the kept copy is.
    package var wantsFreshThread = false

    package init(_ subject: Subject, side: Side) {
        self.subject = subject
        self.side = side
    }
}

/// One side of an item as a reader shows it, and the way to its other sides.
package struct StoryModel: Sendable {
    package enum Side: Sendable, Hashable {
        case text, article
        case thread(ItemKey)
    }

    package var story: StoredItem
    package var side: Side
    package var text: RichText
    /// It may belong to another copy of the story, as when a blog's post is discussed on Hacker News.
    package var thread: StoredThread?
    /// Whether a fresh copy of the thread is on its way.
    package var isKeptCopy = false
    /// The keys of the story's threads, its own first.
    package var discussions: [ItemKey] = []
    package var hasOwnText = false
    /// Where the user left the item's text or its article, which may not be the side on show.
    package var progress: ReadingProgress?
    /// What the sources of the story, or of the thread on show, can do.
    package var capabilities: Set<Capability> = []
    package var notices: [Notice] = []
    /// Why the side could not be had. ``text`` is then whatever is stored.
    package var failure: AggError?

    package init(story: StoredItem, side: Side = .text, text: RichText = RichText(), thread: StoredThread? = nil) {
        self.story = story
        self.side = side
        self.text = text
        self.thread = thread
    }

    /// Whether it is a post whose thread is not kept, and is yet to come.
    package var awaitsThread: Bool { isKeptCopy && thread == nil }

    /// The item to name above ``text``. A reply is among its thread's comments, under the post that began the thread.
    package var headingItem: StoredItem {
        guard let thread, thread.entries.contains(where: { $0.key == story.key }) else { return story }
        return thread.story
    }

    /// The sides that a reader offers, in order.
    package var sides: [Side] {
        // A text post's text stands above its comments.
        let isAboveThread = story.isTextPost && !discussions.isEmpty
        let hasText = side == .text || (hasOwnText && !isAboveThread)
        return (hasText ? [.text] : []) + (story.hasArticle ? [.article] : []) + discussions.map(Side.thread)
    }

    /// Which of the item's texts is on show, or `nil` for a thread or a side that could not be had.
    package var textSide: ReadingProgress.Side? {
        guard failure == nil else { return nil }
        return switch side {
        case .text: .text
        case .article: .article
        case .thread: nil
        }
    }

    /// The position of the thread on show among ``discussions``.
    package var discussionIndex: Int? { discussions.firstIndex { side == .thread($0) } }

    /// The thread after the one on show, going round, or else the first.
    package var nextDiscussion: ItemKey? {
        guard let index = discussionIndex else { return discussions.first }
        return discussions[(index + 1) % discussions.count]
    }
}

extension StoredItem {
    /// Whether it links to a page other than its own thread.
    package var hasArticle: Bool { item.url != nil && !isTextPost }
}

extension StoryRequest.Side {
    /// Asks for one of the sides that an item offers.
    package init(_ side: StoryModel.Side) {
        switch side {
        case .text: self = .text
        case .article: self = .article
        case .thread(let key): self = .thread(key)
        }
    }
}
