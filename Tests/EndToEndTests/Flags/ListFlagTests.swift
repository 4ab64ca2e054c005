import AggKit
import FoundationEssentials
import Platform
import StandIn
import Testing

/// The flags that choose, order and mark rows.
struct ListFlagTests {
    private let box: Sandbox

    /// The feed `a`, tagged `work`, has posts from 1, 3 and 5 days ago, and `b` has one from 10 days ago.
    init() async throws {
        box = try await Sandbox.withoutDefaults()
        for (name, ages) in [("a", [1, 3, 5]), ("b", [10])] {
            let items = ages.map { age in
                let date = (Date.now - Double(age) * 86_400).iso8601Text
                let link = "http://pages.example/\(age)"
                return "<item><title>post \(age)</title><link>\(link)</link><pubDate>\(date)</pubDate></item>"
            }
            box.web.serve("\(name).example") { _ in Response("<rss><channel>\(items.joined())</channel></rss>") }
        }
        try await box.agg("add", "http://a.example/", "--tag", "work")
        try await box.agg("add", "http://b.example/")
    }

    private func ages(_ arguments: [String]) async throws -> [Int] {
        try await box.titles(arguments).compactMap { Int($0.dropFirst("post ".count)) }
    }

    @Test(arguments: [["list"], ["find", "post"]])
    func flagsChooseAndOrderTheRows(command: [String]) async throws {
        try await box.agg("read", "--where", "title:3")
        try await box.agg("save", "--where", "title:5")
        try await box.agg("config", "set", "limit", "3")
        let newest = command + ["--sort", "new"]
        #expect(try await ages(newest) == [1, 3, 5])
        #expect(try await ages(newest + ["--all"]) == [1, 3, 5, 10])
        #expect(try await ages(newest + ["--limit", "2"]) == [1, 3])
        #expect(try await ages(newest + ["--page", "2"]) == [10])
        #expect(try await ages(newest + ["--limit", "2", "--page", "2"]) == [5, 10])
        #expect(try await ages(newest + ["--unread"]) == [1, 5, 10])
        #expect(try await ages(newest + ["--saved"]) == [5])
        #expect(try await ages(newest + ["--all", "--tag", "work"]) == [1, 3, 5])
        #expect(try await ages(newest + ["--since", "4d"]) == [1, 3])
        #expect(try await ages(newest + ["--where", "title:10"]) == [10])
        #expect(try await box.succeed([Sandbox.agg] + command + ["--count"]) == "4\n")
    }

    @Test func mixingKeepsOneFeedFromFillingTheTop() async throws {
        for (name, minutes) in [("busy", [1, 2]), ("calm", [3])] {
            let items = minutes.map { age in
                let date = (Date.now - Double(age) * 600).iso8601Text
                return "<item><title>note \(age)</title><pubDate>\(date)</pubDate></item>"
            }
            box.web.serve("\(name).example") { _ in Response("<rss><channel>\(items.joined())</channel></rss>") }
            try await box.agg("add", "http://\(name).example/")
        }
        #expect(try await box.titles(["find", "note", "--sort", "new"]) == ["note 1", "note 2", "note 3"])
        #expect(try await box.titles(["find", "note", "--sort", "old"]) == ["note 3", "note 2", "note 1"])
        #expect(try await box.titles(["find", "note", "--sort", "mix"]) == ["note 1", "note 3", "note 2"])
    }

    @Test func flagsChooseFromTheHistory() async throws {
        for row in try await box.stored() { try await box.agg("show", row.id) }
        let all = try await ages(["history"])
        try #require(all.count == 4)
        try await box.agg("config", "set", "limit", "3")
        #expect(try await ages(["history", "--all"]) == all)
        #expect(try await ages(["history", "--limit", "1"]) == [all[0]])
        #expect(try await ages(["history", "--page", "2"]) == [all[3]])
        #expect(try await ages(["history", "--all", "--tag", "work"]) == all.filter { $0 != 10 })
        #expect(try await box.agg("history", "--count") == "4\n")
    }

    @Test(arguments: [("save", "unsave", "is:saved"), ("read", "unread", "is:read")])
    func aQueryChoosesWhatIsMarked(on: String, off: String, marked: String) async throws {
        try await box.agg(on, "--where", "tag:work")
        try await box.agg(off, "--where", "title:3")
        #expect(try await ages(["find", marked]).sorted() == [1, 5])
    }

    @Test(arguments: [(["--limit", "1"], 1), (["--tag", "work"], 3)])
    func flagsChooseWhatIsPrefetched(flags: [String], count: Int) async throws {
        box.web.serve("pages.example") { _ in .html(try Fixtures.text("web/any-article.html")) }
        try await box.succeed([Sandbox.agg, "prefetch"] + flags)
        #expect(try await box.value(#"["articles"]"#, of: "cache") == String(count))
    }

    @Test func prefetchingAllGoesBeyondTheFirst200() async throws {
        // The items have no links, since a site is asked for only one article a second.
        let items = (1...201).map { "<item><title>note \($0)</title></item>" }
        box.web.serve("long.example") { _ in Response("<rss><channel>\(items.joined())</channel></rss>") }
        try await box.agg("add", "http://long.example/", "--name", "Long")
        #expect(try await box.attempt("prefetch", "Long").errors.contains("--all takes them too"))
        #expect(try await box.attempt("prefetch", "Long", "--all").errors == "Stored 0 articles and 0 threads.\n")
    }

    @Test func mutesAndViewsAreListedAndRemoved() async throws {
        try await box.agg("mute", "title:3")
        try await box.agg("view", "old", "title:10")
        #expect(try await box.json("mute", as: [[String: String]].self) == [["query": "title:3"]])
        #expect(try await box.json("view", as: [[String: String]].self) == [["name": "old", "query": "title:10"]])
        try await box.agg("mute", "--remove", "title:3")
        try await box.agg("view", "--remove", "old")
        #expect(try await box.agg("mute", "--json") == "[]\n")
        #expect(try await box.agg("view", "--json") == "[]\n")
    }

    @Test func aRuleMarksReadOnlyWhileItIsOn() async throws {
        func arrive(_ title: String) async throws {
            box.web.serve("b.example") { _ in Response(rss(title)) }
            try await box.agg("refresh", "--force")
        }
        try await box.agg("rule", "skip", "post", "--read")
        try await box.agg("rule", "skip", "--disable")
        try await arrive("post 20")
        try await box.agg("rule", "skip", "--enable")
        try await arrive("post 30")
        #expect(try await ages(["find", "is:read"]) == [30])
    }

    @Test func finishingFetchesWhatIsDueAndSaysNothing() async throws {
        box.web.serve("b.example") { _ in Response(rss("post 20")) }
        try await box.sql("UPDATE feeds SET due_at = 0")
        let outcome = try await box.attempt("refresh", "--finish")
        #expect(outcome.output + outcome.errors == "")
        #expect(try await ages(["list", "--offline"]).contains(20))
    }

    @Test func finishingDoesWhatRulesHaveLeftWaiting() async throws {
        let item = #"<item><title>One</title><enclosure url="http://cdn.example/1" type="audio/mpeg"/></item>"#
        box.web.serve("b.example") { _ in Response("<rss><channel>\(item)</channel></rss>") }
        box.web.serve("cdn.example") { _ in Response("sound") }
        try await box.agg("rule", "shows", "title:One", "--download")
        try (box.home / "locks").createDirectory()
        // A refresh leaves the downloads to whoever holds their lock.
        try await box.succeed(["flock", "home/locks/rule-downloads", Sandbox.agg, "refresh", "--force"])
        #expect(box.web.requests(to: "cdn.example").isEmpty)
        try await box.agg("rule", "--finish")
        #expect(box.web.requests(to: "cdn.example").count == 1)
    }
}
