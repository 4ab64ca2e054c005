import AggKit
import HTTPServer
import Host
import Model
import Testing

/// FreshRSS and Miniflux, in the shapes of their own answers.
struct DialectTests {
    private func connect(_ world: World, at address: String, base: String, entry: String, id: String) async throws {
        world.meddle { request, _ in
            guard ("/" + request.target.segments.joined(separator: "/")).hasPrefix(base) else {
                return ServerResponse(text: "Not Found", status: .notFound)
            }
            let isNamedInFull = request.form["i"]?.hasPrefix("tag:google.com") == true
            let answers = [
                "ClientLogin": "SID=ann/1\nLSID=null\nAuth=ann/1\n", "token": "ZZZ\n",
                "list":
                    #"{"subscriptions":[{"id":"feed/3","title":"Tea ＆ Radio","categories":[{"id":"user/1/label/A"},{"id":"user/-/label/Uncategorized"}]}]}"#,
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
}
