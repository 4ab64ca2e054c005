import AggKit
import HTTPServer
import Host
import Model
import Parsing
import Testing

struct RemovalTests {
    /// Connects to an account that has one feed, with one starred item.
    private func connect(_ site: Site) async throws {
        let server = "https://reader.example"
        let lists = #"{"itemRefs":[{"id":"1"}]}"#
        let item = """
            {"id":"1","title":"A post","origin":{"streamId":"feed/1"},"categories":["user/-/state/com.google/starred"]}
            """
        let all = ("s", "user/-/state/com.google/reading-list")
        let count = ("n", "100000")
        let answers: [(path: String, query: [(String, String)], text: String)] = [
            ("token", [], "t"),
            ("subscription/list", [("agg", "1")], #"{"subscriptions":[{"id":"feed/1","url":"\#(Site.feed)"}]}"#),
            ("stream/items/ids", [all, count], lists),
            ("stream/items/ids", [all, ("xt", "user/-/state/com.google/read"), count], lists),
            ("stream/items/ids", [("s", "user/-/state/com.google/starred"), count], lists),
            ("stream/items/contents", [], #"{"items":[\#(item)]}"#),
        ]
        site.serve(server + "/accounts/ClientLogin", Array("Auth=t".utf8))
        for answer in answers {
            let query = WebAddress.query([("output", "json")] + answer.query)
            site.serve("\(server)/reader/api/0/\(answer.path)?\(query)", Array(answer.text.utf8))
        }
        let login = ServerLogin(address: server, user: "ann", password: "p")
        let report = try await site.user.serverSync.sync(site.user.connections.connect("home", with: login))
        try #require(report.failures.isEmpty)
    }

    @Test func theFeedsPageSaysThatAServersFeedsMayFailUnseen() async throws {
        let site = try await Site()
        try await connect(site)
        let notice = "For 1 feed from home, only the server's own pages show failures."
        #expect(try await site.texts(of: "#detail .banner", at: "/feeds") == [notice])
    }

    @Test func unsubscribingSeveralAtOnceAsksToo() async throws {
        let site = try await Site()
        try await connect(site)
        let fields: KeyValuePairs = ["id": try await site.subscription().key.alias, "change": "unsubscribe"]
        let question = try #require(await site.post("/feeds/batch", fields).location)
        #expect(await site.get(question).text.contains("may delete 1 star"))
        #expect(try await site.user.subscriptions.all().count == 1)
    }

    @Test func unsubscribingAsksBeforeItDeletesStarsOnAServer() async throws {
        let site = try await Site()
        try await connect(site)
        let question = try #require(await site.post("/feeds/remove", ["id": Site.feed]).location)
        #expect(try await site.user.subscriptions.all().count == 1)
        #expect(await site.get(question).text.contains("may delete 1 star"))
        #expect(try await site.page(question).values(of: "name", in: "#detail form input").contains("confirmed"))
        await site.post("/feeds/remove", ["id": Site.feed, "confirmed": "yes"])
        #expect(try await site.user.subscriptions.all().isEmpty)
    }
}
