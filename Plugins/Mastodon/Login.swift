import PluginKit

struct MastodonSession: LoginSession {
    let server, user, token: String
    let app: App

    /// The user's name as it is among the authors of statuses.
    var handle: String { "\(user)@\(server)" }

    func api(in context: SourceContext) -> MastodonAPI {
        MastodonAPI(host: server, token: token, user: user, context: context)
    }

    func end(in context: SourceContext) async throws {
        let request = HTTPRequest.form(app.fields + [("token", token)], to: "https://\(server)/oauth/revoke")
        _ = try await context.http.send(request).requiringSuccess()
    }
}

/// The OAuth credentials under which agg is registered with a server.
struct App: Codable { let clientId, clientSecret: String }

/// OAuth with a pasted code. The password and any second factor are for the browser alone.
extension MastodonSource: AccountSource {
    private struct Grant: Decodable { let accessToken, error: String? }

    private static let outOfBandRedirect = "urn:ietf:wg:oauth:2.0:oob"
    private static let scopes = """
        read:accounts read:statuses read:notifications read:search write:favourites write:statuses
        """

    var loginQuestions: [LoginQuestion] { [.server(example: "mastodon.social, or @you@example.org")] }

    func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep {
        guard let code = request[.code()], let server = request.state else {
            return try await askForCode(from: server(in: request, context), in: context)
        }
        let app = try await app(on: server, in: context)
        let token = try await token(for: code, of: app, on: server, in: context)
        let user = try await user(of: MastodonAPI(host: server, token: token, context: context))
        try await MastodonSession(server: server, user: user, token: token, app: app).start(in: context)
        return .loggedIn(as: "\(user)@\(server)")
    }

    func logOut(in context: SourceContext) async throws {
        try await MastodonSession.stored(in: context)?.end(in: context)
    }

    func currentUser(in context: SourceContext) async throws -> String? {
        guard let session = try await MastodonSession.stored(in: context) else { return nil }
        return "\(try await user(of: session.api(in: context)))@\(session.server)"
    }

    private func user(of api: MastodonAPI) async throws -> String {
        try await api.get("v1/accounts/verify_credentials", as: Status.Account.self).acct
    }

    /// The server to log in to. A handle such as `@you@example.org` is looked up, since its server may be elsewhere.
    private func server(in request: LoginRequest, _ context: SourceContext) async throws -> String {
        let text = try request.answer(to: .server())
        guard !text.contains("/"), let handle = (text.removingPrefix("@") ?? text).cut(at: "@") else {
            return try request.server()
        }
        return try await WebFinger.home(of: handle.before, at: request.server(), in: context).server
    }

    private func askForCode(from server: String, in context: SourceContext) async throws -> LoginStep {
        let query = WebAddress.query([
            ("response_type", "code"), ("client_id", try await app(on: server, in: context).clientId),
            ("redirect_uri", Self.outOfBandRedirect), ("scope", Self.scopes),
        ])
        return .ask(
            .code(), text: "Authorise agg on \(server), and paste the code that it shows.",
            url: "https://\(server)/oauth/authorize?\(query)", state: server)
    }

    /// Registers agg with the server, once. The app is stored, so that a code from an earlier run's address works.
    private func app(on server: String, in context: SourceContext) async throws -> App {
        if let known = try await context.secrets.value(App.self, for: "app/" + server) { return known }
        let fields = [("client_name", "agg"), ("redirect_uris", Self.outOfBandRedirect), ("scopes", Self.scopes)]
        let response = try await context.http.send(.form(fields, to: "https://\(server)/api/v1/apps"))
        guard response.redirectTarget == nil, ![404, 405].contains(response.status) else {
            throw AggError(
                .notFound, "\(server) is not a Mastodon server.",
                remedy: "Give the host that you read Mastodon at, or your whole handle, as in @you@example.org.")
        }
        let app: App = try response.requiringSuccess().decode()
        try await context.secrets.setValue(encoding: app, for: "app/" + server)
        return app
    }

    private func token(for code: String, of app: App, on server: String, in context: SourceContext) async throws
        -> String
    {
        let fields = [("grant_type", "authorization_code"), ("code", code), ("redirect_uri", Self.outOfBandRedirect)]
        let response = try await context.http.send(.form(app.fields + fields, to: "https://\(server)/oauth/token"))
        let grant: Grant = try ([400, 401].contains(response.status) ? response : response.requiringSuccess()).decode()
        // The server has forgotten the app, so the next login registers another.
        if grant.error == "invalid_client" { try await context.secrets.setValue(nil, for: "app/" + server) }
        guard let token = grant.accessToken else {
            throw AggError(
                .loginRequired, "\(server) refused that code (\(grant.error ?? "no reason given")).",
                remedy: "A code works once, and only for a few minutes. The same address gives a new one.")
        }
        return token
    }
}

extension App {
    fileprivate var fields: [(String, String)] { [("client_id", clientId), ("client_secret", clientSecret)] }
}
