import PluginKit

/// Bluesky, whose items are `DID/KEY`.
///
/// Feeds are `home`, `search/WORDS`, `ACTOR`, `ACTOR/replies`, `ACTOR/feed/KEY` and `ACTOR/lists/KEY`.
/// A handle can change or pass to someone else, so a feed that is named by one moves to its DID.
struct BlueskySource: ThreadSource, LinkSource, VoteNamingSource {
    static let site = "https://bsky.app/"

    let descriptor = SourceDescriptor(
        name: "bluesky", title: "Bluesky", feeds: ["bsky.app", "bsky.app/feed/whats-hot", "home"],
        patterns: ["bsky.app/profile/*", "bsky.app/hashtag/*", "at://*", "@*.*"],
        fields: ["url", "author", "published", "score", "comments", "body"],
        lists: [NamedFeed("home", title: "Following"), NamedFeed("bsky.app/feed/whats-hot", title: "Discover")])
    let voteKind = VoteKind.like

    func feed(for text: String, in context: SourceContext) async throws -> String? {
        if text.contains("bsky.app/hashtag/"), let tag = path(of: text).first {
            guard try await BlueskySession.stored(in: context) != nil else {
                throw AggError(
                    .failed, "Bluesky shows hashtags only to those logged in.",
                    remedy: "Log in, or subscribe to a custom feed instead.")
            }
            return "search/#" + tag
        }
        let path = path(of: text)
        let isProfile = path.count == 1
        let isFeedOrList = path.count == 3 && path[1] != "post"
        return isProfile || isFeedOrList ? path.joined(separator: "/") : nil
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        if request.feed == "home" {
            let api = try await BlueskyAPI.home(in: context)
            var timeline = try await api.timeline("getTimeline", [], from: request.cursor)
            timeline.feed.removeAll { api.preferences.home.hides($0, from: api.session?.did) }
            var page = timeline.page(for: api.preferences)
            page.title = "Bluesky home"
            return page
        }
        if let words = request.feed.removingPrefix("search/") {
            var page = try await BlueskyAPI.home(in: context).search(
                [("q", words), ("sort", "latest")], from: request.cursor)
            page.title = "Bluesky " + words
            return page
        }
        let path = request.feed.split(separator: "/").map(String.init)
        let api = try await BlueskyAPI.reading(in: context)
        let hasReplies = path.count == 2 && path[1] == "replies"
        if path.count == 1 || hasReplies {
            return try await posts(by: path[0], withReplies: hasReplies, from: request.cursor, api: api)
        }
        guard path.count == 3, path[1] != "post",
            let collection = RecordURI.pathWords.first(where: { $0.value == path[1] })?.key
        else {
            throw AggError(
                .misuse, "There is no feed bluesky:\(request.feed).",
                remedy: "Try home, search/WORDS, HANDLE, HANDLE/replies, HANDLE/feed/KEY or HANDLE/lists/KEY.")
        }
        let did = try await api.did(of: path[0])
        let isFeed = path[1] == "feed"
        let subject = (isFeed ? "feed" : "list", "at://\(did)/\(collection)/\(path[2])")
        let timeline = try await api.timeline(isFeed ? "getFeed" : "getListFeed", [subject], from: request.cursor)
        var page = timeline.page(for: api.preferences)
        page.title = "Bluesky \(path[2])"
        page.isRanked = isFeed
        page.movedTo = did == path[0] ? nil : "\(did)/\(path[1])/\(path[2])"
        return page
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let api = try await BlueskyAPI.reading(in: context)
        let parameters = [("uri", BlueskyPost.uri(of: request.id)), ("depth", "20")]
        let answer: ThreadAnswer = try await api.call("app.bsky.feed.getPostThread", parameters)
        guard var discussion = answer.discussion(for: api.preferences) else {
            let reader = api.session == nil ? "from readers who are not logged in" : "by your settings on Bluesky"
            throw AggError(.notFound, "That post is deleted, blocked or hidden \(reader).")
        }
        discussion.viewer = api.session?.handle
        return discussion
    }

    func item(at link: String, in context: SourceContext) -> ItemLink? {
        let path = path(of: link)
        return path.count == 3 && path[1] == "post" ? ItemLink(id: "\(path[0])/\(path[2])") : nil
    }

    /// The path after `bsky.app/profile/` for a handle, an `at://` URI or a link: `@ann.test` gives `["ann.test"]`.
    func path(of text: String) -> [String] {
        if let handle = text.removingPrefix("@") { return handle.contains("@") ? [] : [handle] }
        if let uri = text.removingPrefix("at://") {
            return uri.split(separator: "/").map { RecordURI.pathWords[String($0)] ?? String($0) }
        }
        guard let address = WebAddress(pasted: text), address.site == "bsky.app" else { return [] }
        return Array(address.segments.dropFirst())
    }

    private func posts(by actor: String, withReplies: Bool, from cursor: String?, api: BlueskyAPI) async throws -> Page
    {
        let parameters = [
            ("actor", actor), ("filter", withReplies ? "posts_with_replies" : "posts_and_author_threads"),
        ]
        let timeline = try await api.timeline("getAuthorFeed", parameters, from: cursor)
        let senders = timeline.feed.map(\.sender)
        var page = timeline.page(for: api.preferences)
        if actor.hasPrefix("did:") {
            page.title = senders.first { $0.did == actor }.map { "@" + $0.name }
        } else {
            page.title = "@" + actor
            page.movedTo = senders.first { $0.name == actor.lowercased() }?.did
            // A failure is ignored: the page is usable without the DID, which is asked for again at the next refresh.
            if page.movedTo == nil, cursor == nil { page.movedTo = try? await api.did(of: actor) }
        }
        if withReplies {
            page.title = page.title.map { $0 + " with replies" }
            page.movedTo = page.movedTo.map { $0 + "/replies" }
        }
        return page
    }
}
