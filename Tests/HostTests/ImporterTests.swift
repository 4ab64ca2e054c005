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

    /// The saved items that reach another device through the sync folder.
    private func syncedTitles() async throws -> [String] {
        let other = try device.neighbour()
        for each in [device, other] {
            try each.host.sync.setFolder(device.folder / "sync")
            _ = try await each.host.sync.run()
        }
        return try await other.titles(.saved)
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
        try await device.importText(Self.stars(from: feed))
        #expect(try await device.titles(.found("bees")) == ["essay"])
        #expect(try await syncedTitles() == synced)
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

    @Test(arguments: ["http://posts.test/essay", "http://a.test/long-gone"])
    func aPrivateFeedsPostStaysHereThoughTheFileNamesNoFeed(link: String) async throws {
        var edit = FeedEdit()
        edit.isPrivate = true
        try await device.follow("a", "essay", edit: edit)
        try await device.importText(#"[{"title": "Paid", "content": "Bees", "url": "\#(link)", "published": 1}]"#)
        #expect(try await device.titles(.saved) == ["Paid"])
        #expect(try await syncedTitles() == [])
        #expect(try await !device.importText(Self.readingList(["essay"])).awaitsArticles)
    }

    @Test func aLinkWithASecretIsNotSynced() async throws {
        let list = Self.readingList(["open"]) + "Shut,http://posts.test/a?token=hush-hush-hush,1\n"
        #expect(try await device.importText(list).notices.count == 1)
        #expect(try await syncedTitles() == ["open"])
    }

    @Test(arguments: [
        ("http://127.0.0.1:8080/status", false), ("http://ada:sesame@posts.test/", false),
        ("http://posts.test/s/Qm7xT2pLw9Rk4Zb8Vn3c", false), ("http://posts.test/log_out.php", false),
        ("http://posts.test/list?do=confirmEmail", false), ("http://posts.test/how-to-delete-a-branch", true),
    ])
    func onlyAHarmlessLinkIsFetchedUnasked(link: String, isFetched: Bool) async throws {
        let report = try await device.importText("title,url,time_added\nA,\(link),1\n")
        #expect(report.saved == 1 && report.awaitsArticles == isFetched)
    }

    @Test(arguments: [
        "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF='http://posts.test/a'>A</A></DL>",
        #"{"roots": {"bookmark_bar": {"children": [{"name": "A", "url": "http://posts.test/a"}]}}}"#,
    ])
    func aBrowsersBookmarksAreNotFetched(export: String) async throws {
        let report = try await device.importText(export)
        #expect(report.saved == 1 && !report.awaitsArticles)
    }

    @Test func anImportedLinkCannotRedirectToThisMachine() async throws {
        let target = "http://127.0.0.1:8080/status"
        device.web.network.answer(Post("hop").link) { _ in
            HTTPResponse(url: "", status: 302, headers: ["Location": target])
        }
        try await device.importText(Self.readingList(["hop"]))
        #expect(try await device.host.savedArticles.fetchImported() == 0)
        #expect(device.web.network.requests.map(\.url) == [Post("hop").link])
    }

    @Test(arguments: [("", "Ferry"), ("http://posts.test/Ferry", "Ferry"), ("Mine", "Mine")])
    func aLinkWithoutATitleGetsItsArticles(given: String, title: String) async throws {
        device.web.publishPage("Ferry", about: "honey")
        try await device.importText("title,url,time_added\n\(given),\(Post("Ferry").link),1\n")
        _ = try await device.host.savedArticles.fetchImported()
        #expect(try await device.titles(.saved) == [title])
        #expect(try await syncedTitles() == [title])
    }

    @Test func aMailAddressIsNoFeed() async throws {
        let report = try await device.importText(#"<opml><outline xmlUrl="mailto:ada@posts.test"/></opml>"#)
        #expect(report.added == 0 && report.skipped.count == 1)
    }

    @Test func aRestoredBackupCountsItsSavedItems() async throws {
        try await device.importText(Self.readingList(["one", "two"]))
        let backup = try await device.host.backupText()
        let other = try device.neighbour()
        #expect(try await other.importText(backup).additions == "2 saved items")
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
