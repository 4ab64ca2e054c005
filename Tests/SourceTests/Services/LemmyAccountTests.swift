import AggKit
import PluginHost
import StandIn
import Synchronization
import Testing

@Suite(.serialized) struct LemmyAccountTests {
    private func id(_ path: String) -> String { "\(LemmyInstance.host)/\(path)" }

    @Test(arguments: [Network.lemmy, .lemmy1])
    func aSecondFactorIsAskedForAndTheTokenIsMadeToLast(network: Network) async throws {
        let member = try await Member(of: network, isLoggedIn: false)
        #expect(try await member.logIn().map { $0.questions.map(\.name) } == [["code"], []])
        let logins = member.sites.web.requests.filter { $0.address.path.hasSuffix("/login") }
        #expect(try logins.map { try $0.json["stay_logged_in"] } == [true, true])
    }

    @Test func aDeadSessionEmptiesNoCommunity() async throws {
        let member = try await Member(of: .lemmy)
        member.endSessionElsewhere()
        let error = try await failure {
            try await member.source.page(PageRequest(feed: id("c/farm")), in: member.context)
        }
        #expect(error.kind == .loginRequired)
    }

    @Test func aSessionOutlivesAnUpgradeAndBothVersionsKnowPrivateCommunities() async throws {
        let member = try await Member(of: .lemmy)
        let before = try await member.home()
        member.sites.lemmy.withLock { $0.isUpgraded = true }
        let after = try await member.home()
        #expect(after == before && after.map(\.isPrivate) == [false, true])
        #expect(try await member.source.inbox(in: member.context).map(\.id) == [id("comment/3")])
    }

    @Test(arguments: [Network.lemmy, .lemmy1])
    func aReplyStandsUnderItsParentOrIsNotSent(network: Network) async throws {
        let member = try await Member(of: network)
        #expect(try await failure { try await member.reply("Lost", to: id("comment/99")) }.kind == .notFound)
        try await member.reply("I will", to: id("comment/3"))
        let thread = try await member.thread(id("post/1"))
        #expect(thread.comments.map(\.parent) == [nil, id("comment/3")] && thread.viewer == "ann@farm.example.org")
        #expect(thread.comments.map(\.score) == [4, 4])
    }

    @Test func theLimitOnCommentsHoldsUpNoReading() async throws {
        let member = try await Member(of: .lemmy)
        for number in 1...6 { try await member.reply("Reply \(number)", to: id("post/1")) }
        #expect(try await failure { try await member.reply("One more", to: id("post/1")) }.kind == .throttled)
        #expect(try await member.home().count == 2)
    }

    @Test func aFavouriteIsASave() async throws {
        let member = try await Member(of: .lemmy1)
        try await member.source.setFavorite(true, on: id("comment/3"), in: member.context)
        #expect(member.sites.lemmy.withLock { $0.entries.map(\.isSaved) } == [false, false, true])
    }

    @Test(arguments: [Network.lemmy, .lemmy1])
    func withoutALoginTheInstanceThatIsReadIsSearched(network: Network) async throws {
        let member = try await Member(of: network, isLoggedIn: false)
        let link = "https://notes.example.org/postcard"
        #expect(try await member.source.discussions(of: link, in: member.context).isEmpty)
        #expect(member.sites.web.requests.isEmpty)
        _ = try await member.source.page(PageRequest(feed: id("c/farm"), isFirstFetch: true), in: member.context)
        #expect(try await member.source.discussions(of: link, in: member.context).map(\.id) == [id("post/1")])
    }

    @Test(arguments: [Network.lemmy, .lemmy1], [false, true])
    func onlyOpeningAThreadMarksItsPostRead(network: Network, isPrivate: Bool) async throws {
        let member = try await Member(of: network)
        member.sites.lemmy.withLock { site in
            site.entries[0].isPrivate = isPrivate
            site.entries[0].isUpvoted = true
            site.entries[2].isPrivate = isPrivate
        }
        for path in ["post/1", "comment/3"] {
            let thread = try await member.source.thread(ThreadRequest(id: id(path), isBulk: true), in: member.context)
            #expect(thread.item.title == "Peening a blade" && thread.item.isPrivate == isPrivate)
            #expect(thread.item.upvoted == nil && thread.comments.map(\.id) == [id("comment/3")])
        }
        #expect(member.sites.lemmy.withLock { $0.readPosts }.isEmpty)
        #expect(try await member.thread(id("post/1")).item.upvoted == true)
        #expect(member.sites.lemmy.withLock { $0.readPosts } == [1])
    }

    @Test(arguments: [Network.lemmy, .lemmy1])
    func aPrivatePostWithoutCommentsIsFetchedUnread(network: Network) async throws {
        let member = try await Member(of: network)
        let thread = try await member.source.thread(ThreadRequest(id: id("post/2"), isBulk: true), in: member.context)
        #expect(thread.item.title == "Who has the key to the barn?" && thread.item.isPrivate)
        let missing = ThreadRequest(id: id("post/99"), isBulk: true)
        #expect(try await failure { try await member.source.thread(missing, in: member.context) }.kind == .notFound)
        #expect(member.sites.lemmy.withLock { $0.readPosts }.isEmpty)
    }

    @Test func anAccountsDefaultsNeitherMarkPostsReadNorCutListsShort() async throws {
        let member = try await Member(of: .lemmy1)
        member.sites.lemmy.withLock { $0.hasEagerSettings = true }
        #expect(try await member.home().count == 2)
        #expect(member.sites.lemmy.withLock { $0.readPosts }.isEmpty)
        #expect(try await member.thread(id("post/1")).comments.count == 1)
    }
}
