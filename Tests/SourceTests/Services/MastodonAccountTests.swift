import AggKit
import PluginHost
import StandIn
import Synchronization
import Testing

@Suite(.serialized) struct MastodonAccountTests {
    private let member: Member

    init() async throws { member = try await Member(of: .mastodon) }

    private func id(_ local: String) -> String { "\(MastodonServer.host)/\(local)" }

    @Test(arguments: ["private", "direct", "unlisted", "local"])
    func aReplyIsAsPrivateAsItsParentAndReachesItsAuthor(visibility: String) async throws {
        member.sites.mastodon.withLock { $0.statuses[1].visibility = visibility }
        #expect(try await member.home().map(\.isPrivate) == [false, visibility != "unlisted"])
        try await member.reply("Good luck", to: id("2"))
        let reply = try #require(member.sites.mastodon.withLock { $0.own.first })
        #expect(
            reply.visibility == visibility && reply.parent == "2" && reply.text == "@moss@moor.example.org Good luck")
        #expect(try await member.thread(id("2")).comments.map(\.isPrivate) == [visibility != "unlisted"])
    }

    /// The default is set after the login, as by someone who has changed it since.
    @Test(arguments: [
        ("public", "private", "private"), ("public", "unlisted", "unlisted"), ("unlisted", "private", "private"),
        ("private", "unlisted", "private"), ("direct", "private", "direct"), ("public", "local", "local"),
        ("local", "private", "direct"), ("public", "public", "public"),
    ])
    func aReplyIsNoMorePublicThanTheAccountsDefault(parent: String, accountDefault: String, sent: String) async throws {
        #expect(try await visibilityOfReply(to: parent, accountDefault: accountDefault, isTold: true) == sent)
    }

    @Test(arguments: [
        ("public", "private", "private"), ("public", "public", "public"), ("unlisted", "private", "private"),
        ("private", "public", "private"), ("direct", "public", "direct"),
    ])
    func aDefaultThatTheServerDoesNotTellIsKeptToo(parent: String, accountDefault: String, sent: String) async throws {
        #expect(try await visibilityOfReply(to: parent, accountDefault: accountDefault, isTold: false) == sent)
    }

    private func visibilityOfReply(to parent: String, accountDefault: String, isTold: Bool) async throws -> String? {
        member.sites.mastodon.withLock { site in
            site.statuses[0].visibility = parent
            site.defaultVisibility = accountDefault
            site.tellsDefaultVisibility = isTold
        }
        try await member.reply("Mine too", to: id("1"))
        return member.sites.mastodon.withLock { $0.own.first?.visibility }
    }

    @Test func aMentionIsNotRepeatedAndALinkCountsAsTwentyThree() async throws {
        let text = "@Ivy, see https://example.org/" + String(repeating: "a", count: 600)
        try await member.reply(text, to: id("1"))
        #expect(member.posted == [text])
    }

    @Test func aFilterAppliesOnlyWhereTheUserAskedForIt() async throws {
        member.sites.mastodon.withLock { site in
            site.statuses[0].filter = ("warn", "home")
            site.statuses[1].filter = ("hide", "home")
            site.statuses[2].filter = ("hide", "thread")
        }
        #expect(try await member.home().map(\.title) == ["Filtered: Wasps"])
        let thread = try await member.thread(id("1"))
        #expect(thread.item.title == nil && thread.comments.map(\.body?.content) == ["Hidden by your filters."])
        #expect(try await member.source.inbox(in: member.context).count == 1)
    }

    @Test func aTimelineThatIsBeingRebuiltOrLimitedIsNotEmpty() async throws {
        member.sites.mastodon.withLock { $0.isRebuilding = true }
        #expect(try await failure(of: member.home).problem.contains("rebuilding"))
        member.sites.mastodon.withLock { $0.isThrottling = true }
        #expect(try await failure(of: member.home).kind == .throttled)
    }

    @Test func anAppIsRegisteredOnceUntilTheServerForgetsIt() async throws {
        #expect(try await member.logIn()[0].url?.contains("/oauth/authorize?response_type=code&client_id=app0") == true)
        member.sites.mastodon.withLock { $0.apps = ["another"] }
        #expect(try await failure { try await member.logIn() }.problem.contains("invalid_client"))
        #expect(try await member.logIn()[0].url?.contains("client_id=app1") == true)
    }

    @Test(arguments: ["https://toots.example.org/@ann", "Toots.Example.org/", "@ann@own.example.org"])
    func theServerIsFoundInWhateverIsTyped(text: String) async throws {
        member.sites.web.serve("own.example.org") { _ in
            try .json(["links": [["rel": "self", "href": "https://\(MastodonServer.host)/users/ann"]]])
        }
        #expect(try await member.logIn(changing: ["server": text]).last?.user == "ann@toots.example.org")
    }

    @Test(arguments: ["cy", nil])
    func aReplyIsInItsParentsLanguage(language: String?) async throws {
        member.sites.mastodon.withLock { $0.statuses[0].language = language }
        try await member.reply("Da iawn", to: id("1"))
        #expect(member.sites.mastodon.withLock { $0.own.map(\.language) } == [language])
    }

    @Test func quotesAreInTheInbox() async throws {
        member.sites.mastodon.withLock { $0.statuses[0].quotesUser = true }
        #expect(try await member.source.inbox(in: member.context).map(\.id) == [id("1"), id("3")])
    }
}
