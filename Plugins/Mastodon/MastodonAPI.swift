import PluginKit

/// Calls one server: as the user if it is their own, and otherwise without a login.
struct MastodonAPI {
    private struct Refusal: Decodable { let error: String }

    private static let statusesInARequest = 20

    let host: String
    var token: String?
    var user: String?
    let context: SourceContext

    static func at(_ host: String, in context: SourceContext) async throws -> MastodonAPI {
        guard let session = try await MastodonSession.stored(in: context), session.server == host else {
            return MastodonAPI(host: host, context: context)
        }
        return session.api(in: context)
    }

    /// The user's own server.
    static func home(in context: SourceContext) async throws -> MastodonAPI {
        try await MastodonSession.required(in: context).api(in: context)
    }

    func address(_ path: String) -> String { "https://\(host)/api/\(path)" }

    func get<Value: Decodable>(_ path: String, as type: Value.Type = Value.self) async throws -> Value {
        try await send(HTTPRequest(address(path))).decode()
    }

    func status(_ id: String) async throws -> Status { try await get("v1/statuses/\(id.percentEncoded)") }

    /// The statuses that still exist. A server before 4.3 does not have this call.
    func statuses(_ ids: [String]) async throws -> [Status] {
        var statuses: [Status] = []
        for start in stride(from: 0, to: ids.count, by: Self.statusesInARequest) {
            let query = WebAddress.query(ids[start...].prefix(Self.statusesInARequest).map { ("id[]", $0) })
            statuses += try await get("v1/statuses?" + query, as: [Status].self)
        }
        return statuses
    }

    func statusContext(of id: String) async throws -> StatusContext {
        try await get("v1/statuses/\(id.percentEncoded)/context")
    }

    func search(_ parameters: [(String, String)]) async throws -> [Status] {
        struct Hits: Decodable { let statuses: [Status] }
        return try await get("v2/search?type=statuses&" + WebAddress.query(parameters), as: Hits.self).statuses
    }

    func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        let response = try await context.http.send(request.authorized(by: token))
        if token == nil, response.status == 401 || response.status == 422 {
            throw AggError(
                .failed, "\(host) does not show this to readers without an account.",
                remedy: "Its RSS may still be open: add `.rss` to the page's address, or on GoToSocial `/feed.rss`.")
        }
        if response.status == 401 { throw AggError.sessionEnded(on: host) }
        if response.status == 403 || response.status == 422, let refusal = try? response.decode(Refusal.self) {
            throw AggError(.failed, "\(host) refused: \(refusal.error)")
        }
        return try response.requiringSuccess()
    }
}

/// A status's ancestors and replies.
struct StatusContext: Decodable { let ancestors, descendants: [Status] }

/// An item's id, `HOST/ID`. The second part holds only on that server.
struct StatusID {
    let host, local: String

    init(_ text: String) throws {
        guard let parts = text.cut(at: "/") else {
            throw AggError(.misuse, "`\(text)` is not a Mastodon id.", remedy: "Ids look like mastodon:HOST/123.")
        }
        host = parts.before
        local = parts.after
    }
}
