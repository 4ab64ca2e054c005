import AccessControl
import Actions
import AggKit
import FoundationEssentials
import HTTPServer
import Host
import Hypertext
import Secrets
import Support
import TLS

/// Signing in to the server, and out of it.
struct SignInPages: Handlers {
    private static let certificateName = "agg.crt"

    static let routes = [
        get("login", isPublic: true, form),
        post("login", isPublic: true, signIn),
        get(certificateName, isPublic: true, certificate),
        post("logout", signOut),
        post("signed-out", isPublic: true, clearCache),
        post("sign-ins/end", endOthers),
        post("apps/end", endApp),
    ]

    let context: RequestContext

    private var authenticator: Authenticator { context.reader.authenticator }

    /// The page to go to after signing in. It is rebuilt from its parts, and so cannot lead to another site.
    private var destination: Href { Href(RequestTarget(context["next"] ?? "/")) }

    static var signOutButton: HTML { Button("Sign out").post(to: Form(Href("logout"))) }

    /// The response for someone who is not signed in: a redirect to the sign-in page, or a refusal of a POST.
    static func signInRequired(for context: RequestContext) -> ServerResponse {
        guard context.request.method != "POST" else {
            var refusal = ServerResponse(
                text: "You are not signed in. Sign in, and do that again.\n", status: .forbidden)
            refusal.headers["Agg-Signed-Out"] = "1"
            return refusal
        }
        let wanted = Href(context.request.target)
        return ServerResponse(redirectingTo: Href("login").with("next", wanted == Href() ? nil : wanted.text))
    }

    /// The link by which a device gets the root certificate, with the advice to compare fingerprints first.
    static func offer(of root: Identity.Root) -> HTML {
        HTML {
            HTML.p { Button("Get the root certificate").link(to: Href(certificateName), isDownload: true) }
            Prose.hint(
                "Install it, and this device trusts the server. First compare its fingerprint with the root's, which "
                    + "`agg serve` printed.")
        }
    }

    /// Serves the root certificate to anyone. It is no secret, and is needed before a password can be typed safely.
    private func certificate() -> RouteResult {
        guard let root = context.reader.identity?().root else {
            return .response(ServerResponse(text: "This server has made no certificate.\n", status: .notFound))
        }
        return .response(ServerResponse(Array(root.pem.utf8), type: "application/x-x509-ca-cert"))
    }

    private func form() async throws -> RouteResult {
        guard context.signIn == nil else { return .redirect(destination) }
        guard let code = context["code"], context.request.method == "GET" else {
            return .response(try page(refusing: context["refusal"].flatMap { context.reader.signInRefusals[$0] }))
        }
        return try await admit { try authenticator.admit(context.request, code: code) }
    }

    private func signIn() async throws -> RouteResult {
        try await admit { try await authenticator.admit(context.request, password: context["password"] ?? "") }
    }

    private func signOut() throws -> RouteResult {
        try authenticator.end { $0 == context.signIn }
        var response = ServerResponse(redirectingTo: Href("login"))
        // Otherwise Back would still show the pages, and a draft might stay.
        response.headers["Clear-Site-Data"] = #""cache", "storage""#
        return .response(response)
    }

    /// Has a browser whose sign-in was ended elsewhere drop the pages and pictures in its cache.
    private func clearCache() -> RouteResult {
        var response = ServerResponse(text: "")
        response.headers["Clear-Site-Data"] = #""cache""#
        return .response(response)
    }

    /// Ends the named sign-in or, with none named, all but the request's own.
    private func endOthers() throws -> RouteResult {
        let named = context["digest"]
        try authenticator.end { $0 != context.signIn && (named == nil || $0.digest == named) }
        return .done(PageUpdate(named == nil ? "All others are signed out." : "It is signed out.", stale: [.detail]))
    }

    private func endApp() throws -> RouteResult {
        try authenticator.file.endApp(id: context.required("id"))
        return .done(PageUpdate("The app is signed out.", stale: [.detail]))
    }

    /// Goes on to the destination with the cookie that `check` gives, or shows the form again with its refusal.
    private func admit(by check: () async throws -> ResponseCookie) async throws -> RouteResult {
        do {
            var response = ServerResponse(redirectingTo: destination)
            response.cookies = [try await check().header(answering: context.request)]
            return .response(response)
        } catch let error as AggError {
            // Back cannot return to the answer to a POST, so a browser is sent on to a page that it can load again.
            let isBrowser = context.request.headers["accept"]?.contains("text/html") == true
            guard isBrowser, context.request.method == "POST" else { return .response(try page(refusing: error)) }
            let token = context.reader.signInRefusals.keep(error, as: Secrets.newToken())
            return .redirect(Href("login").with("next", destination.text).with("refusal", token))
        }
    }

    private func page(refusing error: AggError? = nil) throws -> ServerResponse {
        let hasPassword = try authenticator.file.hasPassword
        let body = HTML.body(.class("door")) {
            HTML.main {
                HTML.img(.source(StaticFiles.address(of: "icon.svg")), .alternative(""), .width(64), .height(64))
                HTML.h1 { "Sign in to agg" }
                error.map { Notice($0).banner }
                if hasPassword {
                    Self.passwordForm(then: destination)
                } else {
                    Prose.hint(
                        "No password is set. Open the link that `agg serve` printed, or run `agg serve password`.")
                }
                if let root = context.reader.identity?().root { Self.offer(of: root) }
            }
        }
        let page = PageShell(title: "Sign in", look: Appearance(context.settings), scripts: ["sign-in-page.js"]).html(
            with: body)
        var response = ServerResponse(page, status: error?.status ?? .ok)
        if let date = error?.retryDate {
            response.headers["Retry-After"] = String(max(1, date.unixTime - context.host.clock.now.unixTime))
        }
        return response
    }

    private static func passwordForm(then destination: Href) -> HTML {
        Form(Href("login"), ["next": destination.text]).stacked {
            Field("Password", name: "password").secret(hasFocus: true)
            Button("Sign in", style: .primary).submit
        }
    }
}
