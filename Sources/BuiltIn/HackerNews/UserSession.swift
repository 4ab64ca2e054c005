import AggKit
import Support

/// The user's login, which is one cookie in the shared jar.
struct UserSession {
    let context: SourceContext

    var site: Site { Site(context: context) }

    func logIn(_ request: LoginRequest) async throws -> String {
        if let cookie = request[.cookie()] { return try await logIn(cookie: cookie.trimmed) }
        return try await logIn(user: request.answer(to: .user()), password: request.answer(to: .password()))
    }

    func logOut() async throws {
        guard try await cookie() != nil, let link = try await site.page("news").logoutLink else { return }
        _ = try await site.send(HTTPRequest(Site.address(of: link), followsRedirects: false))
    }

    func currentUser() async throws -> String? {
        guard try await cookie() != nil else { return nil }
        guard let user = try await site.page("news").viewer else { throw AggError.sessionExpired }
        return user
    }

    /// The name in the cookie, for requests that need a name but no proof.
    func requireUserName() async throws -> String {
        guard let cookie = try await cookie() else { throw AggError.notLoggedIn }
        if let name = cookie.percentDecoded.cut(at: "&")?.before { return name }
        guard let name = try await currentUser() else { throw AggError.notLoggedIn }
        return name
    }

    /// Throws, with no request, if the user has not logged in.
    func requireCookie() async throws {
        guard try await cookie() != nil else { throw AggError.notLoggedIn }
    }

    /// An item's page as the logged-in user sees it.
    func itemPage(_ id: String) async throws -> SitePage {
        try await requireCookie()
        let page = try await site.item(id)
        guard page.viewer != nil else { throw AggError.sessionExpired }
        return page
    }

    private func logIn(user: String, password: String) async throws -> String {
        let form = HTTPRequest.form([("acct", user), ("pw", password), ("goto", "news")], to: Site.origin + "login")
        let response = try await site.send(form)
        if response.redirectTarget != nil, try await cookie() != nil { return try await requireUserName() }
        if response.text.contains("Validation required") || response.text.contains("g-recaptcha") {
            throw AggError(
                .loginRequired, "Hacker News wants a captcha solved, which a terminal cannot show.",
                remedy: "Log in with a browser, and copy the value of its `user` cookie for \(Site.host).",
                reason: .needsCookie(source: "hn"))
        }
        guard response.text.contains("Bad login") else { throw AggError.unknownMarkup("the login got no clear answer") }
        throw AggError(
            .loginRequired, "Hacker News refused that name and password.",
            remedy: "Check both before trying again: repeated failures bring a captcha.")
    }

    private func logIn(cookie pasted: String) async throws -> String {
        let previous = try await cookie()
        let value = pasted.removingPrefix(Site.sessionCookie + "=") ?? pasted
        try await setCookie(value.cut(at: ";")?.before ?? value)
        do {
            if let user = try await site.page("news").viewer { return user }
            throw AggError(
                .loginRequired, "Hacker News does not accept that cookie.",
                remedy: "Log in with a browser and copy the whole value of its `user` cookie.")
        } catch {
            try await setCookie(previous)
            throw error
        }
    }

    private func cookie() async throws -> String? {
        try await context.cookies.cookie(named: Site.sessionCookie, for: Site.host)?.nonBlank
    }

    private func setCookie(_ value: String?) async throws {
        try await context.cookies.setCookie(value, named: Site.sessionCookie, for: Site.host)
    }
}
