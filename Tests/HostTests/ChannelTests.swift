import AggKit
import FoundationEssentials
import HostShortcuts
import Model
import StandIn
import Testing

@testable import Host

/// What a feed says about itself: its new address, its further pages, its site and its icon.
struct ChannelTests {
    private let device: Device

    init() throws { device = try Device() }

    /// Publishes episodes, of which each is a week later than the one before.
    private func publish(_ name: String, title: String = "Show", head: String = "", _ episodes: [Int]) {
        let posts = episodes.map { Post("\(title)\($0)", date: FakeClock.defaultStart - Double(20 - $0) * 7 * day) }
        let feed = "<rss><channel><title>\(title)</title>\(head)\(posts.map(\.xml).joined())</channel></rss>"
        device.web.answer(name) { _ in .ok(feed, headers: ["ETag": name]) }
    }

    private func moved(to name: String) -> String {
        "<itunes:new-feed-url>\(Publishers.address(of: name))</itunes:new-feed-url>"
    }

    private func next(_ name: String) -> String { #"<atom:link rel="next" href="\#(Publishers.address(of: name))"/>"# }

    @discardableResult
    private func follow(_ address: String = Publishers.address(of: "old")) async throws -> Feed {
        try await device.host.subscriptions.add(address).feed
    }

    private func address() async throws -> String? { try await device.feeds().first?.address.description }

    // MARK: Moving

    @Test func aPodcastMovesWithItsMarks() async throws {
        publish("old", [1])
        try await follow()
        try await device.mark(.read, "Show1")
        publish("old", head: moved(to: "new"), [1])
        publish("new", head: moved(to: "new"), [2, 1])
        for _ in 1...2 { try await device.refresh() }
        #expect(try await address() == Publishers.address(of: "new"))
        #expect(try await device.items().map(\.isRead) == [false, true])
        #expect([device.web.requestCount("old"), device.web.requestCount("new")] == [2, 2])
    }

    @Test(arguments: ["dead", "other", "stale", "redirecting", "returning"])
    func aNewAddressThatIsNoBetterIsNotTaken(name: String) async throws {
        device.web.fail("dead", status: 404)
        publish("other", title: "Other", [3])
        publish("stale", [1])
        device.web.move("redirecting", to: "old")
        publish("returning", head: moved(to: "old"), [2, 1])
        publish("old", head: moved(to: name), [2, 1])
        try await follow()
        let report = try await device.refresh()
        #expect(report.failures.isEmpty)
        #expect(try await address() == Publishers.address(of: "old"))
        #expect(try await device.titles() == ["Show1", "Show2"])
        let isTold = report.notices.joined().contains(Publishers.address(of: name))
        #expect(isTold == ["dead", "other", "stale"].contains(name))
    }

    @Test func aNewAddressThatIsDownIsTriedAgainAlthoughTheFeedIsUnchanged() async throws {
        publish("old", head: moved(to: "new"), [1])
        try await follow()
        for status in [404, 500] {
            device.web.fail("new", status: status)
            try await device.refresh()
            #expect(try await device.feeds().map { $0.state.validators == nil } == [true])
        }
    }

    @Test func anAddressThatTheUserGivesIsKept() async throws {
        publish("old", head: moved(to: "new"), [1])
        publish("new", [2, 1])
        let feed = try await follow()
        #expect(try await address() == Publishers.address(of: "old"))
        try await device.refresh()
        #expect(try await address() == Publishers.address(of: "new"))
        let change = AddressChanges.Change(address: Publishers.address(of: "old"))
        try await device.host.addressChanges.changeAddress(feed.key, change)
        #expect(try await address() == Publishers.address(of: "old"))
    }

    @Test(arguments: [
        ("https://old.test/feed?m=71", "https://new.test/feed", false),
        ("https://old.test/feed?m=71", "https://new.test/feed?m=71", true),
        ("https://old.test/feed", "http://new.test/feed", false),
    ])
    func aMoveKeepsTheQueryAndTheEncryption(old: String, new: String, moves: Bool) async throws {
        let head = "<itunes:new-feed-url>\(new)</itunes:new-feed-url>"
        device.web.network.answerOthers { _ in .ok("<rss><channel>\(head)\(Post("one").xml)</channel></rss>") }
        try await follow(old)
        try await device.refresh()
        #expect(try await address() == (moves ? new : old))
    }

    @Test func aMoveIsJudgedByTheEpisodes() {
        func show(_ title: String, _ episodes: KeyValuePairs<String, Double>) -> Page {
            let items = episodes.map { name, week in
                Item(
                    id: title + name, title: name, published: FakeClock.defaultStart + week * 7 * day,
                    enclosure: "http://cdn.test/\(title)/\(name).mp3")
            }
            return Page(title: title, items: items)
        }
        let open = show("Kilns", ["Glaze": 3, "Intro": 1])
        #expect(ShowComparison(old: show("Kilns", ["Glaze": 3, "Extra": 2, "Intro": 1]), new: open).losesEpisode)
        #expect(ShowComparison(old: show("Kilns", ["Extra": 4, "Glaze": 3, "Intro": 1]), new: open).losesEpisode)
        #expect(!ShowComparison(old: show("Kilns", ["Farewell": 4, "Intro": 1]), new: open).losesEpisode)
        #expect(!ShowComparison(old: show("Looms", ["Intro": 2]), new: open).areSame)
        #expect(ShowComparison(old: show("Pots", ["Intro": 1]), new: open).areSame)
        #expect(ShowComparison(old: show("Kilns in Ogg", ["Glaze": 3, "Intro": 1]), new: open).mayBeEditions)
    }

    @Test func aPrivateFeedDoesNotMoveToAPublicOne() async throws {
        publish("old", head: moved(to: "new"), [1])
        publish("new", [2, 1])
        try await follow("http://ann:secret@old.test/feed")
        try await device.refresh()
        #expect(try await address() == Publishers.address(of: "old"))
        #expect(device.web.requestCount("new") == 0)
    }

    @Test(arguments: [("sesame1234", true), ("other98765", false)])
    func aFeedWithATokenMovesOnlyWithThatToken(token: String, moves: Bool) async throws {
        let old = "http://old.test/feed?auth=sesame1234"
        let new = "http://new.test/feed?auth=" + token
        let head = "<itunes:new-feed-url>\(new)</itunes:new-feed-url>"
        device.web.network.answerOthers { _ in .ok("<rss><channel>\(head)\(Post("one").xml)</channel></rss>") }
        let addition = try await device.host.subscriptions.add(old)
        try await device.refresh()
        #expect(try await address() == (moves ? new : old))
        #expect(addition.notice?.contains(token) == false)
    }

    // MARK: Pages

    @Test func onlyTheFeedsOwnListFetchesItsArchive() async throws {
        publish("old", head: next("second"), [4, 3])
        publish("second", head: next("third"), [2])
        publish("third", [1])
        let feed = try await follow()
        #expect(try await device.host.refresher.fetchMore(for: .timeline).outcomes.isEmpty)
        for _ in 1...3 { _ = try await device.host.refresher.fetchMore(for: .feed(feed.key)) }
        #expect(try await device.titles() == ["Show1", "Show2", "Show3", "Show4"])
        #expect(device.web.requestCount("third") == 1)
    }

    @Test(arguments: [404, 410])
    func aMissingOlderPageIsNotBlamedOnTheFeed(status: Int) async throws {
        publish("old", head: next("second"), [2])
        device.web.fail("second", status: status)
        let feed = try await follow()
        let report = try await device.host.refresher.fetchMore(for: .feed(feed.key))
        #expect(report.outcomes.values.map { $0.failure?.remedy } == ["Look for them on its site."])
        #expect(try await device.feeds().map(\.state.isGone) == [false])
    }

    @Test func pagesInACircleEnd() async throws {
        publish("old", head: next("second"), [3, 2])
        publish("second", head: next("old"), [1])
        let feed = try await follow()
        for _ in 1...3 { _ = try await device.host.refresher.fetchMore(for: .feed(feed.key)) }
        #expect([device.web.requestCount("old"), device.web.requestCount("second")] == [2, 1])
    }

    // MARK: Site and icon

    @Test func theSiteAndIconAreBackedUp() async throws {
        publish("old", head: "<link>http://ann:pw@show.test/about</link><atom:icon>/i.png</atom:icon>", [1])
        try await follow()
        let restored = try device.neighbour()
        try await restored.importText(device.host.backupText())
        let state = try await restored.feeds().first?.state
        #expect([state?.site, state?.icon] == ["http://show.test/about", "http://old.test/i.png"])
    }

    @Test(arguments: [
        ("http://show.test/", "own", "own"), ("http://show.test/", "missing", "show"),
        ("http://elsewhere.test/", "own", "elsewhere"),
    ])
    func theFeedsIconStandsForItsOwnSiteIfItWorks(site: String, named: String, shown: String) async throws {
        let addresses = [
            "own": "http://old.test/own", "show": "http://show.test/favicon.ico",
            "elsewhere": "http://elsewhere.test/favicon.ico",
        ]
        for (name, address) in addresses {
            device.web.network.answer(address) { _ in .ok("<svg xmlns='http://www.w3.org/2000/svg' id='\(name)'/>") }
        }
        publish("old", head: "<link>http://show.test/</link><atom:icon>/\(named)</atom:icon>", [1])
        _ = try await device.host.browserPictures.picture(
            at: site, for: .icon, from: PictureProvenance(feed: follow().key))
        #expect(device.web.network.answeredRequests.last?.url == addresses[shown])
    }
}
