import PluginKit

/// Lemmy instances. Feeds are `HOST`, `HOST/c/NAME` or `HOST/c/NAME/SORT`.
///
/// An id holds only on the instance that gave it, so items are `HOST/post/ID` and `HOST/comment/ID`.
struct LemmySource: ThreadSource, LinkSource {
    let descriptor = SourceDescriptor(
        name: "lemmy", title: "Lemmy", feeds: ["programming.dev/c/swift", "programming.dev/c/swift/New"],
        patterns: ["*/c/*", "*/post/*", "*/comment/*", "!*@*"])

    private let pageSize = 30
    private let commentLimit = 300

    func feed(for text: String, in context: SourceContext) async throws -> String? {
        if let (name, host) = text.removingPrefix("!")?.cut(at: "@") { return "\(host)/c/\(name)" }
        guard let address = WebAddress(pasted: text), address.segments.count == 2, address.segments[0] == "c",
            try await NodeInfo.software(of: address.authority, in: context) == "lemmy"
        else { return nil }
        return "\(address.authority)/c/\(address.segments[1])"
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let path = request.feed.split(separator: "/").map(String.init)
        let isCommunity = (3...4).contains(path.count) && path[1] == "c"
        guard let host = path.first, path.count == 1 || isCommunity else {
            throw AggError(.misuse, "There is no feed lemmy:\(request.feed).", remedy: "Try lemmy:HOST/c/COMMUNITY.")
        }
        let sort = path.count == 4 ? path[3] : "Hot"
        var parameters = [("sort", sort), ("limit", String(pageSize))]
        if isCommunity { parameters.append(("community_name", path[2])) }
        // Some versions page by cursor and the rest by number, so our cursor says which it is.
        if let (name, value) = request.cursor?.cut(at: "=") { parameters.append((name, value)) }
        let list: PostList = try await API(host: host, context: context).get("post/list", parameters)
        let number = request.cursor.map { $0.removingPrefix("page=").flatMap { Int($0) } } ?? 1
        let next = list.nextPage.map { "page_cursor=" + $0 } ?? number.map { "page=\($0 + 1)" }
        let isShortPage = list.posts.count < pageSize && list.nextPage == nil
        let isLastPage = isShortPage || list.posts.isEmpty
        return Page(
            title: isCommunity ? "!\(path[2])" : host, items: list.posts.map { $0.item(on: host) },
            next: isLastPage ? nil : next,
            isRanked: sort != "New")
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let path = request.id.split(separator: "/").map(String.init)
        guard path.count == 3 else {
            throw AggError(.misuse, "`\(request.id)` is not a Lemmy id.", remedy: "Ids look like lemmy:HOST/post/123.")
        }
        let api = API(host: path[0], context: context)
        let isComment = path[1] == "comment"
        let post =
            isComment
            ? String(try await api.get("comment", [("id", path[2])], as: OneComment.self).commentView.post.id) : path[2]
        // Without `type_=All`, an instance whose default is Local has no comments for a remote community.
        let list: CommentList = try await api.get(
            "comment/list", [("post_id", post), ("max_depth", "8"), ("sort", "Hot"), ("type_", "All")])
        let view = try await api.get("post", [("id", post)], as: OnePost.self).postView
        let isShort = list.comments.count >= commentLimit || list.comments.contains(where: \.hasUnfetchedReplies)
        return Discussion(
            item: view.item(on: api.host), comments: list.comments.map { $0.comment(on: api.host) },
            focus: isComment ? request.id : nil,
            notice: isShort
                ? "Lemmy gives at most \(commentLimit) comments, 8 levels deep; the rest are on the site." : nil)
    }

    func item(at link: String, in context: SourceContext) async throws -> ItemLink? {
        guard let address = WebAddress(pasted: link), case let path = address.segments, path.count >= 2,
            ["post", "comment"].contains(path[0]), Int(path[1]) != nil,
            try await NodeInfo.software(of: address.authority, in: context) == "lemmy"
        else { return nil }
        let focus = path.count == 3 && Int(path[2]) != nil ? "\(address.authority)/comment/\(path[2])" : nil
        return ItemLink(id: "\(address.authority)/\(path[0])/\(path[1])", focus: focus)
    }
}

/// Version 3 of the API, which 1.0 still serves.
private struct API {
    private struct Refusal: Decodable { let error: String }

    let host: String
    let context: SourceContext

    func get<Value: Decodable>(_ path: String, _ parameters: [(String, String)], as type: Value.Type = Value.self)
        async throws -> Value
    {
        let response = try await context.http.send(
            HTTPRequest("https://\(host)/api/v3/\(path)?\(WebAddress.query(parameters))"))
        guard response.status >= 400, let code = try? response.decode(Refusal.self).error else {
            return try response.requiringSuccess().decode()
        }
        // Nearly every refusal is a 400, even the rate limit.
        if code == "rate_limit_error" || response.status == 429 {
            throw AggError.throttled(by: host, until: response.retryDate)
        }
        throw response.status == 404 || code.hasPrefix("couldnt_find")
            ? AggError(.notFound, "\(host) does not know that community or post.", remedy: "Try its home instance.")
            : AggError(.failed, "\(host) refused: \(code).", remedy: "It may not serve readers without an account.")
    }
}
