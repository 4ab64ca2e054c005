import AggKit
import Platform
import StandIn
import Synchronization
import Testing

/// The flags of the commands that read or search a site with threads.
struct SiteFlagTests {
    private let box: Sandbox

    init() throws { box = try Sandbox() }

    @Test func sortingByPointsPutsTheHighestFirst() async throws {
        let ids = try await box.rows("list", "--sort", "top").map(\.id)
        #expect(ids.prefix(3) == ["hn:101", "hn:107", "hn:103"])
    }

    @Test func depthCutsOffTheDeeperComments() async throws {
        let top = try await box.json("comments", "hn:103", "--depth", "1", as: ThreadOutput.self)
        #expect(top.comments.map(\.id) == ["hn:231"])
        let both = try await box.json("comments", "hn:103", "--depth", "2", as: ThreadOutput.self)
        #expect(both.comments.map(\.id) == ["hn:231", "hn:232"])
    }

    @Test func theBrowserIsGivenTheLinkOrTheDiscussion() async throws {
        #expect(try await box.json("open", "hn:103", as: Row.self).id == "hn:103")
        try await eventually("the link") { try box.log("browsed") == ["https://workshop.example.org/tide-clock"] }
        try await box.agg("open", "hn:103", "--comments")
        try await eventually("the discussion") { try box.log("browsed").count == 2 }
        #expect(try box.log("browsed").last == "https://news.ycombinator.com/item?id=103")
    }

    @Test func aSearchIsOrderedAndPaged() async throws {
        #expect(try await box.rows("search", "example.org", "--sort", "popular").first?.id == "hn:101")
        #expect(try await box.rows("search", "example.org", "--sort", "recent").first?.id == "hn:108")
        #expect(try await box.rows("search", "essays", "--page", "2").first?.id == "hn:2030")
    }

    @Test func aSearchGoesToTheSourceThatIsNamed() async throws {
        try await box.logInToMastodon()
        let ids = try await box.rows("search", "swarm", "--source", "mastodon").map(\.id)
        #expect(ids.contains("mastodon:\(MastodonServer.host)/1"))
    }

    @Test func aWatchedThreadIsShownInJSON() async throws {
        #expect(try await box.value("['watched']", of: "watch", "hn:101") == "True")
        #expect(try await box.rows("watch").map(\.id) == ["hn:101"])
    }

    @Test func aWatchedThreadInAPipeSaysHowManyCommentsAreNew() async throws {
        try await box.agg("watch", "hn:101")
        #expect(try await box.agg("watch").hasSuffix("\t0 new\n"))
    }

    @Test func aLoginsQuestionIsAnsweredByName() async throws {
        try await box.agg("login", "hn", "--answer", "user=ann", "--password-stdin", input: Forum.password)
        #expect(try await box.json("whoami", as: [[String: String]].self) == [["source": "hn", "user": "ann"]])
    }
}
