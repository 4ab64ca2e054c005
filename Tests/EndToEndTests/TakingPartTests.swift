import AggKit
import Platform
import StandIn
import Synchronization
import Testing

extension Sandbox {
    func logInToMastodon() async throws {
        try await agg("login", "mastodon", "--server", MastodonServer.host, "--code-stdin", input: SocialAccount.code)
    }

    func logInToAllPlugins() async throws {
        try await logInToMastodon()
        try await agg(
            "login", "lemmy", "--server", LemmyInstance.host, "--user", Forum.user, "--password-stdin", "--code-stdin",
            input: "\(Forum.password)\r\n\(SocialAccount.code)\r\n")
        try await agg("login", "bluesky", "--user", BlueskyServer.handle, "--password-stdin", input: Forum.password)
    }
}

@Suite(.serialized) struct TakingPartTests {
    private let box: Sandbox
    private let open = "mastodon:\(MastodonServer.host)/1"
    private let closed = "mastodon:\(MastodonServer.host)/2"

    init() async throws { box = try await Sandbox.withoutDefaults() }

    @Test func aLoginWithoutATerminalSaysWhichFlagItLacks() async throws {
        let bare = try await box.attempt("login", "mastodon")
        #expect(bare.status == 2 && bare.errors.contains("--server"))
        let first = try await box.attempt("login", "mastodon", "--server", MastodonServer.host)
        #expect(first.status == 4 && first.errors.contains("/oauth/authorize?") && first.errors.contains("--code"))
        try await box.agg("login", "mastodon", "--server", MastodonServer.host, "--code", SocialAccount.code)
        #expect(box.sites.mastodon.withLock { $0.apps.count } == 1)
        #expect(try await box.attempt("login", "hn", "--server", "x.example.org").status == 2)
    }

    @Test func tokensAreKeptApartAndGoWithTheLogout() async throws {
        try await box.logInToAllPlugins()
        try await box.agg("list", "mastodon:home", "lemmy:home", "bluesky:home")
        box.sites.bluesky.withLock { $0.expireAccessToken() }
        let inbox = try await box.rows("inbox").map { $0.id.prefix { $0 != ":" } }
        #expect(inbox.sorted() == ["bluesky", "lemmy", "mastodon"])
        #expect(try await box.files(containing: Forum.password) == [])
        let tokens = [
            "mastodon": MastodonServer.token, "lemmy": LemmyInstance.token,
            "bluesky": box.sites.bluesky.withLock { $0.accessToken },
        ]
        for (source, token) in tokens {
            #expect(try await box.succeed(["grep", "-rlaF", token, "home"]) == "home/secrets/\(source).json\n")
            #expect(try await box.succeed(["stat", "-c", "%a", "home/secrets/\(source).json"]) == "600\n")
            try await box.agg("logout", source)
            #expect(try await box.files(containing: token) == [])
        }
    }

    @Test func aDeadSessionExitsFourEvenOverStoredPosts() async throws {
        try await box.logInToMastodon()
        try await box.agg("add", "mastodon:home")
        box.sites.mastodon.withLock { $0.isTokenLive = false }
        for command in [
            ["refresh", "--force"], ["list", "mastodon:home"], ["list", "mastodon:home"], ["inbox"], ["vote", open],
        ] {
            let outcome = try await box.run([Sandbox.agg] + command)
            #expect(
                outcome.status == 4 && outcome.errors.contains("agg login mastodon"), "\(command): \(outcome.errors)")
        }
        try await box.logInToMastodon()
        #expect(try await box.rows("list", "mastodon:home").count == 2)
    }

    @Test func aDraftIsKeptUntilItIsKnownToBePostedOnce() async throws {
        try await box.logInToAllPlugins()
        box.sites.lemmy.withLock { $0.losesAnswer = true }
        let post = "lemmy:\(LemmyInstance.host)/post/1"
        #expect(try await box.attempt("reply", post, "--text-stdin", input: "Whetstones help").status == 1)
        #expect(try await box.files(containing: "Whetstones").count == 1)
        try await box.agg("reply", post, "--text-stdin", input: "Whetstones help")
        #expect(box.sites.lemmy.withLock { $0.ownComments.map(\.text) } == ["Whetstones help"])
        #expect(try await box.files(containing: "Whetstones") == [] && (box.home / "posting").children.isEmpty)
    }

    @Test func aPrivatePostReachesNoOtherDeviceOrSiteAndGoesWithTheLogout() async throws {
        box.sites.mastodon.withLock { site in
            site.statuses[1].link = "https://moor.example.org/new-house"
            site.statuses[2].visibility = "direct"
        }
        try await box.logInToMastodon()
        try await box.agg("add", "mastodon:home")
        try await box.agg("comments", open)
        try await box.agg("read", open, closed)
        try await box.agg("save", open, closed, "mastodon:\(MastodonServer.host)/3")
        try await box.agg("sync", "shared")
        let synced = try await box.succeed(["sh", "-c", "cat shared/*.json"])
        #expect(synced.contains("First swarm"))
        for secret in ["moving", "moor", "yours swarm", ".org/2", ".org/3"] { #expect(!synced.contains(secret)) }

        #expect(try await box.attempt("discuss", closed).errors.contains("private post"))
        #expect(!box.web.requests.contains { $0.address.description.contains("new-house") })

        try await box.agg("unsave", closed, "mastodon:\(MastodonServer.host)/3")
        try await box.agg("logout", "mastodon")
        #expect(try await box.stored().map(\.id) == [open])
        #expect(try await !box.attempt("comments", open, "--offline").output.contains("yours swarm"))
        try await box.agg("sync")
        #expect(try await !box.succeed(["sh", "-c", "cat shared/*.json"]).contains(".org/2"))
    }

    @Test func everySiteIsAskedAboutALinkAndOneThatFailsHidesNoOther() async throws {
        try await box.logInToAllPlugins()
        box.web.serve("lobste.rs") { _ in Response(status: 500) }
        let outcome = try await box.attempt("discuss", "https://notes.example.org/postcard", "--json")
        let sources = try [Row](json: outcome.output.utf8).map { $0.id.prefix { $0 != ":" } }
        #expect(Set(sources) == ["bluesky", "hn", "lemmy", "mastodon"])
        #expect(outcome.status == 0 && outcome.errors.contains("Lobsters could not be asked"))
    }

    @Test func lobstersSaysWhyItOnlyReads() async throws {
        for command in [["login", "lobsters"], ["vote", "lobsters:pc0001"]] {
            #expect(try await box.run([Sandbox.agg] + command).errors.contains("no supported way"))
        }
    }

    @Test func theReaderLogsInByStepsAndVotes() async throws {
        try await Tmux.running("agg tui mastodon:home", in: box) { terminal in
            try await terminal.wait(for: "to log in to mastodon")
            try await terminal.press("I")
            try await terminal.wait(for: "Server on Mastodon")
            try await terminal.type(MastodonServer.host)
            try await terminal.wait(for: "/oauth/authorize")
            try await terminal.press("C-o")
            try await eventually("the browser") { try box.log("browsed").first?.contains("client_id=app0") == true }
            try await terminal.type("mistyped")
            try await terminal.wait(for: "refused that code")
            try await terminal.type(SocialAccount.code)
            try await terminal.wait(for: "First swarm")
            try await terminal.press("v")
            try await terminal.wait(for: "Favourited")
        }
        #expect(box.sites.mastodon.withLock { $0.statuses.contains(where: \.isFavourite) })
    }
}
