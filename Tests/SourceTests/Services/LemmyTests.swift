import AggKit
import StandIn
import Support
import Testing

private let host = "lemmy.example.org"

private func post(_ id: Int, _ more: String = "") -> String {
    let fields = object(#""id": \#(id), "name": "Post", "published": "2026-03-01T00:00:00Z""#, more)
    return object(
        #""post": \#(fields), "creator": {"name": "ivy"}, "community": {"name": "farm"}"#,
        #""counts": {"score": 1, "comments": 0}"#)
}

@Suite(.serialized) struct LemmyTests {
    private let service: Service

    init() async throws { service = try await Service("lemmy") }

    @Test(arguments: [2, 8, 25])
    func aCommentAtAnyDepthComesWithItsAncestorsAndReplies(id: Int) async throws {
        serveOneChain(ofLength: 26)
        let thread = try await service.thread("\(host)/comment/\(id)")
        #expect(thread.focus == "\(host)/comment/\(id)")
        #expect(thread.nestedComments.prefix(id + 1).map(\.depth) == Array(0...id))
        #expect((thread.notice == nil) == (id == 25))
    }

    @Test func aLinkToACommentUnderItsPostAsksForTheComment() async throws {
        service.serve(host, running: "lemmy", [:])
        #expect(try await service.item(at: "https://\(host)/post/1/25")?.id == "\(host)/comment/25")
    }

    @Test func pagingEndsWhenTheServerRepeatsItself() async throws {
        service.web.serve(host) { request in
            let first = 30 * min(request["page"].flatMap { Int($0) } ?? 1, 3)
            return Response(#"{"posts": \#(array((first..<first + 30).map { post($0) }))}"#)
        }
        var counts: [Int] = []
        var cursor: String?
        repeat {
            let page = try await service.page(host, cursor: cursor)
            counts.append(page.items.count)
            cursor = page.next
        } while cursor != nil && counts.count < 6
        #expect(counts == [30, 30, 30, 0])
    }

    @Test func aRateLimitThatComesAsA400PausesTheInstance() async throws {
        let box = try Sandbox()
        box.web.serve(host) { _ in Response(#"{"error": "rate_limit_error"}"#, status: 400) }
        for community in ["farm", "garden"] {
            #expect(try await box.attempt("list", "lemmy:\(host)/c/\(community)").errors.contains("limiting requests"))
        }
        #expect(box.web.requests(to: host).count == 1)
    }

    @Test func aLinkToAFileIsAnAttachmentAndTextStartsFromTheInstance() async throws {
        let posts = [
            post(1, #""url": "https://cdn.example.org/a.png", "url_content_type": "image/png", "alt_text": "A [hen]""#),
            post(
                2,
                #""url": "https://example.org/", "url_content_type": "text/html; charset=utf-8", "body": "[x](/c/a)""#),
        ]
        service.serve(host, ["/api/v3/post/list": #"{"posts": \#(array(posts))}"#])
        let items = try await service.page(host).items
        #expect(
            items.map(\.attachments) == [
                [Item.Attachment(url: "https://cdn.example.org/a.png", type: "image/png")], [],
            ])
        #expect(items.first?.body?.content.hasPrefix(#"![A \[hen\]](<https://cdn.example.org/a.png>)"#) == true)
        #expect(items.last?.body?.base == "https://\(host)/post/2" && items.last?.categories == ["farm"])
    }

    /// Each comment answers the one before. As in Lemmy 1.0, there is no `GET /comment`.
    private func serveOneChain(ofLength length: Int) {
        service.web.serve(host) { request in
            if request.address.path == "/api/v3/post" { return Response(#"{"post_view": \#(post(1))}"#) }
            guard request.address.path == "/api/v3/comment/list" else { return Response(status: 404) }
            let parent = request["parent_id"].flatMap { Int($0) } ?? 0
            let deepest = min(parent + (request["max_depth"].flatMap { Int($0) } ?? 0), length)
            let views = (max(parent, 1)...deepest).map { id in
                let path = (0...id).map(String.init).joined(separator: ".")
                let comment = object(
                    #""id": \#(id), "path": "\#(path)", "content": "Hi", "published": "2026-03-01T00:00:00Z""#,
                    #""deleted": false, "removed": false"#)
                return
                    #"{"comment": \#(comment), "creator": {"name": "ivy"}, "counts": {"child_count": \#(length - id)}}"#
            }
            return Response(#"{"comments": \#(array(views))}"#)
        }
    }
}
