import PluginKit

struct LemmySession: LoginSession {
    let server, token: String
    var version: Version
    var user = ""
    var userID = 0
    /// Whether the whole instance is closed to strangers.
    var isPrivate = false

    /// The user's name as it is among the authors of posts and comments.
    var handle: String { "\(user)@\(server)" }

    func end(in context: SourceContext) async throws {
        do {
            // Every version of Lemmy serves this path under version 3 of the API.
            try await LemmyAPI(host: server, session: self, context: context).send([String: Int](), to: "user/logout")
        } catch let error as AggError where error.kind == .loginRequired {
            // The session had ended already.
        }
    }
}

/// A password, and a code if the account has a second factor.
extension LemmySource: AccountSource {
    private struct Login: Encodable {
        private enum CodingKeys: String, CodingKey {
            case password
            case user = "username_or_email"
            case code = "totp_2fa_token"
            case staysLoggedIn = "stay_logged_in"
        }

        let user, password: String
        let code: String?
        /// Without this, Lemmy 1.0 gives a token that lasts only a week.
        let staysLoggedIn = true
    }

    private struct Grant: Decodable { let jwt: String }

    private struct Site: Decodable {
        struct User: Decodable { let localUserView: UserView }
        struct UserView: Decodable { let person: LemmyPerson }
        struct View: Decodable { let localSite: Settings? }
        struct Settings: Decodable { let privateInstance: Bool? }

        let myUser: User?
        let siteView: View?
    }

    var loginQuestions: [LoginQuestion] { [.server(example: "programming.dev"), .user("User or email"), .password()] }

    func logIn(_ request: LoginRequest, in context: SourceContext) async throws -> LoginStep {
        let server = try request.server()
        let api = LemmyAPI(host: server, version: try await Version(of: server, in: context), context: context)
        let login = Login(
            user: try request.answer(to: .user()), password: try request.answer(to: .password()),
            code: request[.code()]?.filter { !$0.isWhitespace })
        let grant: Grant
        do {
            grant = try await api.send(login, to: api.version == .v3 ? "user/login" : "account/auth/login").decode()
        } catch is SecondFactorNeeded {
            return .ask(.code(), text: "This account needs the code from your authenticator app.")
        } catch let refusal as AggError where refusal.kind == .failed {
            throw AggError(.loginRequired, refusal.problem, remedy: refusal.remedy)
        }
        let session = try await identified(
            LemmySession(server: server, token: grant.jwt, version: api.version), in: context)
        try await session.start(in: context)
        return .loggedIn(as: session.handle)
    }

    func logOut(in context: SourceContext) async throws { try await LemmySession.stored(in: context)?.end(in: context) }

    func currentUser(in context: SourceContext) async throws -> String? {
        guard let session = try await LemmySession.stored(in: context) else { return nil }
        _ = try await LemmyAPI.home(in: context)
        return session.handle
    }

    private func identified(_ session: LemmySession, in context: SourceContext) async throws -> LemmySession {
        let site: Site = try await LemmyAPI(host: session.server, session: session, context: context).get("site", [])
        guard let person = site.myUser?.localUserView.person, let id = person.id else {
            throw AggError.sessionEnded(on: session.server)
        }
        var identified = session
        identified.user = person.name
        identified.userID = id
        identified.isPrivate = site.siteView?.localSite?.privateInstance == true
        return identified
    }
}

extension LemmyAPI {
    /// The user's own instance. The token is checked first, since Lemmy treats an expired token as no login at all.
    static func home(in context: SourceContext) async throws -> LemmyAPI {
        struct Success: Decodable {}
        var session = try await LemmySession.required(in: context)
        let api = LemmyAPI(host: session.server, version: session.version, session: session, context: context)
        do {
            _ = try await api.get(
                api.version == .v3 ? "user/validate_auth" : "account/validate_auth", [], as: Success.self)
            return api
        } catch let error as AggError where error.kind == .notFound && api.version == .v3 {
            // The instance may have been upgraded since the login.
            session.version = try await Version(of: session.server, in: context)
            guard session.version == .v4 else { throw error }
            try await session.save(in: context)
            return try await home(in: context)
        }
    }
}
