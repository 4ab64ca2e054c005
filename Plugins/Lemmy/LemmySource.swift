import PluginKit

/// Lemmy instances. See ``Target`` for items.
///
/// Feeds are `home`, `HOST`, `HOST/c/NAME`, `HOST/c/NAME/SORT`, `HOST/u/NAME` and `HOST/u/NAME/comments`.
struct LemmySource: ThreadSource, LinkSource {
    let descriptor = SourceDescriptor(
        name: "lemmy", title: "Lemmy", feeds: ["programming.dev/c/swift", "programming.dev/c/swift/New", "home"],
        patterns: ["*/c/*", "*/u/*", "*/post/*", "*/comment/*", "!*@*"],
        limits: [RequestLimit(requests: 180, seconds: 60)],
        fields: ["title", "url", "author", "published", "score", "comments"],
        lists: [NamedFeed("home", title: "Subscribed")])

    private let pageSize = 30

    func feed(for text: String, in context: SourceContext) async throws -> String? {
        if let (name, host) = text.removingPrefix("!")?.cut(at: "@") { return "\(host)/c/\(name)" }
        guard let address = WebAddress(pasted: text), case let path = address.segments, path.count == 2,
            ["c", "u"].contains(path[0]),
            try await NodeInfo.software(of: address.authority, in: context) == "lemmy"
        else { return nil }
        return "\(address.authority)/\(path[0])/\(path[1])"
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        if request.feed == "home" {
            let api = try await LemmyAPI.home(in: context)
            let subscribed = ("type_", api.version.spelling(of: "Subscribed"))
            return try await page(titled: "Lemmy home", [subscribed], sort: "New", from: request.cursor, at: api)
        }
        let path = request.feed.split(separator: "/").map(String.init)
        if let feed = PersonFeed(path: path) { return try await feed.page(from: request.cursor, in: context) }
        let isCommunity = (3...4).contains(path.count) && path[1] == "c"
        guard let host = path.first, path.count == 1 || isCommunity else {
            throw AggError(
                .misuse, "There is no feed lemmy:\(request.feed).",
                remedy: "Try home, HOST/c/COMMUNITY, HOST/u/NAME or HOST/u/NAME/comments.")
        }
        // A logged-in user's request names the type `All`, since the instance would otherwise use their own default.
        let api = try await LemmyAPI.at(host, in: context)
        let everything = api.session == nil ? [] : [("type_", api.version.spelling(of: "All"))]
        let page = try await page(
            titled: isCommunity ? "!\(path[2])" : host, isCommunity ? [("community_name", path[2])] : everything,
            sort: path.count == 4 ? path[3] : "Hot", from: request.cursor, at: api)
        if request.isFirstFetch { try await context.store.setValue(host, for: Self.newestInstance) }
        return page
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let target = try Target(request.id)
        let api = try await LemmyAPI.at(target.host, in: context)
        let story: ThreadStory = try await request.isBulk ? .previewing(target, at: api) : .opening(target, at: api)
        var tree = try await CommentTree(of: story.number, from: api)
        if target.isComment { try await tree.fetchMissing(around: target.number) }
        let viewer = try await Viewer(readingAt: api, isBulk: request.isBulk)
        let comments = tree.views.map { view in
            var comment = view.comment(from: api.origin)
            comment.permissions = viewer?.permissions(on: comment) ?? []
            return comment
        }
        return Discussion(
            item: story.item, comments: comments, focus: target.isComment ? request.id : nil, viewer: viewer?.handle,
            notice: tree.notice, permissions: viewer?.permissions(on: story.item))
    }

    func item(at link: String, in context: SourceContext) async throws -> ItemLink? {
        guard let address = WebAddress(pasted: link), case let path = address.segments, path.count >= 2,
            ["post", "comment"].contains(path[0]), Int(path[1]) != nil,
            try await NodeInfo.software(of: address.authority, in: context) == "lemmy"
        else { return nil }
        let focus = path.count == 3 && Int(path[2]) != nil ? "\(address.authority)/comment/\(path[2])" : nil
        // A linked comment is asked for by its own id, since it may lie deeper than the post's thread is fetched.
        return ItemLink(id: focus ?? "\(address.authority)/\(path[0])/\(path[1])", focus: focus)
    }

    private func page(
        titled title: String, _ scope: [(String, String)], sort: String, from text: String?, at api: LemmyAPI
    )
        async throws -> Page
    {
        let cursor = PageCursor(text)
        var parameters = scope + api.version.parameters(sortingBy: sort) + [("limit", String(pageSize))]
        // An account on 1.0 can have every listed post marked read, which a refresh must not do.
        if api.version == .v4 { parameters.append(("mark_as_read", "false")) }
        let list: LemmyPostList = try await api.get("post/list", parameters + cursor.parameters)
        let posts = try cursor.isRepeated(by: list.views) ? [] : list.views
        let isShortPage = posts.count < pageSize && list.nextPage == nil
        let isLastPage = isShortPage || posts.isEmpty
        return Page(
            title: title, site: "https://\(api.host)/", items: posts.map { $0.item(from: api.origin) },
            next: isLastPage ? nil : cursor.next(after: posts, token: list.nextPage), isRanked: sort != "New")
    }
}
