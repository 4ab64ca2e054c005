import FoundationEssentials
import PluginKit

/// The inbox and searches, which Bluesky gives only to those who are logged in.
extension BlueskySource: InboxSource, SearchSource, DiscussionSource {
    private struct Notifications: Decodable {
        struct Entry: Decodable { let uri, reason: String }

        let notifications: [Entry]
        let cursor: String?
    }

    func inbox(in context: SourceContext) async throws -> [Item] { try await inbox(since: .distantFuture, in: context) }

    func inbox(since: Date, in context: SourceContext) async throws -> [Item] {
        let api = try await BlueskyAPI.home(in: context)
        let reasons = ["reply", "mention", "quote"]
        // `getPosts` takes no more than 25.
        let parameters = reasons.map { ("reasons", $0) } + [("limit", "25")]
        return try await .paging(backTo: since) { cursor in
            let list: Notifications = try await api.call(
                "app.bsky.notification.listNotifications", parameters + [("cursor", cursor)])
            // A notification lacks a post's counts, pictures and labels.
            let uris = list.notifications.filter { reasons.contains($0.reason) }.map(\.uri)
            return Page(items: await withContext(try await api.posts(uris), at: api), next: list.cursor)
        }
    }

    /// The replies as items, each with its thread's first post and the user's post that it answers.
    private func withContext(_ replies: [BlueskyPost], at api: BlueskyAPI) async -> [Item] {
        let preferences = api.preferences
        let lineages = Dictionary(replies.map { ($0.id, $0.record.reply) }) { first, _ in first }.compactMapValues {
            $0
        }
        let uris = Set(lineages.values.flatMap { [$0.root.uri, $0.parent.uri] }.compactMap { $0 })
        // A failure is ignored, since the replies matter more than their context.
        let above = (try? await api.posts(uris.sorted())) ?? []
        return replies.items(for: preferences).map { reply in
            guard let lineage = lineages[reply.id] else { return reply }
            let own = above.first { $0.uri == lineage.parent.uri && $0.author.did == preferences.did }
            let root = above.first { $0.uri == lineage.root.uri && $0.uri != own?.uri }
            var item = reply
            item.context = ReplyContext(story: root?.headline(for: preferences), parent: .text(own?.record.text))
            return item
        }
    }

    func search(_ request: SearchRequest, in context: SourceContext) async throws -> SearchResults {
        let api = try await BlueskyAPI.home(in: context)
        var parameters = [("q", request.words.nonBlank ?? "*"), ("sort", request.order == .recent ? "latest" : "top")]
        if let author = request.author { parameters.append(("author", author.removingPrefix("@") ?? author)) }
        if let since = request.since { parameters.append(("since", since.formatted(.iso8601))) }
        return try await request.results { try await api.search(parameters, from: $0) }
    }

    func discussions(of url: String, in context: SourceContext) async throws -> [Item] {
        guard try await BlueskySession.stored(in: context) != nil else { return [] }
        return try await BlueskyAPI.home(in: context).search([("q", url), ("url", url), ("sort", "top")], from: nil)
            .items
    }
}

extension BlueskyAPI {
    func search(_ parameters: [(String, String?)], from cursor: String?) async throws -> Page {
        let paging = [("limit", "25"), ("cursor", cursor)]
        let list: BlueskyPostList = try await call("app.bsky.feed.searchPosts", parameters + paging)
        let items = list.posts.items(for: preferences)
        return Page(site: BlueskySource.site, items: items, next: list.posts.isEmpty ? nil : list.cursor)
    }
}
