import PluginKit

/// Votes, saves and replies. They go to the user's own instance, wherever a post was read.
extension LemmySource: DownvoteSource, FormattingSource, FavoriteSource, ReplySource {
    /// The request body for a vote, a save or a reply. Fields that are `nil` are left out.
    private struct Action: Encodable {
        private enum CodingKeys: String, CodingKey {
            case score, save, content
            case post = "post_id"
            case comment = "comment_id"
            case parent = "parent_id"
            case isUpvote = "is_upvote"
        }

        var post, comment, parent, score: Int?
        var isUpvote, save: Bool?
        var content: String?

        static func on(_ target: Target) -> Action {
            target.isComment ? Action(comment: target.number) : Action(post: target.number)
        }
    }

    static let longestComment = 10_000

    func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        try await cast(isUpvoted ? .up : nil, on: Target(id), at: .home(in: context))
    }

    func downvote(_ id: String, in context: SourceContext) async throws {
        let target = try Target(id)
        let api = try await LemmyAPI.home(in: context)
        // Checked here, since 1.0 does not refuse a downvote that it forbids, and drops the user's upvote.
        guard try await DownvotePolicy.fetch(from: api).allows(onComment: target.isComment) else {
            throw AggError(.failed, "\(api.host) has turned downvotes off.")
        }
        try await cast(.down, on: target, at: api)
    }

    private func cast(_ vote: Vote?, on original: Target, at api: LemmyAPI) async throws {
        let target = try await original.copy(at: api)
        var action = Action.on(target)
        switch api.version {
        case .v3: action.score = vote?.rawValue ?? 0
        case .v4: action.isUpvote = vote.map { $0 == .up }
        }
        let changed: Changed = try await api.send(action, to: target.kind + "/like").decode()
        let isShown = changed.postView.map { $0.vote == vote } ?? changed.commentView.map { $0.vote == vote }
        guard isShown == true else { throw AggError(.failed, "\(api.host) did not count that.") }
    }

    func formatted(_ text: String, in context: SourceContext) -> Body { Body(text, format: .markdown) }

    func setFavorite(_ isFavorite: Bool, on id: String, in context: SourceContext) async throws {
        let api = try await LemmyAPI.home(in: context)
        let target = try await Target(id).copy(at: api)
        var save = Action.on(target)
        save.save = isFavorite
        try await api.send(save, to: target.kind + "/save", method: .put)
    }

    func post(_ reply: ReplyRequest, in context: SourceContext) async throws {
        try reply.requireLength(reply.text.utf16.count, atMost: Self.longestComment)
        let api = try await LemmyAPI.home(in: context)
        let target = try await Target(reply.id).copy(at: api)
        // This also proves that a parent comment exists. Given a missing parent, Lemmy would post at the top level.
        let post = try await target.post(at: api).post.id
        let parent = target.isComment ? target.number : nil
        // Lemmy has no idempotency key, so a retry first looks for the reply in the thread.
        if reply.isRepeat {
            let others = try await api.comments(on: post, under: parent, depth: 1, sort: "New")
            let own = others.filter { $0.creator.id == api.session?.userID && $0.ancestors.last == parent }
            if own.contains(where: { reply.hasSameWords(as: $0.comment.content) }) { return }
        }
        try await api.send(Action(post: post, parent: parent, content: reply.text), to: "comment")
    }
}
