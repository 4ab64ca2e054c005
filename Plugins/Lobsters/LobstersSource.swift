import PluginKit

/// Lobsters, whose listings are its own paths: `hottest`, `newest`, `t/swift`, `domains/swift.org`, `~name/stories`.
struct LobstersSource: ThreadSource, LinkSource, DiscussionSource {
    // The site allows 30 requests a minute, and fewer over longer spans.
    let descriptor = SourceDescriptor(
        name: "lobsters", title: "Lobsters", feeds: ["hottest", "newest", "active", "t/swift"],
        patterns: ["lobste.rs/*"], hosts: ["lobste.rs"], pace: 2,
        limits: [RequestLimit(requests: 100, seconds: 600), RequestLimit(requests: 400, seconds: 3600)],
        refreshInterval: 900,
        fields: ["title", "url", "author", "published", "score", "comments", "categories"],
        limitation: "Lobsters has no supported way for a program to log in, vote or reply; use a browser.",
        lists: [
            NamedFeed("hottest", title: "Hottest"), NamedFeed("newest", title: "Newest"),
            NamedFeed("active", title: "Active"),
        ])

    let origin = "https://lobste.rs/"
    private let pageSize = 25

    func feed(for text: String, in context: SourceContext) -> String? {
        guard let address = WebAddress(pasted: text), address.site == "lobste.rs", !text.hasSuffix("rss") else {
            return nil
        }
        var path = address.segments
        if path.dropLast().last == "page" { path.removeLast(2) }
        if path.count == 2, path[0] == "u" { path = ["~" + path[1]] }
        if path.count == 1, path[0].hasPrefix("~") { path.append("stories") }
        if path.count == 2, path[0].hasPrefix("~"), path[1] == "threads" { path[1] = "comments" }
        if path.isEmpty { return "hottest" }
        return isListing(path) || commenter(in: path) != nil ? path.joined(separator: "/") : nil
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        var path = request.feed.split(separator: "/").map(String.init)
        if let name = commenter(in: path) { return try await comments(by: name, in: context) }
        guard isListing(path) else {
            throw AggError(
                .misuse, "There is no feed lobsters:\(request.feed).",
                remedy:
                    "Try hottest, newest, active, t/TAG, categories/NAME, domains/HOST, ~USER/stories or ~USER/comments."
            )
        }
        let isFrontPage = path == ["hottest"]
        let hasOnePage = path[0] == "categories"
        let number = request.cursor.flatMap { Int($0) } ?? 1
        if number > 1 { path = (isFrontPage ? [] : path) + ["page", String(number)] }
        let stories: [Story] = try await context.http.json(from: origin + path.joined(separator: "/") + ".json")
        let isLastPage = hasOnePage || stories.count < pageSize
        return Page(
            title: isFrontPage ? "Lobsters" : "Lobsters \(request.feed)", site: origin, items: stories.map(\.item),
            next: isLastPage ? nil : String(number + 1), isRanked: isFrontPage || request.feed == "active"
        )
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let story: Story
        do {
            story = try await context.http.json(from: "\(origin)s/\(request.id.percentEncoded).json")
        } catch let error as AggError where error.kind == .notFound {
            // Stories and comments have ids of the same form, so this may be a comment's.
            guard let link = try await storyOfComment(request.id, in: context) else { throw error }
            story = try await context.http.json(from: "\(origin)s/\(link.id.percentEncoded).json")
        }
        let comments = (story.comments ?? []).map { $0.comment(on: story.commentsUrl) }
        return Discussion(item: story.item, comments: comments, focus: comments.first { $0.id == request.id }?.id)
    }

    func item(at link: String, in context: SourceContext) async throws -> ItemLink? {
        guard let address = WebAddress(pasted: link), address.segments.count >= 2 else { return nil }
        return switch address.segments[0] {
        case "s": ItemLink(id: address.segments[1], focus: address.fragment?.removingPrefix("c_"))
        case "c": try await storyOfComment(address.segments[1], in: context)
        default: nil
        }
    }

    func discussions(of url: String, in context: SourceContext) async throws -> [Item] {
        let stories: [Story] = try await context.http.json(
            from: "\(origin)stories/url/all.json?url=\(url.percentEncoded)")
        return stories.map(\.item)
    }

    /// Finds a comment's story, from where the comment's short link redirects to.
    private func storyOfComment(_ id: String, in context: SourceContext) async throws -> ItemLink? {
        let response = try await context.http.send(
            HTTPRequest("\(origin)c/\(id.percentEncoded)", followsRedirects: false))
        let isRefusal = response.status >= 400 && response.status != 404
        if isRefusal { _ = try response.requiringSuccess() }
        guard let path = response.redirectTarget.flatMap({ WebAddress($0) })?.segments, path.count >= 2, path[0] == "s"
        else { return nil }
        return ItemLink(id: path[1], focus: id)
    }

    /// The name in `~NAME/comments`.
    private func commenter(in path: [String]) -> String? {
        path.count == 2 && path[1] == "comments" ? path[0].removingPrefix("~") : nil
    }

    private func isListing(_ path: [String]) -> Bool {
        switch path.count {
        case 1: ["hottest", "newest", "active"].contains(path[0])
        case 2: ["t", "categories", "domains"].contains(path[0]) || (path[0].hasPrefix("~") && path[1] == "stories")
        default: false
        }
    }
}
