import AggKit
import FoundationEssentials
import Model
import Platform
import StandIn
import Testing

@testable import Host

struct ImporterTests {
    private let device: Device

    init() throws { device = try Device() }

    /// Pocket's CSV of the posts with these titles, each saved a day after the one before.
    private static func readingList(_ titles: [String], status: String = "unread") -> String {
        let rows = titles.enumerated().map { "\($1),\(Post($1).link),\(1_600_000_000 + $0 * 86_400),,\(status)\n" }
        return "title,url,time_added,tags,status\n" + rows.joined()
    }

    private static func stars(from feed: String) -> String {
        """
        {"id": "user/1/state/com.google/starred", "title": "Stars", "items": [{"id": "1", "title": "essay",
        "alternate": [{"href": "http://posts.test/essay"}], "summary": {"content": "On bees."},
        "origin": {"streamId": "feed/\(feed)"}}]}
        """
    }

    @Test func savedLinksKeepTheirOrderAndStayOutOfTheTimeline() async throws {
        try await device.importText(Self.readingList(["old", "middle", "new"], status: "archive"))
        let saved = try await device.items(.saved)
        #expect(saved.map(\.title) == ["new", "middle", "old"] && saved.allSatisfy(\.isRead))
        #expect(try await device.titles() == [] && device.web.network.requests.isEmpty)
    }

    @Test func importingTwiceChangesNothing() async throws {
        let list = Self.readingList(["one", "two"], status: "archive")
        #expect(try await device.importText(list).saved == 2)
        try await device.mark(.unread, "one")
        let before = try await device.host.backupText()
        device.clock.advance(by: day)
        let again = try await device.importText(list)
        #expect(again.saved == 0 && again.alreadySaved == 2)
        #expect(try await device.host.backupText() == before)
    }

    @Test func aPostThatIsSavedInItsFeedIsNotSavedAgain() async throws {
        try await device.follow("a", "one")
        try await device.mark(.saved, "one")
        #expect(try await device.importText(Self.readingList(["one", "two"])).saved == 1)
        #expect(try await device.titles(.saved) == ["one", "two"])
    }

    @Test(arguments: [("http://a.test/feed", ["essay"]), ("http://a.test/feed?token=hush-hush-hush", [])])
    func aStarIsSearchedAndSyncedUnlessItsFeedIsPrivate(feed: String, synced: [String]) async throws {
        let other = try device.neighbour()
        try await device.importText(Self.stars(from: feed))
        #expect(try await device.titles(.found("bees")) == ["essay"])
        for each in [device, other] {
            try each.host.sync.setFolder(device.folder / "sync")
            _ = try await each.host.sync.run()
        }
        #expect(try await other.titles(.saved) == synced)
    }

    @Test func importedArticlesComeAFewAtATimeAndHoldUpNoOther() async throws {
        let device = try Device(clock: FakeClock(advancesOnSleep: true))
        try await device.follow("a", "mine")
        try await device.importText(Self.readingList((1...60).map { "p\($0)" }))
        try await device.mark(.saved, "mine")
        for title in ["mine"] + (1...60).map({ "p\($0)" }) { device.web.publishPage(title, about: "honey") }
        func requested() -> [String] { device.web.network.requests.map(\.url).filter { $0.contains("posts.test") } }

        try await device.host.savedArticles.fetchDue()
        #expect(requested() == [Post("mine").link])
        let start = device.clock.now
        #expect(try await device.host.savedArticles.fetchImported() == 10)
        #expect(requested().count == 51 && requested()[1] == Post("p60").link)
        #expect(device.clock.now.timeIntervalSince(start) >= 49 * 5)
    }

    @Test func aLinkWithASecretIsNotRequested() async throws {
        try await device.importText("title,url,time_added\nReset,http://posts.test/reset?token=hush-hush-hush,1\n")
        #expect(try await device.host.savedArticles.fetchImported() == 0 && device.web.network.requests.isEmpty)
        #expect(try await device.titles(.saved) == ["Reset"])
    }

    @Test func starsAreNotTakenForAFeed() async throws {
        let file = device.folder / "starred.json"
        try file.write(Self.stars(from: "http://a.test/feed"))
        let error = await #expect(throws: AggError.self) { try await device.host.subscriptions.add("\(file)") }
        #expect(error?.remedy?.hasPrefix("Import the file") == true)
    }

    @Test(arguments: [("http://a.test/", ["one"]), ("http://me:hunter2@a.test/", [])])
    func anImportedSiteLeadsToItsFeedUnlessItHasASecret(site: String, titles: [String]) async throws {
        device.web.publish("a", ["one"])
        device.web.network.answer("http://a.test/") { _ in
            .ok(#"<html><link rel="alternate" type="application/rss+xml" href="/feed"></html>"#)
        }
        let outline = #"<opml><outline text="A" htmlUrl="\#(site)"/></opml>"#
        try await device.importText(outline)
        try await device.refresh()
        #expect(try await device.titles() == titles)
        #expect(try await device.importText(outline).added == 0)
    }

    @Test func newsboatsIncludesAreFollowedAndItsProxyIsNamed() throws {
        let folder = device.folder / "newsboat"
        try (folder / "urls").write("")
        try (folder / "config").write("include parts/more\ninclude gone\nuse-proxy yes\n")
        try (folder / "parts/more").write(
            "cache-file /elsewhere/cache.db\nproxy 127.0.0.1:9050\nproxy-type socks5h\ninclude ../config\n")
        let files = try NewsboatFiles(folder: folder)
        #expect(files.cache == Path("/elsewhere/cache.db"))
        let omissions = files.configuration.omissions.map(\.description)
        try #require(omissions.count == 2)
        #expect(omissions[0].contains("`include gone`") && omissions[1].hasSuffix("socks5h://127.0.0.1:9050."))
    }
}
