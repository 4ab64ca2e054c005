import FoundationEssentials
import PluginKit

/// The calls that need a login. They all go to the user's own server, wherever a status was read.
extension MastodonSource: SearchSource, DiscussionSource, InboxSource, VoteSource, FavoriteSource, ReplySource {
    private struct Notification: Decodable {
        let id: String?
        let status: Status?
    }

    func search(_ request: SearchRequest, in context: SourceContext) async throws -> SearchResults {
        let api = try await MastodonAPI.home(in: context)
        let size = 40
        let words = request.words + (request.author.map { " from:" + $0 } ?? "")
        let hits = try await api.search([
            ("q", words), ("limit", "\(size)"), ("offset", "\((request.page - 1) * size)"),
        ])
        var results = request.results(hits.items(on: api.host, in: .public), hasMore: hits.count == size)
        if hits.isEmpty { results.notice = "A server finds only the posts that it has indexed, and some index none." }
        return results
    }

    /// Mastodon looks up only links that are trending, and answers 404 for any other.
    func discussions(of url: String, in context: SourceContext) async throws -> [Item] {
        guard let api = try await MastodonSession.stored(in: context)?.api(in: context) else { return [] }
        do {
            let statuses: [Status] = try await api.get("v1/timelines/link?url=" + url.percentEncoded)
            return statuses.items(on: api.host, in: .public)
        } catch let error as AggError where error.kind == .notFound {
            return []
        }
    }

    func inbox(in context: SourceContext) async throws -> [Item] { try await inbox(since: .distantFuture, in: context) }

    func inbox(since: Date, in context: SourceContext) async throws -> [Item] {
        let api = try await MastodonAPI.home(in: context)
        return try await .paging(backTo: since) { cursor in
            let query = WebAddress.query([
                ("types[]", "mention"), ("types[]", "quote"), ("limit", "80"), ("max_id", cursor),
            ])
            let notifications: [Notification] = try await api.get("v1/notifications?" + query)
            let items = await withContext(notifications.compactMap(\.status), at: api)
            return Page(items: items, next: notifications.last?.id)
        }
    }

    /// The statuses as items, each with the context of the status that it answers or quotes.
    private func withContext(_ replies: [Status], at api: MastodonAPI) async -> [Item] {
        // A failure is ignored, since the replies matter more than their context.
        let parents = (try? await api.statuses(Set(replies.compactMap(\.inReplyToId)).sorted())) ?? []
        let items = replies.flatMap { reply in
            let parent = parents.first { $0.id == reply.inReplyToId } ?? reply.quote?.quotedStatus
            return [reply].items(on: api.host, in: .notifications).map { shown in
                var item = shown
                item.context = parent?.context(of: shown, for: api.user)
                return item
            }
        }
        return items.withoutRepeats
    }

    func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws {
        let api = try await MastodonAPI.home(in: context)
        let status = try await ownCopy(of: StatusID(id), at: api)
        let path = "v1/statuses/\(status.id.percentEncoded)/\(isUpvoted ? "favourite" : "unfavourite")"
        let changed: Status = try await api.send(.form([], to: api.address(path))).decode()
        guard changed.favourited == isUpvoted else { throw AggError(.failed, "\(api.host) did not count that.") }
    }

    func setFavorite(_ isFavorite: Bool, on id: String, in context: SourceContext) async throws {
        try await setVote(isFavorite, on: id, in: context)
    }

    func post(_ reply: ReplyRequest, in context: SourceContext) async throws {
        let session = try await MastodonSession.required(in: context)
        let api = session.api(in: context)
        let parent = try await ownCopy(of: StatusID(reply.id), at: api)
        let accountDefault = try await Visibility.accountDefault(at: api)
        let answer = OutgoingReply(reply.text, to: parent, by: session.user, accountDefault: accountDefault)
        let limits = try await Limits(of: api)
        try reply.requireLength(answer.length(countingLinksAs: limits.link), atMost: limits.characters)
        // A retry first looks for the reply in the thread, since the server keeps an idempotency key for only an hour.
        if reply.isRepeat {
            let others = try await api.statusContext(of: parent.id).descendants
            let own = others.filter { $0.inReplyToId == parent.id && $0.account.acct == session.user }
            var sent = reply
            sent.text = answer.text
            if own.contains(where: { sent.hasSameWords(as: Content($0.content).text) }) { return }
        }
        var request = HTTPRequest.form(answer.fields, to: api.address("v1/statuses"))
        request.headers["Idempotency-Key"] = reply.key
        _ = try await api.send(request)
    }

    /// The status as the user's server has it, which fetches it from elsewhere if need be.
    private func ownCopy(of id: StatusID, at api: MastodonAPI) async throws -> Status {
        guard id.host != api.host else { return try await api.status(id.local) }
        let uri = try await MastodonAPI.at(id.host, in: api.context).status(id.local).uri
        guard let copy = try await api.search([("q", uri), ("resolve", "true")]).first(where: { $0.uri == uri }) else {
            throw AggError(
                .notFound, "\(api.host) could not get that post from \(id.host).",
                remedy: "One of the two servers may block the other.")
        }
        return copy
    }
}
