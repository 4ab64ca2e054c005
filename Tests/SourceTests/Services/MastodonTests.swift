import AggKit
import FoundationEssentials
import StandIn
import Testing

private let host = "social.example.org"
private let quoteLink = #"<p class=\"quote-inline\">RE: <a href=\"https://social.example.org/@moss/1\">link</a></p>"#

private func status(
    _ id: String = "2", by user: String = "ivy", content: String = "<p>Well &amp; good</p>", warning: String = "",
    day: Int = 1, more: String = ""
) -> String {
    object(
        #""id": "\#(id)", "uri": "https://\#(host)/@\#(user)/\#(id)", "account": {"acct": "\#(user)"}"#,
        #""content": "\#(content)", "spoiler_text": "\#(warning)", "created_at": "2026-03-0\#(day)T00:00:00Z""#, more)
}

@Suite(.serialized) struct MastodonTests {
    private let service: Service

    init() async throws { service = try await Service("mastodon") }

    @Test func aDateThatCannotBeRightIsLeftOut() async throws {
        let poll = #""poll": {"options": [{"title": "Clover"}], "expires_at": "0000-01-01T00:00:00.000Z"}"#
        let item = try await item(status(more: poll).replacing("2026-03", with: "0026-03"))
        #expect(item.published == nil && item.html.contains("<p>Poll:</p><ul><li>Clover"))
    }

    // MARK: Quotations

    @Test(arguments: [
        quoteLink + "<p>Well &amp; good</p>",
        #"<p>Well &amp; good<span class=\"quote-inline\"><br>RE: <a><span>https://</span>link</a></span></p>"#,
    ])
    func aQuotationTakesThePlaceOfItsLinkAndKeepsItsWarning(content: String) async throws {
        let quoted = status("1", by: "moss", content: "<p>It stung</p>", warning: "injury")
        let item = try await item(
            status(content: content, more: #""quote": {"state": "accepted", "quoted_status": \#(quoted)}"#))
        #expect(item.title == "Well & good")
        #expect(
            item.html
                == #"<p>Well &amp; good</p><blockquote><p>Quoting <a href="https://\#(host)/@moss/1">@moss</a>:</p>"#
                + "<p><b>CW: injury</b></p><p>It stung</p></blockquote>")
    }

    @Test(arguments: [
        ("pending", "not yet"), ("rejected", "did not allow"), ("revoked", "removed"), ("deleted", "deleted"),
        ("unauthorized", "not available"), ("blocked_account", "not available"), ("novel", "not available"),
    ])
    func aQuotationThatIsNotAcceptedIsNotShown(state: String, reason: String) async throws {
        let quote = #""quote": {"state": "\#(state)", "quoted_status": \#(status("1", content: "Secret"))}"#
        let html = try await item(status(content: quoteLink, more: quote)).html
        #expect(html.contains(reason) && !html.contains("Secret") && !html.contains("RE:"))
    }

    @Test func aShallowQuotationKeepsItsLink() async throws {
        let quote = #""quote": {"state": "accepted", "quoted_status_id": "1"}"#
        let item = try await item(status(content: quoteLink + "<p>Yes</p>", more: quote))
        #expect(item.title == "Yes" && item.html.contains("/@moss/1"))
    }

    // MARK: Polls and media

    @Test(arguments: [
        (#""expired": true"#, "1", "<p>Poll, closed:</p><ul><li>&lt;Tea&gt; (1 vote, 25%)</li>"),
        (
            #""multiple": true, "voters_count": 3"#, "3",
            "<p>Poll, multiple choice:</p><ul><li>&lt;Tea&gt; (3 votes, 100%)</li>"
        ),
        (
            #""expires_at": "2026-03-09T12:00:00Z""#, "null",
            "<p>Poll, open until 2026-03-09:</p><ul><li>&lt;Tea&gt;</li>"
        ),
    ])
    func aPollHasItsOptionsAndResults(state: String, votes: String, html: String) async throws {
        let options = #""options": [{"title": "<Tea>", "votes_count": \#(votes)}, {"title": "Milk", "votes_count": 3}]"#
        let item = try await item(status(more: #""poll": \#(object(state, options))"#))
        #expect(item.html.contains(html) && item.title == "Well & good")
    }

    @Test func mediaAreAttachmentsAndTagsAreCategories() async throws {
        let media = array([
            #"{"type": "audio", "url": "https://cdn.example.org/a.mp3", "meta": {"original": {"duration": 61.5}}}"#,
            #"{"type": "gifv", "url": "https://cdn.example.org/b.mp4", "meta": null}"#,
            #"{"type": "unknown", "url": "https://cdn.example.org/missing.png", "remote_url": "https://far.example.org/c"}"#,
            #"{"type": "image", "url": null}"#,
        ])
        let item = try await item(status(more: #""media_attachments": \#(media), "tags": [{"name": "bees"}]"#))
        #expect(
            item.attachments == [
                Item.Attachment(url: "https://cdn.example.org/a.mp3", type: "audio", seconds: 61.5),
                Item.Attachment(url: "https://cdn.example.org/b.mp4", type: "video"),
                Item.Attachment(url: "https://far.example.org/c"),
            ])
        #expect(item.categories == ["bees"] && item.body?.base == "https://\(host)/@ivy/2")
    }

    @Test(arguments: [(false, "A hive"), (true, "Post by @ivy")])
    func aPictureWithoutWordsIsTitledByItsDescriptionUnlessSensitive(isSensitive: Bool, title: String) async throws {
        let media =
            #""media_attachments": [{"type": "image", "url": "https://cdn.example.org/a", "description": "A hive"}]"#
        #expect(try await item(status(content: "", more: #"\#(media), "sensitive": \#(isSensitive)"#)).title == title)
    }

    @Test func aBoostHasItsOwnDateAndThePostsID() async throws {
        let item = try await item(status("9", content: "", day: 7, more: #""reblog": \#(status())"#))
        #expect(item.id == host + "/2" && item.published == Date(lenient: "2026-03-07T00:00:00Z"))
    }

    // MARK: Addresses

    @Test(arguments: [("ivy", "ivy"), ("IVY", "IVY"), ("me", "ivy")])
    func aHandleLeadsToItsServer(typed: String, user: String) async throws {
        let links = #"[{"rel": "subscribe", "template": "x"}, {"rel": "self", "href": "https://\#(host)/users/ivy"}]"#
        service.serve(
            "example.org", ["/.well-known/webfinger": #"{"subject": "acct:ivy@example.org", "links": \#(links)}"#])
        service.serve(host, running: "mastodon", [:])
        #expect(try await service.feed(for: "@\(typed)@example.org") == "\(host)/@\(user)")
    }

    @Test func aFeedUnderAHandlesDomainMovesToItsServer() async throws {
        let links = #"[{"rel": "self", "href": "https://\#(host)/users/ivy"}]"#
        service.serve("example.org", ["/.well-known/webfinger": #"{"links": \#(links)}"#])
        service.serve(
            host, ["/api/v1/accounts/lookup": #"{"id": "7"}"#, "/api/v1/accounts/7/statuses": array([status()])])
        let page = try await service.page("example.org/@ivy")
        #expect(page.movedTo == host + "/@ivy" && page.items.count == 1)
    }

    @Test func anotherKindOfServerIsReadThroughItsAPIOrElseItsPage() async throws {
        service.serve(host, running: "akkoma", ["/api/v1/accounts/lookup": #"{"id": "7"}"#])
        #expect(try await service.feed(for: "@ivy@" + host) == host + "/@ivy")
        service.serve(host, running: "gotosocial", [:])
        #expect(try await service.feed(for: "@ivy@" + host) == "https://\(host)/@ivy")
    }

    @Test(arguments: [
        ("/deck/@ivy/11", true), ("/deck/@ivy@far.example.org/11", true), ("/web/statuses/11", true),
        ("/users/ivy/statuses/11", true), ("/@ivy/media", false),
    ])
    func aLinkFromAnyInterfaceNamesItsPost(path: String, isPost: Bool) async throws {
        service.serve(host, running: "mastodon", [:])
        #expect(try await service.item(at: "https://" + host + path)?.id == (isPost ? host + "/11" : nil))
    }

    private func item(_ status: String) async throws -> Item {
        service.serve(host, ["/api/v1/timelines/tag/bees": array([status])])
        return try #require(try await service.page(host + "/tags/bees").items.first)
    }
}
