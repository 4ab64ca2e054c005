import AggKit
import Markup
import Parsing
import Support

/// Requests to news.ycombinator.com, with its bare-text refusals turned into errors.
struct Site {
    static let host = "news.ycombinator.com"
    static let origin = "https://news.ycombinator.com/"
    static let sessionCookie = "user"

    let context: SourceContext

    static func url(ofItem id: String) -> String { "\(origin)item?id=\(id)" }

    /// Returns `id` if it can be an item's, so that nothing else is ever put into an address.
    static func validated(_ id: String) throws -> String {
        guard (1...10).contains(id.utf8.count), id.utf8.allSatisfy(\.isDigit) else {
            throw AggError(
                .misuse, "`\(id)` is not a Hacker News item's id.", remedy: "Ids are numbers, as in hn:8863.")
        }
        return id
    }

    /// Fetches one of the site's ordinary pages, given a path such as `news?p=2` or a link from another page.
    func page(_ reference: String) async throws -> SitePage {
        try SitePage(try await send(HTTPRequest(Self.address(of: reference))))
    }

    func item(_ id: String) async throws -> SitePage { try await page(Self.url(ofItem: Self.validated(id))) }

    /// Fetches a page that may be a form, or a refusal in bare text.
    func document(at reference: String) async throws -> Element {
        try Document.html(try await send(HTTPRequest(Self.address(of: reference))).body, charset: "utf-8")
    }

    /// Sends a request, throwing if the site turned it away.
    func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        let response = try await context.http.send(request)
        let opening = response.body.count < 2000 ? PlainText.line(of: Body(response.text, format: .html)) : ""
        // "Sorry, you can't comment here" and its like refuse one thing, and are no rate limit.
        let isApology = opening.hasPrefix("Sorry") && !opening.hasPrefix("Sorry, you")
        if [403, 419, 429, 503].contains(response.status) || isApology {
            var error = AggError.throttled(by: "Hacker News", status: response.status, until: response.retryDate)
            error.problem = "Hacker News is limiting requests (a \"Sorry\" page, HTTP \(response.status))."
            throw error
        }
        if let answer = ["No such item.", "No such user.", "Can't display that."].first(where: opening.hasPrefix) {
            throw AggError(.notFound, "Hacker News says: \(answer)", remedy: "Check the id or name.")
        }
        if response.status >= 500 {
            throw AggError(
                .unreadable, "Hacker News has a fault (HTTP \(response.status)).", remedy: "Try again later.")
        }
        return response.redirectTarget == nil ? try response.requiringSuccess() : response
    }

    /// Resolves a link, refusing one that would lead off the site.
    static func address(of reference: String) throws -> String {
        let url = WebAddress.resolve(reference, against: origin)
        guard url.hasPrefix(origin) else { throw AggError.unknownMarkup("a link leads off the site") }
        return url
    }
}

extension AggError {
    static func unknownMarkup(_ detail: String) -> AggError {
        AggError(
            .unreadable, "Hacker News sent markup that this version does not know: \(detail).",
            remedy: "The site may have changed; look for a newer agg.", reason: .siteChanged(source: "hn"))
    }

    static let notLoggedIn = AggError(
        .loginRequired, "You are not logged in to Hacker News.", reason: .needsLogin(source: "hn"))
    static let sessionExpired = AggError(
        .loginRequired, "Your Hacker News session has expired.", reason: .needsLogin(source: "hn"))
}
