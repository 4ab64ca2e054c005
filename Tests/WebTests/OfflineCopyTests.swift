import AggKit
import FoundationEssentials
import HTTPServer
import Host
import Model
import StandIn
import Testing

/// What the server gives a browser to keep.
struct OfflineCopyTests {
    @Test func theNewestUnreadAndAllSavedItemsAreWanted() async throws {
        let site = try await Site()
        let posts = (1...305).map { number in
            let date = (site.clock.now - Double(number) * 3600).iso8601Text
            return "<item><title>\(number)</title><guid>\(number)</guid><pubDate>\(date)</pubDate></item>"
        }
        site.serve(Site.feed, Array("<rss><channel><title>Blog</title>\(posts.joined())</channel></rss>".utf8))
        _ = try await site.user.subscriptions.add(Site.feed)
        let stories = try await site.stories()
        let keys = Dictionary(uniqueKeysWithValues: stories.map { ($0.title, $0.key) })
        try await site.user.marks.set(.read, on: [#require(keys["1"])])
        try await site.user.marks.set(.saved, on: [#require(keys["305"])])

        let titles = Dictionary(uniqueKeysWithValues: stories.map { ($0.ref?.description, $0.title) })
        let index = try await site.offlineIndex()
        #expect(index.items.map { titles[$0.ref] } == (2...301).map(String.init) + ["305"])
        #expect(index.items.last?.marks == ["save"])
        #expect(index.lists["/"]?.refs.count == 300)
        #expect(index.lists["/saved"]?.refs.map { titles[$0] } == ["305"])
    }

    @Test func thousandsOfSavedItemsAreAllWanted() async throws {
        let site = try await Site()
        try await site.publish((1...2001).map(String.init))
        _ = try await site.user.marks.set(.saved, where: .marked(.unread))
        let index = try await site.offlineIndex()
        #expect(index.items.count == 2001)
        #expect(index.lists["/saved"]?.refs.count == 2001)
    }

    @Test func anItemThatWasJustReadStaysInItsLists() async throws {
        let site = try await Site()
        await site.post(try await site.publish() + "/opened")
        let index = try await site.offlineIndex()
        #expect(index.items.map(\.marks) == [["read"]])
        #expect(index.lists.keys.map { $0.prefix { $0 != "?" } }.sorted() == ["/", "/feed", "/history"])
    }

    @Test func theVersionChangesWithTheTextButNotWithTheMarks() async throws {
        let site = try await Site()
        let page = try await site.publish(text: "First thoughts.")
        let first = try await site.offlineIndex().items.map(\.version)
        await site.post(page + "/opened")
        #expect(try await site.offlineIndex().items.map(\.version) == first)

        let edited =
            "<item><title>A post</title><link>https://blog.example/A%20post</link><description>Second thoughts."
        site.serve(Site.feed, Array("<rss><channel>\(edited)</description></item></channel></rss>".utf8))
        await site.post("/refresh", ["in": "/"])
        #expect(try await site.offlineIndex().items.map(\.version) != first)
        #expect(try await site.offlineCopies().map { $0.panes[0].html.contains("Second thoughts.") } == [true])
    }

    @Test func copiesHoldTheLibrarysThreadsAndAskNoSite() async throws {
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try site.serveSampleSites()
        _ = try await site.user.subscriptions.add("hn:top")
        let before = try await site.offlineIndex().items.map(\.version)
        await site.get("/item?id=101")
        site.clock.advance(by: 3600)
        #expect(zip(before, try await site.offlineIndex().items.map(\.version)).count(where: !=) == 1)

        let requests = site.network.requests.count
        let copies = try await site.offlineCopies()
        #expect(site.network.requests.count == requests)
        #expect(copies.count == before.count)
        let threads = copies.flatMap(\.panes).filter { $0.side.hasPrefix("thread=") }
        #expect(threads.map(\.side) == ["thread=hn:101"])
        #expect(threads.map(\.isFinal) == [false])
        #expect(try await site.stories().filter(\.isRead) == [])
    }

    @Test func aKeptArticleIsAmongThePanes() async throws {
        let site = try await Site()
        let page = try await site.publish()
        let paragraph = "<p>" + String(repeating: "The tide came in, and the boats rose with it. ", count: 20) + "</p>"
        site.serve("https://blog.example/A%20post", Array("<html><body><article>\(paragraph)</article>".utf8))
        await site.get(page + "?side=article")
        #expect(try await site.offlineCopies().flatMap(\.panes).map(\.side) == ["side=text", "side=article"])
    }
}
