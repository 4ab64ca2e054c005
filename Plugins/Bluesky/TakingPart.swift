import FoundationEssentials
import PluginKit

/// A like or a reply is a record that the user writes into their own repository.
extension BlueskySource: VoteSource, ReplySource, DeleteSource {
    private struct Write: Encodable {
        let repo, collection: String
        var rkey: String?
        var record: NewRecord?
    }

    private struct NewRecord: Encodable {
        private enum CodingKeys: String, CodingKey {
            case createdAt, subject, text, facets, reply
            case type = "$type"
        }

        let type: String
        let createdAt: Date
        var subject: Reference?
        var text: String?
        var facets: [NewFacet]?
        var reply: BlueskyRecord.Lineage?
    }

    /// The last like. It is stored so that it can be taken straight back, since a post shows a like only after a while.
    private struct Like: Codable { let post, uri: String? }

    private static let likes = "app.bsky.feed.like"
    private static let posts = "app.bsky.feed.post"

    func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        let session = try await BlueskySession.required(in: context)
        let api = BlueskyAPI(session: session, context: context)
        let post = try await post(id, at: api)
        var write = Write(repo: session.did, collection: Self.likes)
        if isUpvoted {
            // A second like replaces the first.
            write.record = NewRecord(
                type: Self.likes, createdAt: .now, subject: Reference(uri: post.uri, cid: post.cid))
            let like: Reference = try await api.send(write, to: "com.atproto.repo.createRecord").decode()
            return try await context.store.setValue(encoding: Like(post: post.uri, uri: like.uri), for: "like")
        }
        let last = try await context.store.value(Like.self, for: "like")
        for uri in Set([post.viewer?.like, last?.post == post.uri ? last?.uri : nil].compactMap { $0 }) {
            write.rkey = RecordURI(uri)?.key
            try await api.send(write, to: "com.atproto.repo.deleteRecord")
        }
    }

    func post(_ reply: ReplyRequest, in context: SourceContext) async throws {
        try reply.requireLength(reply.text.count, atMost: 300)
        try reply.requireLength(reply.text.utf8.count, atMost: 3000, unit: "bytes")
        let session = try await BlueskySession.required(in: context)
        let api = BlueskyAPI(session: session, context: context)
        let parent = try await post(reply.id, at: api)
        // Checked here, since the server would accept the reply, and no thread would show it.
        guard parent.viewer?.replyDisabled != true else {
            throw AggError(.failed, "That thread's author does not allow you to reply.")
        }
        let reference = Reference(uri: parent.uri, cid: parent.cid)
        let record = NewRecord(
            type: Self.posts, createdAt: reply.startedAt, text: reply.text,
            facets: try await NewFacet.all(in: reply.text, at: api),
            reply: BlueskyRecord.Lineage(root: parent.record.reply?.root ?? reference, parent: reference))
        // A retry has the same key and record, and so cannot post twice.
        let write = Write(repo: session.did, collection: Self.posts, rkey: recordKey(for: reply), record: record)
        try await api.send(write, to: "com.atproto.repo.putRecord")
    }

    func delete(_ id: String, in context: SourceContext) async throws {
        let session = try await BlueskySession.required(in: context)
        let api = BlueskyAPI(session: session, context: context)
        guard let (actor, key) = id.cut(at: "/"), try await api.did(of: actor) == session.did else {
            throw AggError(.failed, "Only its author can delete that post.")
        }
        // Deleting a record that is gone already is no error.
        try await api.send(
            Write(repo: session.did, collection: Self.posts, rkey: key), to: "com.atproto.repo.deleteRecord")
        // The repository is asked, since threads go on showing the post for a while.
        do {
            let parameters = [("repo", session.did), ("collection", Self.posts), ("rkey", key)]
            _ = try await api.call("com.atproto.repo.getRecord", parameters, as: Reference.self)
        } catch let error as AggError where error.kind == .notFound {
            return
        }
        throw AggError(.failed, "Bluesky still has that post.", remedy: "Try again.")
    }

    private func post(_ id: String, at api: BlueskyAPI) async throws -> BlueskyPost {
        let (actor, key) = id.cut(at: "/") ?? (id, "")
        guard let post = try await api.posts([BlueskyPost.uri(of: "\(api.did(of: actor))/\(key)")]).first else {
            throw AggError(.notFound, "That post is deleted or blocked.")
        }
        return post
    }

    /// A reply's record key: microseconds and ten more bits, in base 32. The part below a second hashes `reply.key`.
    private func recordKey(for reply: ReplyRequest) -> String {
        let alphabet = Array("234567abcdefghijklmnopqrstuvwxyz")
        let fractions: UInt64 = 1_000_000 << 10
        let fraction = reply.key.utf8.reduce(0) { ($0 * 131 + UInt64($1)) % fractions }
        let number = UInt64(max(reply.startedAt.timeIntervalSince1970, 0)) &* fractions &+ fraction
        return String((0..<13).reversed().map { alphabet[Int((number >> (5 * $0)) & 31)] })
    }
}
