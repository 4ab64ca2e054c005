import AggKit
import HTTPServer
import Host
import HostShortcuts
import Model
import Parsing
import Preferences
import StandIn
import Testing

@testable import Web

struct TriageTests {
    private let site: Site

    /// A feed in each of three folders. The second has a further feed, in a folder of its own.
    init() async throws {
        site = try await Site()
        for (name, tag) in [("a", "art"), ("b", "books"), ("c", "books/old"), ("d", "cooking")] {
            try await site.publish(["Post \(name)"], text: "Words of \(name).", at: Self.feed(name))
            _ = try await site.user.subscriptions.edit(Self.feed(name), FeedEdit(addedTags: [tag]))
        }
    }

    private static func feed(_ name: String) -> String { "https://\(name).example/feed" }

    /// Marks a list read as its thumb bar does, and gives the list that this leads to.
    private func clear(_ address: String) async throws -> String? {
        let through = try #require(await site.page(address).values(of: "data-through", in: "#list").first)
        let response = await site.post("/read-all", ["in": address, "through": through, "onward": ""])
        return try await site.texts(of: "#list h1", at: #require(response.location)).first
    }

    @Test func foldersAreClearedOneAfterAnotherWrappingRound() async throws {
        #expect(
            try await site.texts(of: "#list .end .button", at: "/tag?name=art") == ["Mark read and go to books (2)"])
        #expect(try await clear("/tag?name=books") == "cooking")
        #expect(try await clear("/tag?name=cooking") == "art")
        #expect(try await site.stories().filter { !$0.isRead }.map(\.title) == ["Post a"])
        #expect(
            try await site.texts(of: "#list .end > *", at: "/tag?name=books") == ["All caught up.", "Next: art (1)"])
    }

    @Test func aFolderWithTheSameItemsIsPassedOver() async throws {
        _ = try await site.user.subscriptions.edit(Self.feed("a"), FeedEdit(addedTags: ["artists"]))
        #expect(try await clear("/tag?name=art") == "books")
    }

    @Test func undoingLeadsBackToTheFolder() async throws {
        _ = try await clear("/tag?name=art")
        #expect(await site.post("/undo").location?.hasPrefix("/tag?name=art&") == true)
        #expect(try await site.stories().allSatisfy { !$0.isRead })
    }

    @Test func eachRowOffersToMarkThoseAboveItAsOneStep() async throws {
        let page = try await site.page("/")
        let titles = try await site.titles(at: "/")
        let above = try page.values(of: "value", in: ".row input[name=refs]")
        await site.post("/read", ["refs": above[2], "undoable": ""])
        #expect(try await site.stories().filter(\.isRead).map(\.title) == Array(titles.prefix(2)))
        await site.post("/undo")
        #expect(try await site.stories().allSatisfy { !$0.isRead })
    }

    @Test func aRowHasAnExcerptAndNamesItsFeedOnlyInOtherLists() async throws {
        let own = "/feed?id=" + Self.feed("a")
        #expect(try await site.texts(of: ".row .excerpt", at: own) == ["Words of a."])
        #expect(try await site.texts(of: ".row .origin bdi", at: own) == [])
        #expect(try await site.texts(of: ".row .origin bdi", at: "/tag?name=art") == ["Blog"])
    }

    @Test func aSourceIsNotNamedInEachRowOfItsOwnList() async throws {
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try site.serveSampleSites()
        _ = try await site.user.subscriptions.add("hn:top")
        #expect(try await site.texts(of: ".chip .site", at: "/").first == "Hacker News")
        #expect(try await site.texts(of: ".row:first-child .chip .site", at: "/feed?id=hn:top") == [])
    }

    @Test func anUndatedItemSaysWhenItArrived() async throws {
        try await site.publish(["Later", "Post a"], at: Self.feed("a"))
        #expect(
            try await site.texts(of: ".row .origin", at: "/tag?name=art").map { $0.contains("arrived") } == [
                true, false,
            ])
    }

    @Test func aDeviceThatHasNotChosenFollowsTheLibraryAndTheSettings() async throws {
        var shared = UIState()
        shared.isUnreadOnly = true
        shared.order = .top
        try await site.user.places.remember(shared, after: UIState())
        try site.user.settings.set(Setting.webTextSize.definition, to: "large", by: .user)
        #expect(try await choices() == ["large", "true", "top"])

        await site.post("/settings", ["name": "web-text-size", "value": "small"])
        await site.post("/unread-only", ["on": "false"])
        await site.post("/order", ["order": "mix"])
        #expect(try await choices() == ["small", "false", "mix"])
        #expect(try await site.user.places.uiState() == shared)
        #expect(site.user.settings.current[.webTextSize] == .large)
    }

    @Test func aCookieThatMeansNothingIsIgnored() {
        let cookies = "agg-order=sideways; agg-text-size=; agg-unread=true"
        let choices = DeviceChoices(ServerRequest(method: "GET", target: "/", headers: ["cookie": cookies]))
        #expect(choices.order == nil && choices.textSize == nil && choices.isUnreadOnly == true)
    }

    /// The text size, Unread and the order, as the timeline shows them.
    private func choices() async throws -> [String] {
        let page = try await site.page("/")
        return try page.values(of: "data-size", in: "html")
            + page.values(of: "value", in: "#list .bar .choices [aria-pressed=true]")
    }
}
