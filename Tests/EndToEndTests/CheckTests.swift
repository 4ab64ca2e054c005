import AggKit
import Platform
import StandIn
import Synchronization
import Testing

/// `agg plugin check` on sites that work, and on sites that have changed.
@Suite(.serialized) struct CheckTests {
    private struct Report: Decodable {
        struct Step: Decodable { let step, result, detail: String }

        let steps: [Step]

        func steps(that result: String) -> [String] { steps.filter { $0.result == result }.map(\.step) }
    }

    private let box: Sandbox

    init() async throws { box = try await Sandbox.withoutDefaults() }

    private func changeHackerNews(_ old: String, to new: String) {
        box.web.serve(Forum.host) { [sites = box.sites] request in
            var response = sites.forum.withLock { $0.answer(request) }
            response.body = Array(String(decoding: response.body, as: UTF8.self).replacing(old, with: new).utf8)
            return response
        }
    }

    private func saved() async throws -> String { try await box.succeed(["sh", "-c", "cat report/*"]) }

    @Test func hackerNewsIsCheckedWithoutAChangeAndSavedWithoutItsTokens() async throws {
        try await box.logIn()
        let before = box.web.requests.count
        let report = try await box.json("plugin", "check", "hn", "--save", "report", as: Report.self)
        let passed = report.steps(that: "passed")
        for step in ["fields", "comments", "search", "links", "votes", "favorites", "replies", "inbox"] {
            #expect(passed.contains(step), "\(report)")
        }
        #expect(box.web.requests.dropFirst(before).allSatisfy { $0.method == "GET" && $0["auth"] == nil })

        let text = try await saved()
        #expect(text.contains("GET https://news.ycombinator.com/news") && text.contains("postcard"))
        #expect(text.contains("auth=REMOVED") && !text.contains(/auth=(?!REMOVED)/) && !text.contains("secret"))
        #expect(text.contains(/name="hmac" value="REMOVED"/))
    }

    @Test func aFieldThatHasGoneFailsTheCheck() async throws {
        changeHackerNews(#"class="score""#, to: #"class="points""#)
        let outcome = try await box.attempt("plugin", "check", "hn", "--json")
        let report = try Report(json: outcome.output.utf8)
        #expect(outcome.status == 1 && report.steps(that: "failed") == ["fields"] && outcome.errors.contains("--save"))
        #expect(report.steps.contains { $0.detail.hasPrefix("None has score.") })
    }

    @Test func newMarkupPointsToTheCheckWhichNoFallbackFools() async throws {
        changeHackerNews("hnmain", to: "app")
        let listed = try await box.attempt("peek", "hn:top")
        #expect(listed.status == 0 && listed.errors.contains("agg plugin check hn"))
        #expect(try await box.attempt("peek", "hn:favorites/ann").errors.contains("agg plugin check hn"))
        let report = try Report(json: await box.attempt("plugin", "check", "hn", "--json").output.utf8)
        #expect(report.steps(that: "failed") == ["page"] && report.steps(that: "passed").contains("search"))

        box.web.serve("lobste.rs") { _ in Response("[{}]") }
        #expect(try await box.attempt("peek", "lobsters:hottest").errors.contains("agg plugin check lobsters"))
    }

    @Test func aTokenThatIsRenewedDuringACheckIsNotSaved() async throws {
        try await box.logInToAllPlugins()
        box.sites.bluesky.withLock { $0.expireAccessToken() }
        try await box.agg("plugin", "check", "bluesky", "--feed", "bluesky:home", "--save", "report")
        let text = try await saved()
        #expect(text.contains("refreshSession") && text.contains("ferry") && !text.contains("bluesky-"))
        #expect(try await box.attempt("plugin", "check", "bluesky", "--save", "report").status == 2)
    }

    @Test func privatePostsAreNotSavedAndADeadSessionDoesNotPass() async throws {
        try await box.logInToMastodon()
        try await box.agg("plugin", "check", "mastodon", "--feed", "home", "--save", "report")
        let text = try await saved()
        #expect(text.contains("timelines/home") && text.contains("First swarm") && !text.contains("I am moving"))
        box.sites.mastodon.withLock { $0.isTokenLive = false }
        #expect(try await box.attempt("plugin", "check", "mastodon", "--feed", "home").status == 4)
    }

    @Test func tokensInAnAddressOrInQuotedJSONAreNotSaved() async throws {
        let body =
            #"<p data-x="{&quot;csrf_token&quot;:&quot;hush1&quot;}">{\"access_token\":\"hush2\", "author": "ivy"}"#
        box.web.serve("example.org") { _ in .html(body) }
        _ = try await box.attempt(
            "plugin", "check", "feed", "--feed", "https://example.org/?k=hush3", "--save", "report")
        let text = try await saved()
        #expect(text.contains("ivy") && !text.contains("hush"), "\(text)")
    }

    @Test func cookiesAndHeadersThatASiteEchoesAreNotSaved() async throws {
        box.web.serve("board.example.org") { request in
            let isLogin = request.address.path == "/login"
            return isLogin ? .redirect(to: "/", cookie: "pass=hush-cookie; Max-Age=1000") : Response("bo hush-cookie")
        }
        try await box.agg("login", "board", "--user", "bo", "--password-stdin", input: "pw")
        try await box.agg("plugin", "check", "board", "--save", "report")
        #expect(try await saved().contains("bo REMOVED"))

        box.web.serve("example.org") { request in
            request.headers["x-pass"].map { Response(rss($0)) } ?? Response(status: 401)
        }
        try await box.agg("add", "https://example.org/", "--header", "X-Pass: hush-header")
        try await box.succeed(["rm", "-r", "report"])
        try await box.agg("plugin", "check", "feed", "--feed", "https://example.org/", "--save", "report")
        #expect(try await saved().contains("<title>REMOVED</title>"))
    }

    @Test func anyFeedCanBeChecked() async throws {
        let report = try await box.json("plugin", "check", "feed", "--feed", notes, as: Report.self)
        #expect(report.steps.contains { $0.step == "fields" && $0.detail.contains("published") })
    }
}
