import AggKit
import FoundationEssentials
import StandIn
import Testing

private let host = "public.api.bsky.app"
private let lu = #"{"did": "did:plc:lu", "handle": "lu.example.org"}"#
private let picture = #"{"fullsize": "https://cdn.example.org/a", "alt": "A \"wren\""}"#
private let pictures = #"{"$type": "app.bsky.embed.images#view", "images": [\#(picture)]}"#

private func post(
    _ key: String = "a", text: String = "Look", record: String = "", authorLabels: [String] = [], _ more: String = ""
) -> String {
    object(
        #""uri": "at://did:plc:kit/app.bsky.feed.post/\#(key)", "indexedAt": "2026-03-01T08:00:00Z""#,
        #""author": {"did": "did:plc:kit", "handle": "kit.example.org", "labels": \#(array(authorLabels))}"#,
        #""record": "# + object(#""text": "\#(text)""#, record), more)
}

private func label(_ value: String, by source: String = "did:plc:mod", day: Int = 1, _ more: String = "") -> String {
    object(#""val": "\#(value)", "src": "\#(source)", "cts": "2026-03-0\#(day)T00:00:00Z""#, more)
}

private func quotedPost(_ more: String = "") -> String {
    object(#""uri": "at://did:plc:lu/app.bsky.feed.post/q", "author": \#(lu), "value": {"text": "Wrens <sing>"}"#, more)
}

private func quoting(_ record: String) -> String { #"{"$type": "app.bsky.embed.record#view", "record": \#(record)}"# }

@Suite(.serialized) struct BlueskyTests {
    private let service: Service

    init() async throws { service = try await Service("bluesky") }

    // MARK: Embeds

    @Test func aQuotationBesidePicturesIsShownAndStaysOutOfTheTitle() async throws {
        let quote = quotedPost(#""embeds": [{"external": {"uri": "https://wren.example.org/", "title": "Song"}}]"#)
        let item = try await item(
            embedding: object(
                #""$type": "app.bsky.embed.recordWithMedia#view""#,
                #""record": {"record": \#(quote)}, "media": \#(pictures)"#))
        #expect(item.title == "Look")
        #expect(
            item.html == #"Look<p><img src="https://cdn.example.org/a" alt="A &quot;wren&quot;"></p><blockquote>"#
                + #"<p>Quoting <a href="https://bsky.app/profile/lu.example.org/post/q">@lu.example.org</a>:</p>"#
                + #"<p>Wrens &lt;sing&gt;</p><p><a href="https://wren.example.org/">Song</a></p></blockquote>"#)
    }

    @Test(arguments: [
        (#"{"uri": "at://a/b/c", "notFound": true}"#, "has been deleted"),
        (#"{"uri": "at://a/b/c", "blocked": true, "author": {"did": "did:plc:lu"}}"#, "is blocked"),
        (#"{"uri": "at://a/b/c", "detached": true}"#, "has removed it"),
        (quotedPost(#""labels": [\#(label("!hide"))]"#), "moderators"),
        (quotedPost(#""labels": [\#(label("!no-unauthenticated", by: "did:plc:lu"))]"#), "not logged in"),
    ])
    func aQuotationThatCannotBeShownSaysWhy(record: String, reason: String) async throws {
        let html = try await item(embedding: quoting(record)).html
        #expect(html.contains(reason) && !html.contains("Wrens"))
    }

    @Test(arguments: [
        (
            "feed.generator", #""displayName": "Birds""#,
            #"profile/lu.example.org/feed/k">Feed by @lu.example.org: Birds"#
        ),
        ("graph.list", #""name": "Birds""#, #"profile/lu.example.org/lists/k">List by @lu.example.org: Birds"#),
        ("graph.starterpack", #""record": {"name": "Birds"}"#, #"starter-pack/lu.example.org/k">Starter pack by"#),
        ("labeler.service", "", #"profile/lu.example.org">Labeler by @lu.example.org<"#),
    ])
    func anEmbeddedRecordThatIsNoPostIsALink(collection: String, name: String, link: String) async throws {
        let record = object(#""uri": "at://did:plc:lu/app.bsky.\#(collection)/k", "creator": \#(lu)"#, name)
        #expect(try await item(embedding: quoting(record)).html.contains("https://bsky.app/" + link))
    }

    @Test func aVideoIsAnAttachment() async throws {
        let video =
            #""playlist": "https://cdn.example.org/v.m3u8", "thumbnail": "https://cdn.example.org/t", "alt": "Wren""#
        let item = try await item(embedding: object(#""$type": "app.bsky.embed.video#view""#, video), text: "")
        #expect(item.attachments == [Item.Attachment(url: "https://cdn.example.org/v.m3u8", type: "video")])
        #expect(item.title == "Wren" && item.image == "https://cdn.example.org/t")
        #expect(item.html.contains(#"<video src="https://cdn.example.org/v.m3u8""#))
    }

    @Test func aGalleryHasEveryPicture() async throws {
        let item = try await item(
            embedding: #"{"$type": "app.bsky.embed.gallery#view", "items": [\#(picture), \#(picture)]}"#)
        #expect(item.attachments.map(\.type) == ["image", "image"])
    }

    @Test func anUnknownEmbedLeavesATrace() async throws {
        let item = try await item(embedding: #"{"$type": "app.bsky.embed.poll#view", "items": ["Yes"], "record": 1}"#)
        #expect(item.html.contains("only on Bluesky"))
    }

    @Test func hashtagsAreCategoriesAndALinkNeverSplitsACharacter() async throws {
        let facets = array([
            #"{"index": {"byteStart": 1, "byteEnd": 2}, "features": [{"uri": "https://example.org/"}]}"#,
            #"{"index": {"byteStart": 3, "byteEnd": 9}, "features": [{"tag": "birds"}]}"#,
        ])
        let entry = post(text: "é #birds", record: #""tags": ["Birds", "spring"], "facets": \#(facets)"#)
        let item = try #require(try await page(of: [#"{"post": \#(entry)}"#]).items.first)
        #expect(item.categories == ["birds", "spring"] && item.html == "é #birds")
    }

    // MARK: Labels

    @Test(arguments: [
        ([label("!hide")], false), ([label("!takedown")], false), ([label("!hide", by: "did:plc:kit")], true),
        ([label("!hide", day: 2, #""neg": true"#), label("!hide")], true),
        ([label("!hide", #""neg": true"#), label("!hide", day: 2)], false),
        ([label("!hide"), label("!hide", by: "did:plc:other", day: 2, #""neg": true"#)], false),
        ([label("!hide", #""exp": "2020-01-01T00:00:00Z""#)], true),
    ])
    func aLabelThatStandsHidesAPostOrAnAccount(labels: [String], isShown: Bool) async throws {
        let posts = [post("a", #""labels": \#(array(labels))"#), post("b", authorLabels: labels)]
        let page = try await page(of: posts.map { #"{"post": \#($0)}"# })
        #expect(page.items.count == (isShown ? 2 : 0))
        #expect((page.notice == nil) == isShown)
    }

    @Test(arguments: [("!hide", 1), ("!no-unauthenticated", 0)])
    func aLabelOnAProfileIsNotAboutItsPosts(value: String, count: Int) async throws {
        let ofProfile = label(value, #""uri": "at://did:plc:kit/app.bsky.actor.profile/self""#)
        #expect(try await page(of: [#"{"post": \#(post(authorLabels: [ofProfile]))}"#]).items.count == count)
    }

    @Test func aWarningTakesTheTitlesPlace() async throws {
        let warned = post("a", #""labels": [\#(label("!warn"))]"#)
        let entry = #"{"post": \#(warned)}"#
        #expect(try await page(of: [entry]).items.first?.title == "CW: flagged by moderators")
    }

    @Test func aReplyThatTheThreadsAuthorHidIsFoldedAwayButItsAnswersStay() async throws {
        let replies = #"[{"post": \#(post("b", text: "Rude")), "replies": [{"post": \#(post("c", text: "Calm"))}]}]"#
        let answer = object(
            #""thread": {"post": \#(post()), "parent": {"notFound": true}, "replies": \#(replies)}"#,
            #""threadgate": {"record": {"hiddenReplies": ["at://did:plc:kit/app.bsky.feed.post/b"]}}"#)
        service.serve(host, ["/xrpc/app.bsky.feed.getPostThread": answer])
        let thread = try await service.thread("did:plc:kit/a")
        #expect(thread.comments.map(\.isCollapsed) == [true, false])
        #expect(thread.comments.map { $0.body?.content.contains("Rude") } == [false, false])
        #expect(thread.notice?.contains("deleted") == true)
    }

    // MARK: Feeds

    @Test func aRepostHasItsOwnDate() async throws {
        let entry = #"{"post": \#(post()), "reason": {"by": \#(lu), "indexedAt": "2026-04-01T00:00:00Z"}}"#
        #expect(try await page(of: [entry]).items.first?.published == Date(lenient: "2026-04-01T00:00:00Z"))
    }

    @Test func anEmptyPageWithACursorIsNotTheEnd() async throws {
        service.web.serve(host) { request in
            Response(request["cursor"] == "2" ? #"{"feed": [{"post": \#(post())}]}"# : #"{"feed": [], "cursor": "2"}"#)
        }
        let page = try await service.page("kit.example.org", cursor: "1")
        #expect(page.items.count == 1 && page.next == nil)
    }

    @Test(arguments: [("", "getAuthorFeed"), ("/feed/birds", "getFeed"), ("/lists/birds", "getListFeed")])
    func aFeedWithoutPostsMovesToItsDIDToo(suffix: String, method: String) async throws {
        service.serve(
            host,
            [
                "/xrpc/com.atproto.identity.resolveHandle": #"{"did": "did:plc:kit"}"#,
                "/xrpc/app.bsky.feed." + method: #"{"feed": []}"#,
            ])
        #expect(try await service.page("kit.example.org" + suffix).movedTo == "did:plc:kit" + suffix)
    }

    @Test func aSubscriptionKeepsItsIDAndFollowsItsAuthorToANewHandle() async throws {
        let box = try Sandbox()
        box.web.serve(host) { _ in Response(#"{"feed": [{"post": \#(post())}]}"#) }
        try await box.agg("add", "@kit.example.org")
        box.web.serve(host) { request in
            guard request["actor"] == "did:plc:kit" else {
                return Response(#"{"error": "InvalidRequest"}"#, status: 400)
            }
            return Response(#"{"feed": [{"post": \#(post("b", text: "Renamed"))}]}"#)
        }
        try await box.agg("refresh", "bluesky:kit.example.org", "--force")
        #expect(try await box.agg("list", "bluesky:kit.example.org", "--offline").contains("Renamed"))
    }

    private func page(of entries: [String]) async throws -> Page {
        service.serve(host, ["/xrpc/app.bsky.feed.getAuthorFeed": #"{"feed": \#(array(entries))}"#])
        return try await service.page("kit.example.org")
    }

    private func item(embedding embed: String, text: String = "Look") async throws -> Item {
        let entry = #"{"post": \#(post("a", text: text, #""embed": \#(embed)"#))}"#
        return try #require(try await page(of: [entry]).items.first)
    }
}
