import AggKit
import Support

/// Requests on behalf of an account.
struct APISession {
    /// Keys of an account's secrets: the token from the login, and the extra token that a POST needs.
    static let authorization = "auth"
    static let writeToken = "token"
    static let freshRSSPath = "/api/greader.php"

    let account: ServerAccount
    let http: any HTTPClient

    var dialect: Dialect { account.address.hasSuffix(Self.freshRSSPath) ? .freshRSS : .plain }

    func get(_ path: String, _ query: [(String, String)] = []) async throws -> HTTPResponse {
        try Self.requiringSuccess(await send(HTTPRequest(address(of: path, query), followsRedirects: false)))
    }

    func post(_ path: String, _ fields: [(String, String)]) async throws -> HTTPResponse {
        try Self.requiringSuccess(await send(form(fields, to: path)))
    }

    /// Subscribes to a feed, and returns its id.
    func subscribe(to address: String) async throws -> String {
        let response = try await send(form([("quickadd", address)], to: "subscription/quickadd"))
        // Miniflux answers 500 if it cannot fetch the feed or has it already, so asking again would not help.
        if response.status == 500, let reason = response.minifluxError { throw Self.refusalToAdd(because: reason) }
        let added: QuickAdd = try Self.requiringSuccess(response).decode()
        guard added.numResults > 0, let id = added.streamId else {
            throw Self.refusalToAdd(because: added.error ?? "it found none there.")
        }
        return id
    }

    /// Posts a change, and throws unless the answer is `OK`. Miniflux answers 200 even to a call that it lacks.
    func write(_ path: String, _ fields: [(String, String)]) async throws {
        guard try await post(path, fields).text.trimmed == "OK" else {
            throw AggError(.unreadable, "The server did not confirm the change.")
        }
    }

    /// A request to post a form. FreshRSS authenticates it by the header and Miniflux by the field `T`, so both are sent.
    private func form(_ fields: [(String, String)], to path: String) -> HTTPRequest {
        .form([("T", account.secrets[Self.writeToken] ?? "")] + fields, to: address(of: path, []))
    }

    private func address(of path: String, _ query: [(String, String)]) -> String {
        account.address + "/reader/api/0/" + path + "?" + WebAddress.query([("output", "json")] + query)
    }

    private func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        var request = request
        request.headers["Authorization"] = "GoogleLogin auth=" + (account.secrets[Self.authorization] ?? "")
        return try await http.send(request)
    }

    private static func requiringSuccess(_ response: HTTPResponse) throws -> HTTPResponse {
        guard response.status != 401 else { throw AggError(.loginRequired, "The server has ended the session.") }
        guard response.status == 400 else { return try response.requiringSuccess() }
        let reason = response.minifluxError ?? (response.text.hasPrefix("<") ? "HTTP 400." : response.text)
        throw AggError(.misuse, "The server refused: " + quoting(reason))
    }

    private static func refusalToAdd(because reason: String) -> AggError {
        AggError(.misuse, "The server would not add the feed: " + quoting(reason))
    }

    /// The server's words, fit to show. They may repeat a feed's address with its token.
    private static func quoting(_ reason: String) -> String { reason.maskingSecrets.singleLine.shortened(to: 300) }
}

extension HTTPResponse {
    /// The reason that Miniflux gives with an error.
    fileprivate var minifluxError: String? {
        struct Failure: Decodable { let errorMessage: String }
        return try? decode(Failure.self).errorMessage
    }
}
