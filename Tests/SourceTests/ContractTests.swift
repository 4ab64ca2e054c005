import AggKit
import HackerNews
import Platform
import PluginHost
import StandIn
import Support
import Syndication
import Testing

/// A source, compiled in or behind the pipe, and one of its feeds on the sample web.
struct Subject: CustomTestStringConvertible {
    let name: String
    let feed: String
    var builtIn: (any FeedSource)?

    var testDescription: String { name }

    func source() async throws -> any FeedSource {
        if let builtIn { return builtIn }
        return try await PluginSource(starting: Sandbox.programs / (PluginCatalog.prefix + name))
    }

    static let plugins = [
        Subject(name: "lobsters", feed: "hottest"), Subject(name: "lemmy", feed: "lemmy.example.org/c/farm"),
        Subject(name: "mastodon", feed: "social.example.org/tags/bees"),
        Subject(name: "bluesky", feed: "kit.example.org"),
    ]

    static let all =
        plugins
        + zip(["top", "postcard", "101"], HackerNewsSource.family).map {
            Subject(name: "hn " + $0, feed: $0, builtIn: $1)
        } + [
            Subject(name: "feed", feed: "https://notes.example.org/atom.xml", builtIn: WebFeedSource()),
            Subject(name: "page", feed: "https://notes.example.org/ --select article", builtIn: PageSource()),
            Subject(
                name: "exec", feed: "cat '\(Fixtures.folder)/web/kitchen.example.org/rss.xml'",
                builtIn: CommandSource(.exec)),
            Subject(name: "filter", feed: "https://kitchen.example.org/rss.xml cat", builtIn: CommandSource(.filter)),
        ]
}

/// What every source owes the host.
@Suite(.serialized) struct ContractTests {
    private let sites: SampleWeb

    init() throws { sites = try SampleWeb() }

    @Test(arguments: Subject.all)
    func passesEveryCheckOfWhatItDeclares(subject: Subject) async throws {
        let findings = await PluginCheck.run(on: try await subject.source(), feed: subject.feed, in: sites.web.context)
        #expect(findings.first?.verdict == .passed)
        #expect(findings.filter { $0.verdict == .failed || $0.verdict == .warning }.map(\.detail) == [])
    }

    @Test(arguments: Subject.all.filter { $0.name != "exec" }, [200, 500])
    func anAnswerThatMakesNoSenseIsAnErrorAndNotAnEmptyPage(subject: Subject, status: Int) async throws {
        let web = try Web()
        web.serve("*") { _ in .html("<html><body>Please enable JavaScript.</body></html>", status: status) }
        let source = try await subject.source()
        let error = try await #require(throws: AggError.self) {
            try await source.page(PageRequest(feed: subject.feed), in: web.context)
        }
        // A plugin that crashed, or never asked, would throw too.
        #expect(!web.requests.isEmpty)
        // Hacker News calls its own faults unreadable, which is what sends it to its APIs.
        let isUnreadable = status == 200 || ["hn top", "hn 101"].contains(subject.name)
        #expect(error.kind == (isUnreadable ? .unreadable : .failed), "\(error)")
        #expect(error.problem.contains("HTTP 500") == (status == 500), "\(error)")
    }

    @Test(arguments: Subject.all.filter { $0.builtIn == nil || $0.name.hasPrefix("hn") })
    func aServicesFeedNamesItsSite(subject: Subject) async throws {
        let page = try await subject.source().page(PageRequest(feed: subject.feed), in: sites.web.context)
        #expect(page.site.flatMap { WebAddress($0) } != nil)
    }

    @Test(arguments: Subject.plugins)
    func aReplyNestsUnderItsParent(subject: Subject) async throws {
        let source = try #require(try await subject.source() as? any ThreadSource)
        let first = try await source.page(PageRequest(feed: subject.feed), in: sites.web.context).items[0]
        let thread = try await source.thread(ThreadRequest(id: first.id), in: sites.web.context)
        #expect(thread.item.id == first.id && thread.nestedComments.map(\.depth) == [0, 1])
    }

    @Test(
        arguments: zip(
            Subject.plugins,
            [
                "lobste.rs", "https://lemmy.example.org/c/farm", "https://social.example.org/tags/bees",
                "https://bsky.app/profile/kit.example.org",
            ]))
    func recognisesItsOwnPages(subject: Subject, address: String) async throws {
        #expect(try await subject.source().feed(for: address, in: sites.web.context) == subject.feed)
    }

    @Test func creditsSharersAndKeepsWarningsInFront() async throws {
        func items(_ subject: Subject) async throws -> [Item] {
            try await subject.source().page(PageRequest(feed: subject.feed), in: sites.web.context).items
        }
        let toots = try await items(Subject.plugins[2])
        let posts = try await items(Subject.plugins[3])
        #expect(
            toots[1].author == "moss@social.example.org (boosted by ivy@social.example.org)"
                && toots[1].title == "CW: injury")
        #expect(posts[1].author == "lu.example.org (reposted by kit.example.org)")
        #expect(posts[0].title == "Notes from a café" && posts[0].url == "https://kit.example.org/notes")
        #expect(posts[0].body?.content == #"Café <a href="https://kit.example.org/notes">notes</a> are up"#)
    }

    @Test(arguments: [
        ("github.com/a/b", "https://github.com/a/b/releases.atom"),
        ("git@github.com:a/b.git", "https://github.com/a/b/releases.atom"),
        ("https://www.youtube.com/channel/UC1", "https://www.youtube.com/feeds/videos.xml?channel_id=UC1"),
        ("https://youtube.com/watch?v=x&list=PL1", "https://www.youtube.com/feeds/videos.xml?playlist_id=PL1"),
    ])
    func wellKnownPagesMapToTheirFeeds(page: String, feed: String) {
        #expect(WebFeedSource().feed(for: page, in: sites.web.context) == feed)
    }
}
