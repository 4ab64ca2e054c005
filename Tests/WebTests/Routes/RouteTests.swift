import AggKit
import HTTPServer
import Host
import Model
import Parsing
import StandIn
import Testing

@testable import Web

/// What some routes do, checked on a site of its own.
struct RouteCheck: Sendable, CustomTestStringConvertible {
    static let all = lists + items + accounts + posts + feeds + filters + people + offline + settings

    let routes: [String]
    let run: @Sendable (Site) async throws -> Void

    init(_ routes: String..., run: @escaping @Sendable (Site) async throws -> Void) {
        self.routes = routes
        self.run = run
    }

    var testDescription: String { routes.joined(separator: ", ") }
}

struct RouteTests {
    @Test func everyRouteHasACheck() {
        #expect(Set(Route.all.map(\.name)).subtracting(RouteCheck.all.flatMap(\.routes)) == [])
    }

    @Test(arguments: RouteCheck.all)
    func aRouteDoesItsJob(check: RouteCheck) async throws {
        // The clock moves by itself, since requests to Hacker News are paced.
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try await check.run(site)
        #expect(Set(check.routes).subtracting(site.visitedRoutes) == [])
    }
}

extension Site {
    /// The text of each element of a page that matches.
    func texts(of selector: String, at target: String) async throws -> [String] {
        try await Selector(selector).matches(in: page(target)).map(\.text)
    }

    /// The titles of a list's rows.
    func titles(at target: String) async throws -> [String] { try await texts(of: "#list .row .title", at: target) }

    /// The words of the pane that shows a story or a sheet.
    func detail(at target: String) async throws -> String { try await texts(of: "#detail", at: target).joined() }

    func subscription() async throws -> Feed { try #require(await user.subscriptions.all().first) }

    /// Changes what the feed holds, without fetching it.
    func stage(_ titles: String...) {
        let items = titles.map {
            "<item><title>\($0)</title><link>https://blog.example/\($0.percentEncoded)</link></item>"
        }
        serve(Self.feed, Array("<rss><channel><title>Blog</title>\(items.joined())</channel></rss>".utf8))
    }

    /// Puts the sample sites on the network. They answer without their socket.
    @discardableResult
    func serveSampleSites() throws -> SampleWeb {
        let sites = try SampleWeb()
        sites.web.stop()
        network.answerOthers { try sites.web.send($0) }
        return sites
    }

    /// Serves the sample sites, and logs in to Hacker News.
    @discardableResult
    func logIn() async throws -> SampleWeb {
        let sites = try serveSampleSites()
        await post("/sites/step", ["source": "hn", "answer-user": Forum.user, "answer-password": Forum.password])
        try #require(user.accounts.loggedInSources() == ["hn"])
        return sites
    }
}
