import AccessControl
import AggKit
import AppAPI
import FoundationEssentials
import GoogleReader
import HTTPServer
import Host
import HostShortcuts
import Model
import StandIn
import Syndication
import Testing

/// The replies have the fields that the strictest apps require, with their types.
struct ServingTests {
    private struct IDs: Decodable {
        let itemRefs: [[String: String]]
        let continuation: String?
    }

    private struct Contents: Decodable {
        struct Item: Decodable {
            let id, title, crawlTimeMsec, timestampUsec: String
            let published, updated: Int
            let summary, origin: [String: String]
            let canonical, alternate: [[String: String]]
            let enclosure: [[String: String]]?
            let categories: [String]
        }

        let id: String
        let updated: Int
        let items: [Item]
    }

    private struct Subscriptions: Decodable {
        struct Subscription: Decodable {
            let id, title, url, htmlUrl: String
            let iconUrl: String?
            let categories: [[String: String]]
        }

        let subscriptions: [Subscription]
    }

    private static let read = "user/-/state/com.google/read"
    private static let starred = "user/-/state/com.google/starred"

    private func ids(_ query: String, in world: World, pageSize: Int = 1000) async throws -> [String] {
        var ids: [String] = []
        var position = ""
        while true {
            let page: IDs = try await world.call("stream/items/ids?n=\(pageSize)&\(query)\(position)").decoded()
            ids += page.itemRefs.compactMap { $0["id"] }
            guard let next = page.continuation else { return ids }
            position = "&c=" + next
        }
    }

    private func items(_ query: String, in world: World) async throws -> [Contents.Item] {
        let ids = try await ids(query, in: world, pageSize: 2)
        return try await world.call("stream/items/contents", ids.map { ("i", $0) }).decoded(Contents.self).items
    }

    private func posts(_ query: String, in world: World) async throws -> [Int] {
        try await items(query, in: world).compactMap { Int($0.title.dropFirst("Post ".count)) }
    }

    @Test func aStoryInTwoFeedsIsListedOnceAndEndsWithItsDiscussions() async throws {
        let world = try await World()
        try await world.follow("blog", 1...2)
        let before = try await ids("", in: world)
        try await world.follow("links", 2...3, more: "<comments>https://forum.example/t</comments>")
        #expect(try await posts("xt=\(Self.read)", in: world).sorted() == [1, 2, 3])
        #expect(try await Set(ids("", in: world)).isSuperset(of: before))
        #expect(try await posts("s=feed/1", in: world) == [2, 1])
        #expect(try await posts("s=feed/2", in: world) == [3])
        let body = try await items("s=feed/1", in: world)[0].summary["content"]
        #expect(body?.hasSuffix(#"<a href="https://forum.example/t">Comments on forum.example</a></p>"#) == true)
        #expect(await world.call("unread-count").text.contains(#""max":3"#))
    }

    @Test func aBookmarkOnAnySightingStarsTheStoryAndOneFromElsewhereHasAFeed() async throws {
        let world = try await World()
        try await world.follow("blog", 1...2)
        try await world.follow("links", 2...3)
        let later = try await world.server.stories(.feeds([FeedKey(World.address(of: "links"))]))
        try await world.server.marks.set(.saved, on: later.map(\.key))
        _ = try await world.server.subscriptions.remove(["links"])
        let starred = try await items("s=\(Self.starred)", in: world)
        #expect(starred.map { $0.origin["streamId"] } == ["feed/0", "feed/1"])
        #expect(starred.allSatisfy { $0.categories.contains(Self.starred) })
        #expect(
            try await world.call("subscription/list").decoded(Subscriptions.self).subscriptions.map(\.id) == [
                "feed/1", "feed/0",
            ])
    }

    @Test func mutesApplyButNotToStars() async throws {
        let world = try await World()
        try await world.follow("blog", 1...3)
        try await world.server.mark(.saved, [2])
        _ = try await world.server.filters.mute("title:1 OR title:2")
        #expect(try await posts("xt=\(Self.read)", in: world).sorted() == [2, 3])
    }

    @Test(arguments: [
        ("s=user/7/label/a", [3, 2, 1]), ("s=user/-/label/a&r=o", [1, 2, 3]), ("s=user/-/label/none", []),
        ("s=feed/99", []),
        ("s=feed/https://other.example/feed", [4]), ("s=\(read)", [1]), ("it=\(read)", [1]),
        ("s=\(read)&xt=\(read)", []),
        ("ot=1780315250", [4]), ("s=feed/1&nt=1780315250&xt=\(read)", [3, 2]), ("s=user/-/state/com.google/like", []),
        ("xt=feed/1", [4]), ("it=user/-/label/a&xt=\(read)", [3, 2]),
    ])
    func streamsAreNarrowed(query: String, expected: [Int]) async throws {
        let world = try await World()
        try await world.follow("blog", 1...3, tags: ["a"])
        world.clock.advance(by: 100)
        try await world.follow("other", [4])
        try await world.server.mark(.read, [1])
        #expect(try await posts(query, in: world) == expected)
    }

    @Test(arguments: ["", "&r=o", "&s=feed/1", "&s=feed/1&r=o"])
    func pagingSkipsNothingWhileMarksChangeAndItemsArrive(order: String) async throws {
        let world = try await World()
        try await world.follow("blog", 1...9)
        try await world.follow("links", [2, 5])
        let all = Set(try await ids("", in: world))
        var seen: [String] = []
        var position: String? = ""
        while let current = position {
            let page: IDs = try await world.call("stream/items/ids?n=2&xt=\(Self.read)\(order)\(current)").decoded()
            seen += page.itemRefs.compactMap { $0["id"] }
            await world.call("edit-tag", [("a", Self.read)] + seen.map { ("i", $0) })
            if seen.count < 5 { try await world.follow("blog", 1...9 + seen.count) }
            position = page.continuation.map { "&c=" + $0 }
        }
        #expect(seen.filter(all.contains).sorted() == all.sorted())
    }

    @Test(arguments: [
        "17", "tag:google.com,2005:reader/item/0000000000000011", "tag:google.com,2005:reader/item/11",
        "0000000000000011",
    ])
    func everyFormOfAnIDIsTaken(id: String) async throws {
        let world = try await World()
        try await world.follow("blog", 1...20)
        #expect(await world.call("edit-tag", [("i", id), ("i", "-1"), ("i", "999"), ("a", Self.starred)]).text == "OK")
        #expect(try await world.server.stories(.saved).map(\.ref) == [Ref(id: 17)])
    }

    @Test(arguments: [
        ("1780315250", [1, 2]), ("1780315250000000", [1, 2]), ("1770000180000000", [1, 2, 3]), ("", [1, 2, 3]),
    ])
    func markingAllReadSparesWhatCameLater(stamp: String, read: [Int]) async throws {
        let world = try await World()
        try await world.follow("blog", 1...2)
        world.clock.advance(by: 100)
        try await world.follow("blog", 1...3)
        try await world.follow("other", [4])
        await world.call("mark-all-as-read", [("s", "feed/1"), ("ts", stamp)])
        #expect(try await world.server.posts(where: \.isRead) == read)
    }

    @Test func aLabelOnAnItemIsRefusedButTheMarksBesideItAreMade() async throws {
        let world = try await World()
        try await world.follow("blog", [1], tags: ["folder"])
        let answer = await world.call("edit-tag", [("i", "1"), ("a", "user/-/label/Recipes"), ("a", Self.starred)])
        #expect(answer.status == .badRequest)
        #expect(try await world.server.posts(where: \.isSaved) == [1])
        #expect(await world.call("edit-tag", [("i", "1"), ("r", "user/-/label/folder")]).status == .badRequest)
        #expect(await world.call("edit-tag", [("i", "1"), ("r", "user/-/label/Recipes")]).text == "OK")
    }

    @Test func aStarForAnItemThatWasPrunedBringsItBack() async throws {
        let world = try await World()
        try await world.follow("blog", [1])
        _ = try await world.api.prepare(after: nil)
        try await world.server.mark(.read, [1])
        world.publish("blog", [2])
        for _ in 0..<120 {
            world.clock.advance(by: 86_400)
            try await world.sync(world.server)
        }
        try #require(await world.server.posts() == [2])
        #expect(await world.call("edit-tag", [("i", "1"), ("a", Self.starred)]).text == "OK")
        #expect(try await world.server.stories(.saved).map(\.item.url) == ["https://posts.example/1"])
    }

    @Test func aFullTextFeedSendsItsArticlesOrElseItsOwnText() async throws {
        let world = try await World()
        try await world.follow("blog", 1...2)
        _ = try await world.server.subscriptions.edit("blog", FeedEdit(wantsFullText: true))
        let article = "<article><p>" + String(repeating: "The whole of the second post, at length. ", count: 30)
        world.serversLine.publishers.answer("https://posts.example/2") { _ in
            HTTPResponse(url: "", body: Array(article.utf8))
        }
        let texts = try await items("s=feed/1", in: world).map { $0.summary["content"] ?? "" }
        #expect(texts[0].contains("at length") && texts[1].contains("Text of 1."))
    }

    @Test func atomHasTheLongIDsAndTheFiles() async throws {
        let world = try await World()
        try await world.follow("blog", [1], more: #"<enclosure url="/a&amp;b.mp3" type="audio/mpeg"/>"#)
        let items = try FeedParser.parse(await world.call("/api/greader.php/reader/atom/feed%2F1").body)?.items
        #expect(items?.map(\.id) == [ItemNumber(1).long])
        #expect(items?.first?.attachments.map(\.url) == ["https://blog.example/a&b.mp3"])
    }

    @Test func feedsAreAddedMovedRenamedAndRemoved() async throws {
        let world = try await World()
        world.publish("blog", [1])
        let (first, second) = ("user/-/label/first", "user/-/label/second")
        await world.call(
            "subscription/edit", [("ac", "subscribe"), ("s", "feed/" + World.address(of: "blog")), ("a", first)])
        _ = try await world.server.subscriptions.edit("blog", FeedEdit(addedTags: ["unseen"]))
        await world.call("subscription/edit?ac=edit&s=feed/1&t=Mine&a=" + second, [])
        #expect(
            try await world.server.subscriptions.all().map(\.options) == [
                FeedOptions(name: "Mine", tags: ["second", "unseen"])
            ])
        await world.call("rename-tag", [("s", second), ("dest", "user/-/label/Second")])
        await world.call("rename-tag", [("s", "user/-/label/unseen"), ("dest", "user/-/label/other")])
        #expect(try await world.server.subscriptions.all().map(\.options.tags) == [["Second", "other"]])
        await world.call("disable-tag", [("s", "user/-/label/other")])
        #expect(try await world.server.feeds() == [#"Mine ["Second"]"#])
        #expect(await world.call("subscription/edit?ac=unsubscribe&s=feed/1").status == .notFound)
        await world.call("subscription/edit", [("ac", "unsubscribe"), ("s", "feed/1")])
        #expect(try await world.server.feeds().isEmpty)
        #expect(
            await world.call("subscription/quickadd", [("quickadd", "dead.example")]).text.contains(#""numResults":0"#))
    }

    @Test func aCommandsFeedIsReadButItsTextNeverLeaves() async throws {
        let world = try await World()
        _ = try await world.server.subscriptions.add(
            "exec:echo '<rss><channel><item><title>Post 1</title></item></channel></rss>' #secret")
        #expect(try await posts("", in: world) == [1])
        for path in ["subscription/list", "subscription/export", "stream/contents", "/reader/atom/feed/1"] {
            #expect(await !world.call(path).text.contains("secret"), "\(path)")
        }
        #expect(await world.call("subscription/edit", [("ac", "unsubscribe"), ("s", "feed/1")]).status == .badRequest)
    }

    @Test func aTokenInTheFormDoesForAPostAloneAndGuessesAreSlowed() async throws {
        let world = try await World()
        let token = await world.call("token").text
        #expect(await world.call("stream/items/contents", [("T", token + "\n")], headers: [:]).status == .ok)
        let refusal = await world.call("tag/list?T=" + token, headers: [:])
        #expect(refusal.status == .unauthorized && refusal.headers["X-Reader-Google-Bad-Token"] == "true")
        #expect(await world.call("tag/list", headers: ["host": "else.example"]).status == .misdirected)
        for _ in 0..<5 { await world.call("/accounts/ClientLogin", [("Passwd", "no")]) }
        #expect(await world.call("/accounts/ClientLogin", [("Passwd", World.password)]).status == .tooManyRequests)
    }

    @Test func anAppIsToldTheSiteAndIconThatAFeedNames() async throws {
        let world = try await World()
        try await world.follow("blog", 1...1)
        #expect(await !world.call("subscription/list").text.contains("iconUrl"))
        let feed = "<rss><channel><link>https://home.example/a</link><atom:icon>/i.png</atom:icon></channel></rss>"
        world.serversLine.publishers.answer(World.address(of: "blog")) { _ in
            HTTPResponse(url: "", body: Array(feed.utf8))
        }
        _ = try await world.server.refresher.refresh(isForced: true)
        let listed = try await world.call("subscription/list").decoded(Subscriptions.self).subscriptions
        #expect(listed.map { [$0.htmlUrl, $0.iconUrl] } == [["https://home.example/a", "https://blog.example/i.png"]])
    }

    @Test func anAppIsNotToldAPrivateFeedsIcon() async throws {
        let world = try await World()
        let feed = "<rss><channel><atom:icon>/i.png?key=sesame1234</atom:icon></channel></rss>"
        world.serversLine.publishers.answer(World.address(of: "blog")) { _ in
            HTTPResponse(url: "", body: Array(feed.utf8))
        }
        var edit = FeedEdit()
        edit.isPrivate = true
        _ = try await world.server.subscriptions.add(World.address(of: "blog"), with: edit)
        let listed = try await world.call("subscription/list").decoded(Subscriptions.self).subscriptions
        #expect(listed.map(\.iconUrl) == [nil])
    }

    @Test func readYousDefaultGroupMeansNoTag() async throws {
        let world = try await World()
        try await world.follow("blog", 1...1, tags: ["a"])
        let move = [("a", "user/-/label/read_you_app_default_group"), ("r", "user/-/label/a")]
        await world.call("subscription/edit", [("ac", "edit"), ("s", "feed/1")] + move)
        #expect(try await world.server.subscriptions.all().map(\.options.tags) == [[]])
    }

    @Test(arguments: [("ReadYou/0.16(40)", "Box&lt;T&gt;"), ("NetNewsWire", "Box<T>")])
    func titlesAreEscapedOnlyForAnAppThatReadsThemAsHTML(agent: String, title: String) async throws {
        let world = try await World()
        let feed = "<rss><channel><title>Box&lt;T></title><item><title>Box&lt;T></title></item></channel></rss>"
        world.serversLine.publishers.answer(World.address(of: "blog")) { _ in
            HTTPResponse(url: "", body: Array(feed.utf8))
        }
        _ = try await world.server.subscriptions.add(World.address(of: "blog"))
        let headers = ["authorization": "GoogleLogin auth=" + world.token, "user-agent": agent]
        let listed: Subscriptions = try await world.call("subscription/list", headers: headers).decoded()
        let contents: Contents = try await world.call("stream/contents/feed/1", headers: headers).decoded()
        #expect(listed.subscriptions.map(\.title) + contents.items.map(\.title) == [title, title])
    }
}
