import FoundationEssentials
import PluginKit

struct BlueskyTimeline: Decodable {
    struct Entry: Decodable {
        /// Why the post is in the feed. A repost has both fields, and a pinned post neither.
        struct Reason: Decodable {
            let by: Actor?
            let indexedAt: Date?
        }

        struct Lineage: Decodable {
            /// A post above the reply. A deleted post has no author.
            struct Ancestor: Decodable { let author: Actor? }

            let parent, root: Ancestor?
            let grandparentAuthor: Actor?

            /// Who the reply is known to stand under.
            var authors: [Actor] { [parent?.author, grandparentAuthor, root?.author].compactMap { $0 } }
        }

        let post: BlueskyPost
        let reason: Reason?
        let reply: Lineage?

        /// Who put it in the feed.
        var sender: Actor { reason?.by ?? post.author }

        func isHidden(for preferences: Preferences) -> Bool {
            let ofSender = Moderation(labels: nil, author: sender, for: preferences)
            let isMutedRepost = reason?.by?.viewer?.mutedOnlyReposts == true
            let answersMuted = reply?.parent?.author?.viewer?.isMutedOrBlocked == true
            return post.moderation(for: preferences).refusal != nil || ofSender.refusal != nil || isMutedRepost
                || answersMuted
        }

        func item(for preferences: Preferences) -> Item {
            var item = post.item(for: preferences)
            guard let sharer = reason?.by else { return item }
            item.author = "\(post.author.name) (reposted by \(sharer.name))"
            item.published = reason?.indexedAt ?? item.published
            return item
        }
    }

    var feed: [Entry]
    let cursor: String?

    func page(for preferences: Preferences) -> Page {
        let visible = feed.filter { !$0.isHidden(for: preferences) }
        let items = visible.map { $0.item(for: preferences) }.withoutRepeats
        var page = Page(site: BlueskySource.site, items: items, next: cursor)
        // Only a logged-out reader gets the notice. A logged-in user has chosen not to see these posts.
        if visible.count < feed.count, preferences.did == nil {
            page.notice = "Some posts are hidden by moderators, or from readers who are not logged in."
        }
        return page
    }
}

struct BlueskyPostList: Decodable {
    let posts: [BlueskyPost]
    let cursor: String?
}

struct Threadgate: Decodable {
    struct Rules: Decodable { let hiddenReplies: [String]? }

    let record: Rules?
}

struct ThreadAnswer: Decodable {
    /// A post in the thread's tree. `post` is `nil` if it is deleted or blocked. A class, since it holds its parent.
    final class Node: Decodable {
        let post: BlueskyPost?
        let parent: Node?
        let replies: [Node]?
    }

    let thread: Node
    let threadgate: Threadgate?

    /// The thread from the earliest post that can be reached, or `nil` if the one asked for cannot be shown.
    func discussion(for preferences: Preferences) -> Discussion? {
        let upwards = sequence(first: thread, next: \.parent).prefix { node in
            node.post.map { $0.moderation(for: preferences).refusal == nil } == true
        }
        let chain = Array(upwards.reversed())
        guard let top = chain.first, let root = top.post else { return nil }
        let between = zip(chain, chain.dropFirst()).compactMap { parent, node in
            node.post?.comment(under: parent.post?.id, isHiddenByThreadAuthor: false, for: preferences)
        }
        let hidden = Set((threadgate ?? root.threadgate)?.record?.hiddenReplies ?? [])
        return Discussion(
            item: root.item(for: preferences),
            comments: between + Self.comments(under: thread, hiding: hidden, for: preferences), focus: between.last?.id,
            notice: top.parent == nil ? nil : "This answers a post that is deleted, blocked or hidden.",
            permissions: root.permissions(for: preferences))
    }

    private static func comments(under node: Node, hiding hidden: Set<String>, for preferences: Preferences)
        -> [Comment]
    {
        (node.replies ?? []).flatMap { reply -> [Comment] in
            guard let post = reply.post else { return [] }
            let comment = post.comment(
                under: node.post?.id, isHiddenByThreadAuthor: hidden.contains(post.uri), for: preferences)
            return [comment] + comments(under: reply, hiding: hidden, for: preferences)
        }
    }
}
