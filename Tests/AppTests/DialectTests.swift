import AggKit
import HTTPServer
import Host
import Model
import StandIn
import Testing

/// FreshRSS and Miniflux, in the shapes of their own answers.
struct DialectTests {
    private static let feed =
        #"{"id":"feed/3","title":"Tea ＆ Radio","categories":[{"id":"user/1/label/A"},{"id":"user/-/label/Uncategorized"}]}"#
    private static let bareEntry = #"{"id":"12","origin":{"streamId":"feed/3"}}"#

    /// - Parameter elsewhere: The answer to any request outside `base`.
    private func connect(
        _ world: World, at address: String = "https://" + World.name, base: String = "/api/greader.php",
        feed: String = feed, entry: String = bareEntry, id: String = "12",
        elsewhere: ServerResponse = ServerResponse(text: "Not Found", status: .notFound)
    ) async throws {
        world.meddle { request, _ in
            guard ("/" + request.target.segments.joined(separator: "/")).hasPrefix(base) else {
                return elsewhere
            }
            let isNamedInFull = request.form["i"]?.hasPrefix("tag:google.com") == true
            let answers = [
                "ClientLogin": "SID=ann/1\nLSID=null\nAuth=ann/1\n", "token": "ZZZ\n",
                "list": #"{"subscriptions":[\#(feed)]}"#,
                "ids": request.target.query["xt"] == nil ? #"{"itemRefs":[{"id":"\#(id)"}]}"# : #"{"itemRefs":null}"#,
                "contents": isNamedInFull && request.form["T"] == "ZZZ" ? #"{"items":[\#(entry)]}"# : "[]",
            ]
            return ServerResponse(text: answers[request.call] ?? "[]")
        }
        _ = try await world.client.connections.connect(
            "home", with: ServerLogin(address: address, user: "ann", password: "p"))
        #expect(try await world.sync().failures.map(\.error) == [])
    }

    @Test(arguments: ["/rss", "/rss/i/?a=normal", "/rss/api/greader.php", "/rss/api/"])
    func freshRSSIsFoundFromAnyOfItsPagesAndItsTitlesAreMended(path: String) async throws {
        let world = try await World()
        let entry = """
            {"id":"tag:google.com,2005:reader/item/0006000000000001","published":1770000000,"title":"1 ＜ 2",
            "canonical":[{"href":"https://a.example/1"}],"origin":{"streamId":"feed/3"},"summary":{"content":"<p>Text"},
            "categories":["user/-/state/com.google/read","user/-/state/com.google/starred","user/-/label/A","sums"]}
            """
        try await connect(
            world, at: "https://\(World.name)\(path)", base: "/rss/api/greader.php", entry: entry,
            id: "1688849860263937")
        #expect(try await world.client.feeds() == [#"Tea & Radio ["A"]"#])
        let story = try #require(await world.client.stories().first)
        #expect(story.title == "1 < 2" && story.isRead && story.isSaved && story.item.categories == ["sums"])
    }

    @Test func minifluxNamesItsUserAndItsFilesInItsOwnWay() async throws {
        let world = try await World()
        let entry = """
            {"id":"tag:google.com,2005:reader/item/000000000000000c","title":"Ａ＆Ｂ","author":"","origin":{"streamId":"feed/3"},
            "alternate":[{"href":"https://a.example/1","type":"text/html"}],"content":{"content":"<p>Text"},
            "enclosure":[{"url":"https://a.example/1.mp3","type":"audio/mpeg"}],
            "categories":["user/1/state/com.google/read","user/1/state/com.google/starred"]}
            """
        try await connect(world, at: "https://\(World.name)/unread", base: "/", entry: entry, id: "12")
        let story = try #require(await world.client.stories().first)
        #expect(story.title == "Ａ＆Ｂ" && story.isRead && story.episode?.url == "https://a.example/1.mp3")
    }

    @Test func anAddressWithNoAPISaysSo() async throws {
        let world = try await World()
        world.meddle { _, _ in ServerResponse(text: "<html>Welcome</html>") }
        let error = await #expect(throws: AggError.self) { try await world.connect() }
        #expect(error?.problem.contains("No Google Reader API") == true)
        #expect(try world.client.connections.all().isEmpty)
    }

    @Test(arguments: [
        ("Pots， pans ＆ why？", "Pots, pans & why?"), ("~mo／log； C：＼", "~mo/log; C：\\"),
        ("陶器，为什么？", "陶器，为什么？"), ("I／O 入門， 第二版", "I/O 入門, 第二版"),
    ])
    func freshRSSsWidePunctuationIsNarrowedWhereItWasNotMeant(sent: String, shown: String) async throws {
        let world = try await World()
        try await connect(world, feed: #"{"id":"feed/3","title":"\#(sent)"}"#)
        #expect(try await world.client.feeds() == [shown + " []"])
    }

    @Test(arguments: [
        ("＆lsquo;Raku＆rsquo;？", "‘Raku’？"), ("＜b＞Raku＜/b＞ ware", "Raku ware"), ("Kiln＜T＞ ＆ co", "Kiln<T> & co"),
        ("Life after ＜br＞", "Life after <br>"), ("A stray ＜/p＞ tag", "A stray </p> tag"),
    ])
    func freshRSSsItemsLoseTheirEscapes(sent: String, shown: String) async throws {
        let world = try await World()
        let entry = """
            {"id":"12","origin":{"streamId":"feed/3"},"title":"\(sent)","author":"Leach， B.",
            "enclosure":[{"href":"https://a.example/1.mp3?a=1&amp;copy=2","type":"audio/mpeg"}]}
            """
        try await connect(world, entry: entry)
        let story = try #require(await world.client.stories().first)
        #expect(story.title == shown && story.item.author == "Leach, B.")
        #expect(story.episode?.url == "https://a.example/1.mp3?a=1&copy=2")
    }

    @Test(arguments: [
        ("/api/greader.php", "user/-/label/Sans catégorie", "[]"),
        ("/api/greader.php", "user/-/label/All", #"["All"]"#),
        ("/", "user/4/label/All", "[]"), ("/", "user/-/label/All", #"["All"]"#),
    ])
    func aServersDefaultFolderIsNoTag(base: String, folder: String, tags: String) async throws {
        let world = try await World()
        try await connect(
            world, base: base, feed: #"{"id":"feed/3","title":"Pots","categories":[{"id":"\#(folder)"}]}"#)
        #expect(try await world.client.feeds() == ["Pots " + tags])
    }

    @Test func aLoginPageInFrontOfTheSiteIsNotTakenForAWrongPassword() async throws {
        let world = try await World()
        let loginPage = ServerResponse(text: "<html>Sign in</html>", status: .unauthorized)
        try await connect(world, elsewhere: loginPage)

        world.meddle { _, _ in loginPage }
        let error = await #expect(throws: AggError.self) { try await world.connect(world.device("other")) }
        #expect(error?.problem.contains("Another login") == true)
    }

    @Test(arguments: [true, false])
    func aFeedIsGivenUpOnlyIfMinifluxItselfRefusesIt(isMiniflux: Bool) async throws {
        let world = try await World.connected()
        world.meddle { request, forward in
            guard request.call == "quickadd" else { return await forward(request) }
            let text = isMiniflux ? #"{"error_message":"no route to that host"}"# : "Out of memory"
            return ServerResponse(text: text, status: .failed)
        }
        world.publish("pots", [9])
        let home = try world.client.connections.connection(named: "home")
        _ = try await world.client.connections.add(World.address(of: "pots"), with: FeedEdit(), to: home)
        let failure = try #require(await world.sync().failures.first)
        #expect(failure.error.problem.contains(isMiniflux ? "no route to that host" : "HTTP 500"))
        world.clock.advance(by: 86_400)
        #expect(try await world.sync().failures.isEmpty == isMiniflux)
    }
}
