import AggKit
import HTTPServer
import Host
import Model
import Parsing
import StandIn
import Testing

struct SiteListTests {
    private let site: Site

    init() async throws {
        site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try site.serveSampleSites()
    }

    @Test func aListOpensFromTheSidebarAndOffersASubscription() async throws {
        let links = try await site.page("/places").values(of: "href", in: ".site-lists a")
        let show = try #require(links.first { $0.hasSuffix("show") })
        #expect(try await site.page("/places?name=show").values(of: "href", in: ".outline a").first == show)
        #expect(try await site.titles(at: show).contains { $0.contains("tide clock") })
        #expect(try await site.user.subscriptions.all() == [])
        let address = try #require(await site.page(show).values(of: "value", in: ".banner [name=address]").first)
        await site.post("/feeds/add", ["address": address])
        #expect(try await site.user.subscriptions.all().map(\.key.description) == ["hn:show"])
        #expect(try await site.texts(of: "#list .banner", at: show) == [])
    }

    @Test func aLinkFetchesNoOtherFeed() async throws {
        #expect(await site.get("/feed?id=hn:user/bo").text.contains("not subscribed"))
        #expect(site.network.requests.isEmpty)
    }

    @Test func aSharedListOpensAndASharedActionIsRefused() async throws {
        #expect(await site.get("/share?url=https://news.ycombinator.com/ask").location?.hasSuffix("ask") == true)
        let vote = "https://news.ycombinator.com/vote?id=101&how=up&auth=0123456789abcdef"
        let page = await site.get("/share?url=" + vote.percentEncoded).text
        #expect(page.contains("does not follow it") && !page.contains("0123456789abcdef"))
        #expect(site.network.requests.isEmpty)
    }

    @Test func aRowOfTheInboxNamesTheStoryAndWhatTheUserSaid() async throws {
        try await site.logIn()
        let lines = try await site.texts(of: ".row .context p", at: "/inbox")
        #expect(lines.contains("On Sample: a database that fits on a postcard"))
        #expect(lines.contains { $0.hasPrefix("You said: I ran something similar") })
    }
}
