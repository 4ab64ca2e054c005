import PluginKit

/// The logged-in user, and what they may do in a thread. That is the same on any instance, as changes go to their own.
struct Viewer {
    let handle: String
    private let downvotes: DownvotePolicy

    /// Returns `nil` if nobody is logged in.
    init?(readingAt api: LemmyAPI, isBulk: Bool) async throws {
        guard let session = try await LemmySession.stored(in: api.context) else { return nil }
        handle = session.handle
        let stored = try await DownvotePolicy.stored(for: session.server, in: api.context)
        // Only a thread that the user opens on their own instance is worth a further request, and none fails for it.
        let shouldAsk = api.session != nil && !isBulk && stored?.isFresh != true
        let fresh = shouldAsk ? try? await DownvotePolicy.fetch(from: api) : nil
        downvotes = fresh ?? stored ?? DownvotePolicy()
    }

    func permissions(on comment: Comment) -> Permissions {
        comment.state == .live ? permissions(author: comment.author, isComment: true) : []
    }

    func permissions(on post: Item) -> Permissions { permissions(author: post.author, isComment: false) }

    private func permissions(author: String?, isComment: Bool) -> Permissions {
        if author == handle { return [.edit, .delete] }
        return downvotes.allows(onComment: isComment) ? .downvote : []
    }
}
