import PluginKit

/// The post at the top of a thread.
///
/// When a logged-in user fetches a post, Lemmy marks it and its comments read. No parameter turns that off.
struct ThreadStory {
    let number: Int
    let item: Item

    /// Fetches the post as the user, which marks it read on their instance.
    static func opening(_ target: Target, at api: LemmyAPI) async throws -> ThreadStory {
        ThreadStory(try await target.post(at: api), from: api.origin)
    }

    /// Fetches the post and marks nothing read. The item does not say whether the user has upvoted it.
    static func previewing(_ target: Target, at api: LemmyAPI) async throws -> ThreadStory {
        var anonymous = api
        anonymous.session = nil
        if !api.origin.isPrivate {
            do {
                return try await opening(target, at: anonymous)
            } catch let error as AggError where error.kind == .notFound && api.session != nil {
                // It may be in a community that only logged-in users can see.
            }
        }
        return try await hiddenStory(of: target, at: api)
    }

    private init(_ view: PostView, from origin: ViewOrigin) {
        number = view.post.id
        item = view.item(from: origin)
    }

    /// Gets a post from one of its comments, each of which includes it, or else by looking up its address.
    private static func hiddenStory(of target: Target, at api: LemmyAPI) async throws -> ThreadStory {
        if let post = try await anyComment(of: target, at: api)?.postView {
            return ThreadStory(
                post, from: ViewOrigin(host: api.host, isLoggedIn: false, isPrivate: api.origin.isPrivate))
        }
        guard let post = try await api.resolve("https://\(api.host)/\(target.kind)/\(target.number)").post else {
            throw AggError(.notFound, "\(api.host) does not know that post.")
        }
        // Lemmy 1.0 leaves the community's privacy out of this answer.
        return ThreadStory(post, from: ViewOrigin(host: api.host, isLoggedIn: false, isPrivate: true))
    }

    private static func anyComment(of target: Target, at api: LemmyAPI) async throws -> CommentView? {
        guard target.isComment else {
            return try await api.comments(on: target.number, under: nil, depth: 1, sort: "New").first
        }
        return try await api.get("comment", [("id", "\(target.number)")], as: OneComment.self).commentView
    }
}
