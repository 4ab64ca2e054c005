import PluginKit

/// Calls the user's own server, which passes reads on, or without a login the public host, which takes no token.
struct BlueskyAPI {
    /// The server's word for why it turned a call away.
    struct Refusal: Decodable {
        let error, message: String?

        var problem: String { "Bluesky says: \(message ?? error ?? "no")." }

        /// Whether a record or a person is missing. Only the message tells a missing profile from a bad request.
        var isNotFound: Bool { error == "RecordNotFound" || message == "Profile not found" }
    }

    private struct Identity: Decodable { let did: String }

    private static let requestsForAPage = 5
    private static let postsInARequest = 25

    private(set) var session: BlueskySession?
    let context: SourceContext
    var preferences = Preferences()

    /// Asks as the user if there is one, with their preferences at hand.
    static func reading(in context: SourceContext) async throws -> BlueskyAPI {
        var api = BlueskyAPI(session: try await BlueskySession.stored(in: context), context: context)
        if api.session != nil { api.preferences = try await Preferences.current(at: api) }
        return api
    }

    /// As ``reading(in:)``, but throws if nobody is logged in.
    static func home(in context: SourceContext) async throws -> BlueskyAPI {
        _ = try await BlueskySession.required(in: context)
        return try await reading(in: context)
    }

    func did(of actor: String) async throws -> String {
        if actor.hasPrefix("did:") { return actor }
        let identity: Identity = try await call("com.atproto.identity.resolveHandle", [("handle", actor)])
        return identity.did
    }

    /// One page of posts. An empty page with a cursor is skipped, since the server filters each page after cutting it.
    func timeline(_ method: String, _ parameters: [(String, String?)], from start: String?) async throws
        -> BlueskyTimeline
    {
        var cursor = start
        for _ in 1...Self.requestsForAPage {
            let paging = [("limit", "50"), ("cursor", cursor)]
            let timeline: BlueskyTimeline = try await call("app.bsky.feed." + method, parameters + paging)
            cursor = timeline.cursor == cursor ? nil : timeline.cursor
            if !timeline.feed.isEmpty || cursor == nil { return BlueskyTimeline(feed: timeline.feed, cursor: cursor) }
        }
        return BlueskyTimeline(feed: [], cursor: cursor)
    }

    /// The posts, without those that are deleted or blocked.
    func posts(_ uris: [String]) async throws -> [BlueskyPost] {
        var posts: [BlueskyPost] = []
        for start in stride(from: 0, to: uris.count, by: Self.postsInARequest) {
            let parameters = uris[start...].prefix(Self.postsInARequest).map { ("uris", $0) }
            posts += try await call("app.bsky.feed.getPosts", parameters, as: BlueskyPostList.self).posts
        }
        return posts
    }

    func call<Value: Decodable>(_ method: String, _ parameters: [(String, String?)], as type: Value.Type = Value.self)
        async throws -> Value
    {
        var request = HTTPRequest("\(address(method))?\(WebAddress.query(parameters))")
        if session != nil { request.headers["atproto-accept-labelers"] = preferences.labelersHeader }
        return try await send(request).decode()
    }

    @discardableResult
    func send(_ body: some Encodable, to method: String) async throws -> HTTPResponse {
        try await send(.json(body, to: address(method)))
    }

    private func address(_ method: String) -> String {
        "\(session?.server ?? "https://public.api.bsky.app")/xrpc/\(method)"
    }

    private func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        // The session is read again, since an earlier call may have renewed it.
        let current = session == nil ? nil : try await BlueskySession.required(in: context)
        var response = try await context.http.send(request.authorized(by: current?.accessToken))
        if let current, response.endsToken {
            response = try await context.http.send(request.authorized(by: current.renewed(in: context).accessToken))
            if response.endsToken { throw AggError.sessionEnded(on: "Bluesky") }
        }
        guard let refusal = response.refusal else { return try response.requiringSuccess() }
        throw AggError(
            refusal.isNotFound ? .notFound : .failed, refusal.problem,
            remedy: session == nil ? "Check the handle; some feeds are only for those logged in." : nil)
    }
}

extension HTTPResponse {
    var refusal: BlueskyAPI.Refusal? { status == 400 || status == 401 ? try? decode() : nil }

    /// Whether the token was rejected. An expired token gets a 400 like any other refusal, so the code is checked.
    var endsToken: Bool { status == 401 || ["ExpiredToken", "InvalidToken"].contains(refusal?.error) }
}
