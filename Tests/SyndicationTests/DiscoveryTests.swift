import AggKit
import StandIn
import Syndication
import Testing

struct DiscoveryTests {
    private static let site = "https://blog.example.org"
    private static let feed = "<rss><channel><title>T</title><item><title>One</title></item></channel></rss>"

    @Test(arguments: [
        Response(status: 404), Response(status: 410), Response(status: 500), .html("<p>We have moved"), Response(""),
    ])
    func aDeadLinkIsPassedOverAndNamed(dead: Response) async throws {
        let page = try await discover("/", links: ["/old.xml", "/new.xml"], live: ["/new.xml"], otherwise: dead)
        #expect(page.canonicalFeed == Self.site + "/new.xml")
        #expect(page.notice == "The page links to \(Self.site)/old.xml, which did not work.")
    }

    @Test func aCustomaryAddressStandsInForADeadLinkButCommentsDoNot() async throws {
        let page = try await discover(
            "/", links: ["/old.xml", "/comments/feed"], live: ["/comments/feed", "/rss.xml"])
        #expect(page.canonicalFeed == Self.site + "/rss.xml")
    }

    @Test func whenNothingWorksTheErrorNamesThePagesOwnLink() async {
        let error = await #expect(throws: AggError.self) { try await discover("/", links: ["/old.xml"], live: []) }
        #expect(error?.problem.hasPrefix("The page's feed, \(Self.site)/old.xml, does not work.") == true)
        #expect(error?.problem.contains("404") == true)
    }

    @Test func aFeedThatIsOnlyThrottledIsNotGivenUp() async {
        let error = await #expect(throws: AggError.self) {
            try await discover("/", links: ["/a.xml", "/b.xml"], live: ["/b.xml"], otherwise: Response(status: 429))
        }
        #expect(error?.kind == .throttled)
    }

    @Test(arguments: ["/notes/", "/notes", "/notes/index.html", "/notes/a-post/", "/notes/?page=2"])
    func thePagesOwnFolderComesBeforeTheRoot(path: String) async throws {
        let page = try await discover(path, links: [], live: ["/feed", "/notes/atom.xml"])
        #expect(page.canonicalFeed == Self.site + "/notes/atom.xml")
    }

    @Test(arguments: [
        ("/category/bees/", "/category/bees/feed/"), ("/tags/bees.html", "/feeds/bees.atom.xml"),
        ("/?cat=3", "/?feed=rss2&cat=3"), ("/garden/2026/a-post", "/garden/rss.xml"), ("/tag/bees", "/feed/tag/bees"),
    ])
    func aSectionsFeedComesBeforeTheSites(path: String, section: String) async throws {
        let links = ["/feed/", "/category/wasps/feed/", section]
        #expect(try await discover(path, links: links, live: links).canonicalFeed == Self.site + section)
    }

    @Test func anotherSectionsFeedDoesNot() async throws {
        let links = ["/feed/", "/category/wasps/feed/"]
        #expect(try await discover("/category/bees/", links: links, live: links).canonicalFeed == Self.site + "/feed/")
    }

    @Test func aPostsOwnCommentsAreNoSectionInAnyLanguage() async throws {
        let links = ["/feed/", "/bienen/feed/"]
        let page = try await discover("/bienen/", links: links, live: links, body: "<body class='single postid-7'>")
        #expect(page.canonicalFeed == Self.site + "/feed/")
    }

    @Test(
        arguments: [
            (["Cache-Control": "max-age=900", "Age": "600"], 300.0),
            (["Cache-Control": "max-age=60", "Age": "600"], 0),
            (["Cache-Control": "no-cache, max-age=900"], nil), (["Cache-Control": "max-age=900, No-Store"], nil),
            (["Cache-Control": #"no-cache="Set-Cookie", max-age="900""#, "Age": "-5"], 900),
            (
                ["Date": "Mon, 02 Mar 2020 10:00:00 GMT", "Expires": "Mon, 02 Mar 2020 11:00:00 GMT", "Age": "600"],
                3000
            ),
        ] as [([String: String], Double?)])
    func aFeedStaysFreshForWhatIsLeftOfItsLifetime(headers: [String: String], lifetime: Double?) async throws {
        let page = try await discover(
            "/", links: ["/a.xml"], live: [], otherwise: Response(Self.feed, headers: headers))
        #expect(page.lifetime == lifetime)
    }

    /// Adds the page at `path`, which announces `links`, on a site that has feeds at `live`.
    private func discover(
        _ path: String, links: [String], live: [String], otherwise: Response = Response(status: 404), body: String = ""
    ) async throws -> Page {
        let web = try Web()
        defer { web.stop() }
        let head = links.map { #"<link rel=alternate type=application/rss+xml href="\#($0.escapedForMarkup)">"# }
        web.serve("*") { request in
            let asked = request.address.description.removingPrefix(Self.site) ?? ""
            if asked == path { return .html("<html><head>\(head.joined())</head>\(body)<p>Welcome") }
            return live.contains(asked) ? Response(Self.feed) : otherwise
        }
        return try await WebFeedSource().page(PageRequest(feed: Self.site + path, isFirstFetch: true), in: web.context)
    }
}
