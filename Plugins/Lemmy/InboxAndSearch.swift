import FoundationEssentials
import PluginKit

/// The inbox and searches, where the two versions of the API differ most.
extension LemmySource: InboxSource, SearchSource, DiscussionSource {

    private struct Notifications: Decodable {
        let items: [Notification]
        let nextPage: String?
    }

    private struct Hits: Decodable {
        let posts: [PostView]
        let comments: [CommentView]
        let nextPage: String?

        func items(from origin: ViewOrigin) -> [Item] {
            posts.map { $0.item(from: origin) } + comments.map { $0.item(from: origin) }
        }
    }

    /// The key of the instance whose feed was last added or tried, which is searched when nobody is logged in.
    static let newestInstance = "instance"
    private static let hitsOnPage = 30
    private static let repliesOnPage = 50

    func inbox(in context: SourceContext) async throws -> [Item] { try await inbox(since: .distantFuture, in: context) }

    func inbox(since: Date, in context: SourceContext) async throws -> [Item] {
        let api = try await LemmyAPI.home(in: context)
        let own = await OwnWords(at: api)
        guard api.version == .v3 else { return try await notifications(since: since, answering: own, at: api) }
        let replies = try await comments(in: "user/replies", since: since, answering: own, at: api)
        let mentions = try await comments(in: "user/mention", since: since, answering: own, at: api)
        return (replies + mentions).withoutRepeats
    }

    /// Version 4's inbox, which pages by a token.
    private func notifications(since: Date, answering own: OwnWords, at api: LemmyAPI) async throws -> [Item] {
        try await .paging(backTo: since) { cursor in
            let parameters = [("limit", "\(Self.repliesOnPage)"), ("page_cursor", cursor)]
            let list: Notifications = try await api.get("account/notification/list", parameters)
            return Page(
                items: list.items.compactMap { $0.comment.map(own.item) ?? $0.post?.item(from: api.origin) },
                next: list.nextPage)
        }
    }

    /// One of version 3's two lists, which page by number.
    private func comments(in path: String, since: Date, answering own: OwnWords, at api: LemmyAPI) async throws
        -> [Item]
    {
        try await .paging(backTo: since) { cursor in
            let number = cursor.flatMap { Int($0) } ?? 1
            let parameters = [
                ("sort", "New"), ("limit", "\(Self.repliesOnPage)"), ("unread_only", "false"), ("page", "\(number)"),
            ]
            let views = try await api.get(path, parameters, as: CommentList.self).views
            let next = views.count < Self.repliesOnPage ? nil : String(number + 1)
            return Page(items: views.map(own.item), next: next)
        }
    }

    func search(_ request: SearchRequest, in context: SourceContext) async throws -> SearchResults {
        guard let api = try await searchedInstance(in: context) else {
            throw AggError(.loginRequired, "There is no instance to search until you log in to one or add its feed.")
        }
        let type = api.version.spelling(of: request.kind == .story ? "Posts" : "Comments")
        var parameters: [(String, String?)] = [("type_", type), ("limit", "\(Self.hitsOnPage)")]
        guard api.version == .v3 else {
            parameters += [("search_term", request.words), ("creator_username", request.author)]
            return try await request.results { cursor in
                let hits: Hits = try await api.get("search", parameters + [("page_cursor", cursor)])
                return Page(items: hits.items(from: api.origin), next: hits.nextPage)
            }
        }
        let sort = request.order == .recent ? "New" : "TopAll"
        parameters += [("q", request.words), ("sort", sort), ("listing_type", "All"), ("page", "\(request.page)")]
        if let author = request.author {
            parameters.append(("creator_id", try await api.person(named: author).id.map(String.init)))
        }
        let items = try await api.get("search", parameters, as: Hits.self).items(from: api.origin)
        return request.results(items, hasMore: items.count == Self.hitsOnPage)
    }

    func discussions(of url: String, in context: SourceContext) async throws -> [Item] {
        guard let api = try await searchedInstance(in: context) else { return [] }
        let parameters =
            switch api.version {
            case .v3: [("q", url), ("type_", "Url"), ("listing_type", "All"), ("sort", "TopAll")]
            case .v4: [("search_term", url), ("type_", "posts"), ("post_url_only", "true")]
            }
        return try await api.get("search", parameters + [("limit", "50")], as: Hits.self).items(from: api.origin)
    }

    /// The user's instance, or else that of the last added feed.
    func usualInstance(in context: SourceContext) async throws -> String? {
        if let session = try await LemmySession.stored(in: context) { return session.server }
        return try await context.store.value(for: Self.newestInstance)
    }

    /// The usual instance. Its version is asked, since 1.0 searches poorly in version 3.
    private func searchedInstance(in context: SourceContext) async throws -> LemmyAPI? {
        guard let host = try await usualInstance(in: context) else { return nil }
        return try await .inOwnVersion(host, in: context)
    }
}

/// An entry of version 4's inbox. Only replies and mentions are wanted.
private struct Notification: Decodable {
    private(set) var comment: CommentView?
    private(set) var post: PostView?

    private enum CodingKeys: String, CodingKey { case notification, data }
    private struct Reason: Decodable { let kind: String? }

    private struct Subject: Decodable {
        private enum CodingKeys: String, CodingKey { case type = "type_" }

        let type: String
    }

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        let isForUser = try fields.decode(Reason.self, forKey: .notification).kind != "subscribed"
        switch try fields.decode(Subject.self, forKey: .data).type {
        case "comment" where isForUser: comment = try fields.decode(CommentView.self, forKey: .data)
        case "post" where isForUser: post = try fields.decode(PostView.self, forKey: .data)
        default: break
        }
    }
}
