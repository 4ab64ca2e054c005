import AggKit
import HTTPServer
import Host
import HostShortcuts
import Hypertext
import Library
import Model
import Parsing
import Platform
import StandIn
import Testing

@testable import Host
@testable import Web

struct PageTests {
    @Test func pagingSkipsNothingWhileRowsAreReadAndOthersArrive() async throws {
        let site = try await Site()
        let titles = (1...70).map { "Post \($0)" }
        try await site.publish(titles)
        let all = try await site.stories().compactMap(\.ref?.description)
        await site.post("/unread-only", ["on": "true"])
        var seen: [String] = []
        var next: String? = "/"
        while let target = next {
            let page = try await site.page(target)
            seen += try page.values(of: "data-ref", in: ".row")
            await site.post("/read", ["refs": seen.joined(separator: ",")])
            try await site.publish(["Newcomer \(seen.count)"] + titles)
            next = try page.values(of: "href", in: "a[rel=next]").first
        }
        #expect(seen.filter(all.contains) == all)
    }

    @Test func refreshTellsAWarningFromTheBackgroundOnce() async throws {
        let site = try await Site()
        try await site.publish()
        try await site.user.library.write { try $0.pendingMessages.add("Posts may be missing.", from: .refresh) }
        for isTold in [true, false] {
            let shown = try #require(await site.post("/refresh", ["in": "/"]).location)
            #expect(await site.get(shown).text.contains("Posts may be missing.") == isTold)
        }
    }

    @Test func aToastUndoesItsOwnStepOnce() async throws {
        let site = try await Site()
        let page = try await site.publish(["One", "Two"])
        let shown = try #require(await site.post("/read-everything").location)
        let step = try #require(await site.page(shown).values(of: "value", in: "#notices input").first)
        await site.post(page + "/save", ["on": "true"])
        #expect(await site.post("/undo", ["step": step]).status == .seeOther)
        #expect(try await site.stories().allSatisfy { !$0.isRead })
        #expect(try await site.stories().count(where: \.isSaved) == 1)
        #expect(await site.post("/undo", ["step": step]).status == .notFound)
    }

    @Test func undoStopsAtAChangeThatCannotBeTakenBack() async throws {
        let site = try await Site()
        let page = try await site.publish()
        await site.post(page + "/save", ["on": "true"])
        let address = "https://work.example.org/feed?token=qm7zp2xk9w4rt8yb3nc6"
        site.serve(address, Array("<rss><channel><title>Work</title></channel></rss>".utf8))
        await site.post("/feeds/add", ["address": address])
        #expect(await site.post("/undo").text.contains("cannot be undone"))
        #expect(try await site.stories().map(\.isSaved) == [true])
    }

    @Test func aSignInUndoesAndRedoesOnlyWhatItDid() async throws {
        let site = try await Site()
        let page = try await site.publish()
        await site.post(page + "/save", ["on": "true"])
        let others = try #require(await site.user.filters.mute("yeast").undo)
        #expect(await site.post("/undo", ["step": String(others.id)]).status == .notFound)
        await site.post("/undo")
        #expect(try await site.stories().map(\.isSaved) == [false])
        #expect(try await site.toast(after: site.post("/undo")) == "Nothing that was done here is left to undo.")
        #expect(try await site.toast(after: site.post("/redo")) == "Redid saving “A post”.")
        #expect(try await site.stories().map(\.isSaved) == [true])
        #expect(try await site.user.filters.mutes() == ["yeast"])
    }

    /// Loads the feed's form, and returns a way to send it with some of its fields changed.
    private func feedForm(on site: Site) async throws -> ([String: String]) async -> ServerResponse {
        let inputs = try Selector("form.stacked input").matches(in: await site.page("/feeds/edit?id=" + Site.feed))
        let sent = inputs.filter { $0["type"] != "checkbox" || $0.has("checked") }
        let fields = Dictionary(uniqueKeysWithValues: sent.map { ($0["name"] ?? "", $0["value"] ?? "on") })
        return { await site.send("POST", "/feeds/edit", body: WebAddress.query(fields.merging($0) { $1 }.map { $0 })) }
    }

    @Test func aRefusedAddressLeavesTheFeedAsItWas() async throws {
        let site = try await Site()
        try await site.publish()
        let before = try await site.user.subscriptions.all()
        let refusal = try await feedForm(on: site)(["address": "https://dead.example/", "name": "New"])
        #expect(refusal.text.contains("dead.example"))
        #expect(try await site.user.subscriptions.all() == before)
    }

    @Test func aFeedsFormChangesOnlyWhatWasChangedInIt() async throws {
        let site = try await Site()
        try await site.publish()
        _ = try await site.user.subscriptions.edit(Site.feed, FeedEdit(addedTags: ["salt, pepper"]))
        let send = try await feedForm(on: site)
        _ = try await site.user.subscriptions.edit(Site.feed, FeedEdit(name: "Elsewhere", addedTags: ["later"]))
        _ = await send(["full-text": "on"])
        let expected = FeedOptions(name: "Elsewhere", tags: ["salt, pepper", "later"], wantsFullText: true)
        #expect(try await site.user.subscriptions.all().map(\.options) == [expected])
    }

    @Test func markingAllReadSparesLaterStoriesUnlessTheyWereShown() async throws {
        let site = try await Site()
        let first = try await site.publish(["First"]).dropFirst("/item/".count)
        let shown = try await site.publish(["Shown", "Unseen", "First"]).dropFirst("/item/".count)
        await site.post("/read-all", ["in": "/", "through": String(first), "also": String(shown)])
        #expect(try await site.stories().filter { !$0.isRead }.map(\.title) == ["Unseen"])
    }

    @Test func aDraftThatChangedElsewhereIsNotLost() async throws {
        let site = try await Site()
        await site.post("/item/hn:1/draft", ["text": "From the phone", "previous": ""])
        await site.post("/item/hn:1/draft", ["text": "From the desk", "previous": ""])
        await site.post("/item/hn:1/draft", ["text": "From the desk, longer", "previous": "From the desk"])
        let drafts = try (site.folder / "drafts").children.compactMap { try $0.readText() }
        #expect(drafts.sorted() == ["From the desk, longer", "From the phone"])
    }

    @Test func withoutTheScriptAChangeLeadsBackToItsRowAndNeverToARefusedForm() async throws {
        let site = try await Site()
        let page = try await site.publish()
        func location(from referer: String) async -> String? {
            let headers: [String: String?] = ["referer": "http://localhost:8377" + referer]
            let location = await site.send("POST", page + "/save", body: "on=true", headers: headers).location
            // The toast's name is random.
            return location.flatMap { WebAddress("http://server" + $0) }.map { "\($0.path)#\($0.fragment ?? "")" }
        }
        let anchor = "#row-" + page.dropFirst("/item/".count)
        #expect(await location(from: "/saved") == "/saved" + anchor)
        #expect(await location(from: page + "/vote") == page + anchor)
    }

    @Test func anArticleThatCannotBeHadSaysWhyOverTheStoredText() async throws {
        let site = try await Site()
        let page = try await site.page(site.publish(text: "The summary.") + "?side=article")
        #expect(try page.values(of: "class", in: ".banner") == ["banner problem"])
        #expect(try Selector(".text").matches(in: page).map(\.text) == ["The summary."])
    }

    @Test(arguments: ["/search?q=since:soon", "/view?name=none", "/tag?name=none", "/feed?id=none"])
    func aListThatCannotBeHadIsNotShownAsEmpty(target: String) async throws {
        let page = try await Site().page(target)
        #expect(try page.values(of: "class", in: "#list .banner, #list .hint") == ["banner problem"])
    }

    @Test func aPageIsToldOfEachChangeSinceItWasMade() async throws {
        let clock = FakeClock()
        let feed = ChangeFeed(clock: clock)
        let token = feed.token
        async let waiting = feed.changes(since: token)
        try await clock.waitForSleepers()
        feed.record([.marks])
        #expect(await waiting.changes == [.marks])
        feed.record([.items])
        #expect(await feed.changes(since: token).changes == [.marks, .items])
        #expect(await ChangeFeed(clock: clock).changes(since: token).changes == Changes(Topic.allCases))
    }

    @Test func theFirstPageStaysSmallWithManyFeeds() async throws {
        let site = try await Site()
        try await site.publish((1...40).map { "A title of the usual length, which is about this long, number \($0)" })
        let feeds = (1...500).map { "<outline text='Blog number \($0)' xmlUrl='https://blog\($0).example/feed.xml'/>" }
        await site.send("POST", "/feeds/import", body: "<opml><body>\(feeds.joined())</body></opml>")
        #expect(try await site.page("/places").values(of: "href", in: ".outline a").count > 500)
        #expect(await site.get("/").body.count < 100_000)
    }

    @Test func aPlaceSurvivesItsAddress() async throws {
        let site = try await Site()
        let address = "https://a.example/?b=c&token=hush-hush"
        site.network.answer(address) { _ in HTTPResponse(url: "", body: Array("<rss><channel/></rss>".utf8)) }
        let feed = try await site.user.subscriptions.add(address).feed
        #expect(!Place.feed(feed.key).address.text.contains("hush"))
        var search = SiteSearch(source: "hn")
        search.words = "a&b=c #d"
        let places: [Place] = [
            .timeline, .inbox, .view("a/b?"), .tag("+ %41"), .feed(feed.key), .found("é+"),
            .searched(search),
        ]
        for place in places {
            #expect(try await Place(at: RequestTarget(place.address.text), on: site.user) == place)
        }
    }

    @Test(arguments: [
        ("Tides (https://a.example/x)", "x"), ("Read https://a.example/x.", "x"),
        ("Look:https://a.example/x, now", "x"),
        ("見て「https://a.example/x」。", "x"), ("See https://a.example/x_(y).", "x_(y)"), ("https://a.example/x.", "x."),
    ])
    func aSharedLinkLosesThePunctuationOfItsSentence(text: String, path: String) async throws {
        let page = try await Site().page("/share?" + WebAddress.query([("text", text)]))
        #expect(try page.values(of: "value", in: "input[name=link]") == ["https://a.example/" + path])
    }
}
