import PluginKit

/// Changes to the user's own posts and comments. They go to the user's own instance, wherever a post was read.
extension LemmySource: EditSource, DeleteSource {
    /// The request body for an edit or a deletion. Fields that are `nil` are left out.
    private struct Change: Encodable {
        private enum CodingKeys: String, CodingKey {
            case content, body, url, deleted
            case post = "post_id"
            case comment = "comment_id"
            case thumbnail = "custom_thumbnail"
        }

        var post, comment: Int?
        var content, body, url, thumbnail: String?
        var deleted: Bool?
    }

    /// A post or a comment, as far as changing it goes.
    private struct Writing {
        let author: Int?
        let text: String
        let editedAt: String?
        let isDeleted, isRemoved: Bool
        let post: LemmyPost?

        init(_ answer: Changed) throws {
            post = answer.postView?.post
            if let view = answer.commentView {
                author = view.creator.id
                text = view.comment.content
                editedAt = view.comment.updated ?? view.comment.updatedAt
                isDeleted = view.comment.deleted
                isRemoved = view.comment.removed
            } else if let view = answer.postView {
                author = view.creator?.id
                text = view.post.body ?? ""
                editedAt = view.post.updated ?? view.post.updatedAt
                isDeleted = view.post.deleted == true
                isRemoved = view.post.removed == true
            } else {
                throw AggError(
                    .unreadable, "Lemmy's answer holds no post or comment.", remedy: "Its API may have changed.")
            }
        }
    }

    func sourceText(of id: String, in context: SourceContext) async throws -> String {
        let api = try await LemmyAPI.home(in: context)
        return try await editable(Target(id).copy(at: api), at: api).text
    }

    func setText(_ text: String, of id: String, in context: SourceContext) async throws {
        let original = try Target(id)
        if original.isComment {
            try ReplyRequest(id: id, text: text).requireLength(text.utf16.count, atMost: Self.longestComment)
        }
        let api = try await LemmyAPI.home(in: context)
        let target = try await original.copy(at: api)
        let before = try await editable(target, at: api)
        guard before.text != text else { return }
        // Early releases of 0.19 remove a link that an edit leaves out, and later ones replace the thumbnail.
        let change =
            before.post.map { Change(post: $0.id, body: text, url: $0.url, thumbnail: $0.thumbnailUrl) }
            ?? Change(comment: target.number, content: text)
        let after = try Writing(await api.send(change, to: target.kind, method: .put).decode())
        // The instance may rewrite the text's links, and then only the time shows the edit.
        guard after.text == text || after.editedAt != before.editedAt else {
            throw AggError(.failed, "\(api.host) did not take the new text.", remedy: "Try again.")
        }
    }

    func delete(_ id: String, in context: SourceContext) async throws {
        let api = try await LemmyAPI.home(in: context)
        let target = try await Target(id).copy(at: api)
        // Lemmy refuses to delete anything twice.
        guard try await !isGone(target, at: api) else { return }
        var change = target.isComment ? Change(comment: target.number) : Change(post: target.number)
        change.deleted = true
        // Every version serves this path under version 3 of the API.
        var oldAPI = api
        oldAPI.version = .v3
        do {
            try await oldAPI.send(change, to: target.kind + "/delete")
        } catch let error as AggError where error.kind == .notFound {
            // The instance may not find the post that it has just deleted, and the next request tells.
        }
        guard try await isGone(target, at: api) else {
            throw AggError(.failed, "\(api.host) still has that \(target.kind).", remedy: "Try again.")
        }
    }

    /// A deleted comment keeps its place, but on 1.0 a deleted post can vanish.
    private func isGone(_ target: Target, at api: LemmyAPI) async throws -> Bool {
        let canVanish = !target.isComment && api.version == .v4
        do {
            return try await own(target, at: api).isDeleted
        } catch let error as AggError where error.kind == .notFound && canVanish {
            return true
        }
    }

    private func own(_ target: Target, at api: LemmyAPI) async throws -> Writing {
        let writing = try Writing(await api.get(target.kind, [("id", String(target.number))]))
        guard writing.author == api.session?.userID else {
            throw AggError(.failed, "Only its author can change that \(target.kind).")
        }
        return writing
    }

    private func editable(_ target: Target, at api: LemmyAPI) async throws -> Writing {
        let writing = try await own(target, at: api)
        guard !writing.isDeleted, !writing.isRemoved else {
            throw AggError(.failed, "That \(target.kind) has been deleted or removed.")
        }
        return writing
    }
}
