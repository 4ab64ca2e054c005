import FoundationEssentials
import PluginKit

/// Calls one instance: as the user if it is their own, and otherwise without a login, in version 3 of the API.
struct LemmyAPI {
    private struct Refusal: Decodable { let error: String }

    /// How many seconds to pause after a rate limit, which is the window of an instance's usual limit.
    private static let pause = 60.0

    let host: String
    var version = Version.v3
    var session: LemmySession?
    let context: SourceContext

    static func at(_ host: String, in context: SourceContext) async throws -> LemmyAPI {
        let isHome = try await LemmySession.stored(in: context)?.server == host
        return isHome ? try await home(in: context) : LemmyAPI(host: host, context: context)
    }

    /// As ``at(_:in:)``, but in the instance's own version of the API, for what 1.0 no longer serves in version 3.
    static func inOwnVersion(_ host: String, in context: SourceContext) async throws -> LemmyAPI {
        var api = try await at(host, in: context)
        if api.session == nil { api.version = try await Version(of: host, in: context) }
        return api
    }

    var origin: ViewOrigin { ViewOrigin(host: host, isLoggedIn: session != nil, isPrivate: session?.isPrivate == true) }

    func get<Value: Decodable>(_ path: String, _ parameters: [(String, String?)], as type: Value.Type = Value.self)
        async throws -> Value
    {
        try await requireNoPause()
        return try await send(HTTPRequest(address(path) + "?" + WebAddress.query(parameters))).decode()
    }

    /// Looks up a post or a comment by the address at which it was written.
    func resolve(_ address: String) async throws -> ResolvedObject {
        // Every version serves this in the shape of version 3.
        var api = self
        api.version = .v3
        return try await api.get("resolve_object", [("q", address)])
    }

    @discardableResult
    func send(_ body: some Encodable, to path: String, method: HTTPRequest.Method = .post) async throws -> HTTPResponse
    {
        try await send(.json(body, to: address(path), method: method))
    }

    private func address(_ path: String) -> String { "https://\(host)/api/\(version)/\(path)" }

    private func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        let response = try await context.http.send(request.authorized(by: session?.token))
        guard response.status >= 400, let code = try? response.decode(Refusal.self).error else {
            return try response.requiringSuccess()
        }
        if response.status == 429 { throw AggError.throttled(by: host, until: response.retryDate) }
        switch code {
        case "rate_limit_error":
            // Only a GET starts a pause. Comments and logins have their own limits, which do not affect reading.
            throw AggError.throttled(by: host, until: request.method == .get ? try await beginPause() : nil)
        case "missing_totp_token":
            throw SecondFactorNeeded()
        case "incorrect_login" where session != nil, "not_logged_in":
            throw AggError.sessionEnded(on: host)
        case "incorrect_login":
            throw AggError(.loginRequired, "\(host) does not know that name and password.", remedy: "Check both.")
        case "incorrect_totp_token":
            throw AggError(
                .loginRequired, "\(host) refused that code.", remedy: "Give the one that your app shows now.")
        case _ where response.status == 404 || code.hasPrefix("couldnt_find"):
            throw AggError(
                .notFound, "\(host) does not know that community, post or person.", remedy: "Try its home instance.")
        default:
            let isStranger = session == nil && request.method == .get
            throw AggError(
                .failed, "\(host) refused: \(code).",
                remedy: isStranger ? "It may not serve readers without an account." : nil)
        }
    }

    private var pauseKey: String { "pause/" + host }

    /// Stores a pause. Before 1.0 a rate limit gives a plain 400, so the host does not know to pause the instance.
    private func beginPause() async throws -> Date {
        let end = Date.now + Self.pause
        try await context.store.setValue(String(end.timeIntervalSince1970), for: pauseKey)
        return end
    }

    private func requireNoPause() async throws {
        guard let time = try await context.store.value(for: pauseKey).flatMap({ Double($0) }) else { return }
        let end = Date(timeIntervalSince1970: time)
        // A pause that ends further off than its full length came from a clock that was wrong, so it is ignored.
        if (0...Self.pause).contains(end.timeIntervalSinceNow) { throw AggError.throttled(by: host, until: end) }
    }
}

struct SecondFactorNeeded: Error {}
