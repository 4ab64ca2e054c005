import AggKit
import PluginHost
import StandIn
import Synchronization
import Testing

/// What every plugin with profiles and lists owes the host, through the pipe.
@Suite(.serialized) struct ProfileContractTests {
    private let sites: SampleWeb

    init() throws { sites = try SampleWeb() }

    private func plugin(_ name: String) async throws -> PluginSource {
        try #require(try await Subject(name: name, feed: "").source() as? PluginSource)
    }

    @Test(arguments: Subject.plugins)
    func anAuthorsNameAloneLeadsToTheirProfileAndItsFeeds(subject: Subject) async throws {
        let source = try await plugin(subject.name)
        // This context remembers nothing, so the name must be enough.
        let context = sites.web.context
        let items = try await source.page(PageRequest(feed: subject.feed), in: context).items
        let comments = try await source.thread(ThreadRequest(id: items[0].id), in: context).comments
        for author in Set(items.compactMap(\.author) + comments.compactMap(\.author)) {
            let profile = try await source.profile(of: author, in: context)
            #expect(author == profile.name || author.hasPrefix(profile.name + " ("))
            #expect(profile.about != nil && profile.created != nil && profile.url.flatMap { WebAddress($0) } != nil)
            try #require(profile.feeds.count == 2)
            var written: [Item] = []
            for feed in profile.feeds {
                written += try await source.page(PageRequest(feed: feed.feed), in: context).items
            }
            #expect(written.contains { $0.author == profile.name }, "\(author)")
        }
    }

    @Test(arguments: Network.allCases)
    func everyNameInTheHomeTimelineHasAProfile(network: Network) async throws {
        let member = try await Member(of: network)
        let own = try await member.ownComment("Count me in")
        let inbox = try await member.source.inbox(in: member.context)
        for author in try await (member.home() + inbox).compactMap(\.author) {
            #expect(try await member.profile(of: author).name == author)
        }
        let profile = try await member.profile(of: #require(own.author))
        #expect(try await member.items(in: profile.feeds[1]).map(\.id) == [own.id])
        #expect(try await !member.items(in: profile.feeds[0]).contains { $0.id == own.id })
    }

    @Test(arguments: [
        ("lobsters", "wren", ["~wren", "@wren", "https://lobste.rs/~wren/stories", "lobste.rs/u/wren"]),
        (
            "mastodon", "ivy@toots.example.org",
            ["@IVY@Toots.example.org", "https://toots.example.org/@ivy", "toots.example.org/users/ivy"]
        ),
        ("lemmy", "rye@farm.example.org", ["@Rye@Farm.example.org", "https://farm.example.org/u/rye"]),
        ("bluesky", "kit.example.org", ["@kit.example.org", "https://bsky.app/profile/kit.example.org"]),
    ])
    func aNameCanBeTypedOrPasted(plugin name: String, person: String, spellings: [String]) async throws {
        let source = try await plugin(name)
        for text in spellings { #expect(try await source.profile(of: text, in: sites.web.context).name == person) }
    }

    @Test(arguments: Subject.plugins, ["", "two words", "../admin", "a@b/c?d", "a@b@c"])
    func whatIsNoNameIsRefusedWithoutARequest(subject: Subject, text: String) async throws {
        let error = try await failure { try await plugin(subject.name).profile(of: text, in: sites.web.context) }
        #expect(error.kind == .misuse && error.remedy != nil && sites.web.requests.isEmpty)
    }

    @Test(arguments: Network.allCases)
    func aNameWithoutAServerIsOnTheUsersOwn(network: Network) async throws {
        let member = try await Member(of: network)
        let error = try await failure { try await member.profile(of: "nobody") }
        #expect(error.kind == .notFound)
        guard network != .bluesky else {
            return #expect(member.sites.web.requests.last?["actor"] == "nobody.bsky.social")
        }
        #expect(try await member.profile(of: Forum.user).name == member.source.currentUser(in: member.context))
    }

    @Test(arguments: zip([Network.mastodon, .lemmy, .lemmy1], ["ivy@social", "rye@lemmy", "rye@lemmy"]))
    func anotherServerIsAskedWithoutTheToken(network: Network, name: String) async throws {
        let member = try await Member(of: network)
        let profile = try await member.profile(of: name + ".example.org")
        #expect(try await !member.items(in: profile.feeds[0]).isEmpty)
        let abroad = member.sites.web.requests.filter { $0.address.host != network.answers["server"] }
        #expect(!abroad.isEmpty && abroad.allSatisfy { $0.bearer == nil })
    }

    @Test func lemmy1GivesProfilesToStrangersToo() async throws {
        let member = try await Member(of: .lemmy1, isLoggedIn: false)
        let profile = try await member.profile(of: "oat@farm.example.org")
        let comments = try await member.items(in: profile.feeds[1])
        #expect(comments.map(\.html) == ["Tap lightly."] && comments.first?.context?.story == "Peening a blade")
    }

    @Test func someoneOnOtherSoftwareIsShownAsTheUsersInstanceKnowsThem() async throws {
        let member = try await Member(of: .lemmy)
        member.sites.lemmy.withLock { $0.entries[2].author = "ivy@social.example.org" }
        let author = try #require(try await member.comment("farm.example.org/comment/3")?.author)
        let profile = try await member.profile(of: author)
        #expect(profile.name == "ivy@social.example.org")
        #expect(try await member.items(in: profile.feeds[1]).map(\.html) == ["Tap lightly."])
    }

    @Test func someoneOnOtherSoftwareAtLeastHasTheirPage() async throws {
        let mastodon = try await Service("mastodon")
        let links = #"{"links": [{"rel": "self", "href": "https://pix.example.org/users/bo"}]}"#
        mastodon.serve("pix.example.org", running: "pixelfed", ["/.well-known/webfinger": links])
        let profile = try await mastodon.source.profile(of: "bo@pix.example.org", in: mastodon.web.context)
        #expect(profile == Profile(name: "bo@pix.example.org", url: "https://pix.example.org/users/bo"))
    }

    @Test func aBlueskyProfileForThoseLoggedInIsNotShownToOthers() async throws {
        let bluesky = try await Service("bluesky")
        let label =
            #"{"val": "!no-unauthenticated", "src": "did:plc:bo", "uri": "at://did:plc:bo/app.bsky.actor.profile/self"}"#
        let view = #"{"did": "did:plc:bo", "handle": "bo.test", "description": "Shy", "labels": [\#(label)]}"#
        bluesky.serve("public.api.bsky.app", ["/xrpc/app.bsky.actor.getProfile": view])
        let error = try await failure { try await bluesky.source.profile(of: "bo.test", in: bluesky.web.context) }
        #expect(error.description.contains("not logged in") && !error.description.contains("Shy"))
    }

    @Test func aLobstersNameMayHaveAnyCaseAndACommentLeadsToItsThread() async throws {
        let source = try await plugin("lobsters")
        let context = sites.web.context
        let comment = try await source.page(PageRequest(feed: "~wren/comments"), in: context).items[0]
        #expect(comment.html == "<p>That is where the tests go.</p>" && comment.published != nil)
        let thread = try await source.thread(ThreadRequest(id: comment.id), in: context)
        #expect(thread.focus == comment.id && thread.item.title == comment.context?.story)
        #expect(try await failure { try await source.profile(of: "nobody", in: context) }.kind == .notFound)

        sites.web.serve("lobste.rs") { request in
            switch request.address.path {
            case "/~WREN.json": .redirect(to: "/~wren")
            case "/~wren.json": Response(#"{"username": "wren"}"#)
            default: .html("<html><body>A page</body></html>")
            }
        }
        #expect(try await source.profile(of: "WREN", in: context).name == "wren")
        let error = try await failure { try await source.page(PageRequest(feed: "~wren/comments"), in: context) }
        #expect(error.kind == .unreadable)
    }

    @Test func aLobstersFeedHasOnlyTheNewestComments() async throws {
        let items = (1...150).map { number in
            "<item><title>Q&amp;A</title><link>https://lobste.rs/c/c\(number)</link>"
                + "<pubDate>Mon, 01 Jan \(1875 + number) 10:00:00 -0600</pubDate>"
                + "<description>&lt;p&gt;1 &amp;lt; 2&lt;/p&gt;</description></item>"
        }
        sites.web.serve("lobste.rs") { _ in Response("<rss><channel>\(items.joined())</channel></rss>") }
        let page = try await plugin("lobsters").page(PageRequest(feed: "~wren/comments"), in: sites.web.context)
        #expect(page.items.count == 100 && page.items.prefix(2).map(\.id) == ["c150", "c149"])
        #expect(page.items[0].html == "<p>1 &lt; 2</p>" && page.items[0].context?.story == "Q&A")
    }

    @Test(arguments: Network.allCases)
    func everyStandingListOpens(network: Network) async throws {
        let member = try await Member(of: network)
        #expect(member.source.descriptor.lists.first?.feed == "home")
        for list in member.source.descriptor.lists { #expect(try await !member.items(in: list).isEmpty) }
    }

    @Test func lobstersListsOpenToo() async throws {
        let source = try await plugin("lobsters")
        #expect(source.descriptor.lists.map(\.title) == ["Hottest", "Newest", "Active"])
        for list in source.descriptor.lists {
            #expect(try await !source.page(PageRequest(feed: list.feed), in: sites.web.context).items.isEmpty)
        }
    }
}
