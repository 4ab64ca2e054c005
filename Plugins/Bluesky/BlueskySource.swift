import PluginKit

/// Bluesky's public API. Feeds are `ACTOR`, `ACTOR/feed/KEY` and `ACTOR/lists/KEY`; items are `DID/KEY`.
struct BlueskySource: ThreadSource, LinkSource {
    let descriptor = SourceDescriptor(
        name: "bluesky", title: "Bluesky", feeds: ["bsky.app", "bsky.app/feed/whats-hot"],
        patterns: ["bsky.app/profile/*", "bsky.app/hashtag/*", "at://*", "@*.*"])

    private struct Identity: Decodable { let did: String }
    private struct Refusal: Decodable { let error, message: String? }

    /// The path of a web page for each kind of record.
    private let collections = [
        "app.bsky.feed.generator": "feed", "app.bsky.graph.list": "lists", "app.bsky.feed.post": "post",
    ]

    func feed(for text: String, in context: SourceContext) throws -> String? {
        if text.contains("bsky.app/hashtag/") {
            throw AggError(
                .failed, "Bluesky shows hashtags only to those logged in.", remedy: "Follow a custom feed instead.")
        }
        let path = path(of: text)
        let isProfile = path.count == 1
        let isFeedOrList = path.count == 3 && path[1] != "post"
        return isProfile || isFeedOrList ? path.joined(separator: "/") : nil
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let path = request.feed.split(separator: "/").map(String.init)
        let paging = [("limit", "50")] + (request.cursor.map { [("cursor", $0)] } ?? [])
        let timeline: Timeline
        if path.count == 1 {
            let parameters = [("actor", path[0]), ("filter", "posts_and_author_threads")]
            timeline = try await call("app.bsky.feed.getAuthorFeed", parameters + paging, in: context)
        } else if path.count == 3, path[1] != "post",
            let collection = collections.first(where: { $0.value == path[1] })?.key
        {
            let uri = "at://\(try await did(of: path[0], in: context))/\(collection)/\(path[2])"
            let isFeed = path[1] == "feed"
            let method = isFeed ? "getFeed" : "getListFeed"
            let name = isFeed ? "feed" : "list"
            timeline = try await call("app.bsky.feed." + method, [(name, uri)] + paging, in: context)
        } else {
            throw AggError(
                .misuse, "There is no feed bluesky:\(request.feed).",
                remedy: "Try HANDLE, HANDLE/feed/KEY or HANDLE/lists/KEY.")
        }
        var seen: Set<String> = []
        // Someone who reposts their own post has it twice in their feed.
        let items = timeline.feed.filter { !$0.post.isHidden }.map(\.item).filter { seen.insert($0.id).inserted }
        var page = Page(
            title: path.count == 1 ? "@" + path[0] : "Bluesky \(path[2])", items: items,
            next: timeline.feed.isEmpty ? nil : timeline.cursor, isRanked: path.dropFirst().first == "feed")
        if timeline.feed.contains(where: \.post.isHidden) {
            page.notice = "Some authors hide their posts from readers who are not logged in."
        }
        return page
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let (actor, key) = request.id.cut(at: "/") ?? (request.id, "")
        let parameters = [("uri", "at://\(actor)/app.bsky.feed.post/\(key)"), ("depth", "20")]
        let asked = try await call("app.bsky.feed.getPostThread", parameters, in: context, as: ThreadAnswer.self).thread
        let chain = Array(sequence(first: asked, next: \.parent).prefix { $0.visiblePost != nil }.reversed())
        guard let root = chain.first?.visiblePost else {
            throw AggError(.notFound, "That post is deleted, blocked or hidden from readers who are not logged in.")
        }
        let between = zip(chain, chain.dropFirst()).compactMap { $1.post?.comment(under: $0.post?.id) }
        return Discussion(item: root.item, comments: between + asked.comments, focus: between.last?.id)
    }

    func item(at link: String, in context: SourceContext) -> ItemLink? {
        let path = path(of: link)
        return path.count == 3 && path[1] == "post" ? ItemLink(id: "\(path[0])/\(path[2])") : nil
    }

    /// What follows `bsky.app/profile/` in the address of whatever `text` names.
    private func path(of text: String) -> [String] {
        if let handle = text.removingPrefix("@") { return handle.contains("@") ? [] : [handle] }
        if let uri = text.removingPrefix("at://") {
            return uri.split(separator: "/").map { collections[String($0)] ?? String($0) }
        }
        guard let address = WebAddress(pasted: text), address.site == "bsky.app" else { return [] }
        return Array(address.segments.dropFirst())
    }

    private func did(of actor: String, in context: SourceContext) async throws -> String {
        if actor.hasPrefix("did:") { return actor }
        return try await call("com.atproto.identity.resolveHandle", [("handle", actor)], in: context, as: Identity.self)
            .did
    }

    private func call<Value: Decodable>(
        _ method: String, _ parameters: [(String, String)], in context: SourceContext, as type: Value.Type = Value.self
    ) async throws -> Value {
        let url = "https://public.api.bsky.app/xrpc/\(method)?\(WebAddress.query(parameters))"
        let response = try await context.http.send(HTTPRequest(url))
        if response.status == 400 || response.status == 401, let refusal = try? response.decode(Refusal.self) {
            throw AggError(
                .failed, "Bluesky says: \(refusal.message ?? refusal.error ?? "no").",
                remedy: "Check the handle; some feeds are only for those logged in.")
        }
        return try response.requiringSuccess().decode()
    }
}
