import AggKit
import PluginHost
import StandIn
import Synchronization
import Testing

/// What every plugin with a login owes the host, through the pipe.
@Suite(.serialized) struct AccountContractTests {
    @Test(arguments: Network.allCases)
    func aLoginLastsUntilALogoutEndsItOnTheSite(network: Network) async throws {
        let member = try await Member(of: network, isLoggedIn: false)
        #expect(try await member.source.currentUser(in: member.context) == nil)
        #expect(try await failure(of: member.home).kind == .loginRequired)
        let name = try #require(try await member.logIn().last?.user)
        #expect(try await member.source.currentUser(in: member.context) == name && name.hasPrefix(Forum.user))
        #expect(member.isSessionLive)
        try await member.source.logOut(in: member.context)
        #expect(!member.isSessionLive)
    }

    @Test(arguments: Network.allCases)
    func wrongAnswersAreRefusedAndStartNoSession(network: Network) async throws {
        let member = try await Member(of: network, isLoggedIn: false)
        let error = try await failure { try await member.logIn(changing: ["password": "guess", "code": "guess"]) }
        #expect(error.kind == .loginRequired && !error.description.contains("guess"))
        #expect(try await member.source.currentUser(in: member.context) == nil)
    }

    @Test(arguments: Network.allCases)
    func aDeadSessionIsNeverAnEmptyList(network: Network) async throws {
        let member = try await Member(of: network)
        let id = try await member.home()[0].id
        member.endSessionElsewhere()
        let source = member.source
        let context = member.context
        let errors = [
            try await failure(of: member.home), try await failure { try await source.inbox(in: context) },
            try await failure { try await source.search(SearchRequest(words: "x"), in: context) },
            try await failure { try await source.currentUser(in: context) },
            try await failure { try await source.setVote(true, on: id, in: context) },
            try await failure { try await member.reply("Hello", to: id) },
        ]
        #expect(errors.allSatisfy { $0.kind == .loginRequired }, "\(errors)")
        try await source.logOut(in: context)
    }

    @Test(arguments: Network.allCases)
    func aVoteShowsUntilItIsTakenBack(network: Network) async throws {
        let member = try await Member(of: network)
        let item = try await member.home()[0]
        #expect(item.upvoted == false)
        for isUpvoted in [true, true, false, false] {
            try await member.source.setVote(isUpvoted, on: item.id, in: member.context)
            #expect(try await member.home()[0].upvoted == isUpvoted)
        }
    }

    @Test(arguments: Network.allCases)
    func aReplyWhoseAnswerWasLostIsNotPostedAgain(network: Network) async throws {
        let member = try await Member(of: network)
        var reply = ReplyRequest(id: try await member.home()[0].id, text: "Count me in")
        member.loseNextAnswer()
        _ = try await failure { try await member.source.post(reply, in: member.context) }
        // By now Mastodon has forgotten the key.
        member.sites.mastodon.withLock { $0.recentKeys = [:] }
        reply.isRepeat = true
        try await member.source.post(reply, in: member.context)
        #expect(member.posted.count == 1 && member.posted[0].hasSuffix("Count me in"))

        var other = ReplyRequest(id: reply.id, text: "And my sister", startedAt: reply.startedAt)
        other.isRepeat = true
        try await member.source.post(other, in: member.context)
        #expect(member.posted.count == 2)
    }

    @Test(
        arguments: Network.allCases,
        [("See https://a.example/?v=1", "See https://a.example/?v=2"), ("@bo thanks", "@cy thanks")])
    func aRefusedReplyIsNotTakenForOneLikeIt(network: Network, texts: (String, String)) async throws {
        let member = try await Member(of: network)
        var second = ReplyRequest(id: try await member.home()[0].id, text: texts.1)
        try await member.reply(texts.0, to: second.id)
        second.isRepeat = true
        try await member.source.post(second, in: member.context)
        #expect(member.posted.count == 2)
    }

    @Test func aNewLoginEndsTheSessionThatItReplaces() async throws {
        let member = try await Member(of: .mastodon)
        member.sites.web.serve("next.example.org") { _ in
            try .json(["client_id": "c", "client_secret": "s", "access_token": "next", "acct": "ann"])
        }
        try await member.logIn(changing: ["server": "next.example.org"])
        #expect(!member.isSessionLive)
    }

    @Test(arguments: zip(Network.allCases, [495, 10_000, 10_000, 300]))
    func aReplyIsMeasuredBeforeItIsSent(network: Network, longest: Int) async throws {
        let member = try await Member(of: network)
        let id = try await member.home()[0].id
        let error = try await failure { try await member.reply(String(repeating: "é", count: longest + 1), to: id) }
        #expect(error.remedy == "Shorten it by 1." && member.posted.isEmpty)
        try await member.reply(String(repeating: "é", count: longest), to: id)
        #expect(member.posted.count == 1)
    }

    @Test(arguments: Network.allCases)
    func findsPostsRepliesAndDiscussions(network: Network) async throws {
        let member = try await Member(of: network)
        let first = try await member.home()[0]
        let hits = try await member.source.search(SearchRequest(words: network.word), in: member.context).items
        #expect(hits.first?.id == first.id)
        #expect(try await member.source.discussions(of: first.url ?? "", in: member.context).map(\.id) == [first.id])
        #expect(try await member.source.discussions(of: "https://unknown.example.org/", in: member.context).isEmpty)
        let inbox = try await member.source.inbox(in: member.context)
        try #require(inbox.count == 1)
        try await member.reply("Thanks", to: inbox[0].id)
        #expect(member.posted.count == 1)
    }

    @Test(arguments: Network.allCases)
    func aCheckPassesAndChangesNothing(network: Network) async throws {
        let member = try await Member(of: network)
        let before = member.sites.web.requests.count
        let findings = await PluginCheck.run(on: member.source, feed: "home", in: member.context)
        #expect(findings.filter { $0.verdict == .failed }.map(\.detail) == [])
        let passed = Set(findings.filter { $0.verdict == .passed }.map(\.step))
        #expect(passed.isSuperset(of: ["inbox", "profiles"]))
        #expect(passed.contains("formatting") == (network.plugin == "lemmy"))
        #expect(member.sites.web.requests.dropFirst(before).allSatisfy { $0.method == "GET" })
    }

    @Test(arguments: [
        (Network.mastodon, "social.example.org/11"), (.lemmy, "lemmy.example.org/post/7"),
        (.lemmy, "lemmy.example.org/comment/71"), (.lemmy1, "lemmy.example.org/post/7"),
    ])
    func aPostFromAnotherServerIsActedOnAtHome(network: Network, id: String) async throws {
        let member = try await Member(of: network)
        try await member.source.setVote(true, on: id, in: member.context)
        try await member.reply("Hello there", to: id)
        let isCounted =
            member.sites.mastodon.withLock { $0.statuses.contains { $0.text == "From afar" && $0.isFavourite } }
            || member.sites.lemmy.withLock { $0.entries.contains { $0.text == "From afar" && $0.isUpvoted } }
        #expect(isCounted && member.posted.count == 1)
        let abroad = member.sites.web.requests(to: String(id.prefix { $0 != "/" }))
        #expect(!abroad.isEmpty && abroad.allSatisfy { $0.bearer == nil && $0.method == "GET" })
    }
}
