import AggKit
import Host
import Model
import Parsing
import Preferences
import StandIn
import Testing

/// Opening a post whose thread is not stored.
struct AwaitedThreadTests {
    private static let posts = "bluesky:kit.example.org"

    private let site: Site
    private let sites: SampleWeb

    init() async throws {
        site = try await Site()
        sites = try site.serveSampleSites()
    }

    /// Subscribes to a feed, and gives the page of its first post that links to another site.
    private func linkPost(in feed: String) async throws -> String {
        _ = try await site.user.subscriptions.add(feed)
        // The site's rate limit would hold up the next request.
        site.clock.advance(by: 10)
        let post = try #require(await site.stories().first { !$0.isTextPost })
        return "/item/\(try #require(post.ref))"
    }

    @Test func thePostIsShownWithoutAskingItsSiteAndLinksToItsThread() async throws {
        let address = try await linkPost(in: Self.posts)
        let requests = sites.web.requests.count
        let pane = try await site.pane(address)
        #expect(sites.web.requests.count == requests)
        #expect(try Selector("article > .text").matches(in: pane).count == 1)
        let link = try #require(pane.values(of: "href", in: "a.awaited-thread").first)
        #expect(try await site.pane(link).values(of: "class", in: ".awaited-thread") == [])
        #expect(sites.web.requests.count > requests)
    }

    @Test func aStoredThreadAndAWholePageComeWithTheirComments() async throws {
        let address = try await linkPost(in: Self.posts)
        for page in [try await site.page(address), try await site.pane(address)] {
            #expect(try page.values(of: "class", in: ".awaited-thread, .thread") == ["thread"])
        }
    }

    @Test(arguments: [(posts, "Bluesky"), ("hn:top", "Full page")])
    func onlyABareLinkOpensOnItsArticle(feed: String, tab: String) async throws {
        try site.user.settings.set(Setting.openLinks.definition, to: "reader")
        let pane = try await site.pane(linkPost(in: feed))
        let tabs = try Selector(".tabs [aria-current]").matches(in: pane).map(\.text)
        #expect(tabs.first?.hasPrefix(tab) == true, "\(tabs)")
    }
}
