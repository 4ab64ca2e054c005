import AggKit
import Platform
import StandIn
import Testing

@Suite(.serialized) struct TimelineTests {
    @Test func aFirstRunShowsHackerNewsAndLaterPagesDoNotRepeat() async throws {
        let box = try Sandbox()
        #expect(try await box.agg().split(separator: "\n").count == 30)
        #expect(try await Set(box.rows("list", "hn:top", "--limit", "64").map(\.id)).count == 64)
        #expect(box.web.requests.map { $0.headers["user-agent"] } == Array(repeating: "agg/" + aggVersion, count: 3))
    }

    @Test func aSiteLeadsToItsFeedAndOneStoryIsOneRow() async throws {
        let box = try Sandbox()
        #expect(
            try await box.attempt("add", "notes.example.org", "--tag", "blogs").errors.contains("comments/atom.xml"))
        let rows = try await box.rows("list").filter { $0.title.contains("postcard") }
        #expect(rows.map(\.also.count) == [1])
        let post = try await box.rows("list", "--tag", "blogs")[0]
        #expect(try await box.json("comments", post.ref ?? "", as: ThreadOutput.self).item.id == "hn:101")
        #expect(
            try await box.rows("discuss", "https://types.example.org/printing?utm_source=x").map(\.id) == ["hn:104"])
    }

    @Test func refreshingIsConditionalAndOnlyWhenDue() async throws {
        let box = try await Sandbox.withoutDefaults()
        try await box.agg("add", notes)
        try await box.agg("refresh")
        try await box.agg("refresh", "--force")
        #expect(box.web.requests.map { $0.headers["if-none-match"] != nil } == [false, true])
        #expect(try await box.stored().count == 2)
    }

    @Test func movesEndingsPausesAndFaultsAreEachRemembered() async throws {
        let box = try await Sandbox.withoutDefaults()
        box.web.serve("*") { _ in Response(rss("one")) }
        // A 429 would hold back its host's other feeds.
        for (number, name) in ["moved", "gone", "busy", "broken"].enumerated() {
            try await box.agg("add", "https://h\(number).example.org/\(name)")
        }
        box.web.serve("*") { request in
            switch request.address.path {
            case "/moved": .redirect(to: "/here", status: 301)
            case "/gone": Response(status: 410)
            case "/busy": Response(status: 429, headers: ["Retry-After": "3600"])
            case "/broken": Response(status: 500)
            default: Response(rss("one"))
            }
        }
        let outcome = try await box.attempt("refresh", "--force")
        #expect(outcome.status == 3 && ["410", "429", "500"].allSatisfy { outcome.errors.contains($0) })
        #expect(try await box.feeds().map(\.status) == ["ok", "gone", "failing", "failing"])
        let earlier = box.web.requests.count
        _ = try await box.attempt("refresh", "--force")
        #expect(box.web.requests.dropFirst(earlier).map(\.address.path).sorted() == ["/broken", "/here"])
        #expect(try await box.stored().count == 4)
    }

    @Test func aSlowFeedIsLeftStaleAndALostNetworkIsSaidOnce() async throws {
        let box = try await Sandbox.withoutDefaults()
        try await box.agg("config", "set", "refresh-interval", "0s")
        for feed in [notes, kitchen] { try await box.agg("add", feed) }
        box.web.serve("notes.example.org") { _ in Response(rss("late")).delayed(by: 25) }
        let slow = try await box.attempt()
        #expect(slow.status == 0 && slow.output.contains("Torn writes") && slow.errors.contains("Stale"))
        #expect(try await box.feeds().map(\.status) == ["ok", "ok"])
        box.web.stop()
        let offline = try await box.attempt()
        #expect(
            offline.status == 0 && offline.output == slow.output && offline.errors.split(separator: "\n").count == 1)
    }

    @Test func showingMarksReadAndAnArticleIsKeptForOffline() async throws {
        let box = try await Sandbox.withoutDefaults()
        try await box.agg("add", notes)
        let ref = try #require(await box.stored()[0].ref)
        #expect(try await !box.json("show", ref, as: Row.self).read)
        _ = try await box.attempt("prefetch")
        box.web.stop()
        #expect(try await box.agg("show", ref, "--article", "--offline").contains("Last winter"))
        #expect(try await box.agg("list", "--unread", "--count", "--offline") == "1\n")
        #expect(try await box.rows("find", "tombstone").map(\.ref) == [ref])
    }

    @Test func anItemWithoutATitleIsKnownByItsOpeningWords() async throws {
        let feed = "<rss><item><description>&lt;p&gt;Just a &lt;b&gt;note&lt;/b&gt;.</description></item></rss>"
        #expect(try await Sandbox().agg("peek", "-", input: feed).contains("\tJust a note.\t"))
    }

    @Test func viewsMutesAndUndo() async throws {
        let box = try await Sandbox.withoutDefaults()
        for feed in [notes, kitchen] { try await box.agg("add", feed) }
        try await box.agg("view", "food", "site:kitchen.example.org")
        try await box.agg("mute", "yeast")
        #expect(try await (box.rows("list", "food").count, box.rows("find", "yeast").count) == (1, 1))
        try await box.agg("undo")
        #expect(try await box.rows("list", "food").count == 2)
    }

    @Test(arguments: [
        (["serach"], "agg search"), (["list", "--unred"], "--unread"), (["list", "--limit", "0"], "1 or more"),
        (["list", "hn:tpo"], "hn:top"), (["config", "set", "theme", "pink"], "auto or dark"),
        (["find", "is:odd"], "^^^"),
        (["tui"], "needs a terminal"),
    ])
    func misuseExitsTwoWithTheWayOut(arguments: [String], advice: String) async throws {
        let outcome = try await Sandbox().run([Sandbox.agg] + arguments)
        #expect(outcome.status == 2 && outcome.output.isEmpty && outcome.errors.contains(advice), "\(outcome)")
    }
}
