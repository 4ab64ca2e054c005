import AggKit
import PluginHost
import StandIn
import Testing

private func story(_ number: Int, url: String = #""https://example.org/""#) -> String {
    object(
        #""short_id": "s\#(number)", "title": "Story", "url": \#(url), "comments_url": "https://lobste.rs/s/s\#(number)""#,
        #""score": 1, "comment_count": 0, "created_at": "2026-03-01T00:00:00Z", "submitter_user": "wren""#,
        #""description": "<a href='/t/c'>C</a>", "tags": ["c", "ask"]"#)
}

@Suite(.serialized) struct LobstersTests {
    private let service: Service

    init() async throws { service = try await Service("lobsters") }

    @Test(arguments: [("categories/tools", nil), ("t/c", "2")])
    func onlyACategoryHasNoSecondPage(feed: String, next: String?) async throws {
        service.serve("lobste.rs", ["/\(feed).json": array((1...25).map { story($0) })])
        #expect(try await service.page(feed).next == next)
    }

    @Test func aStoryHasItsTagsAndItsOwnPageForAMissingLinkAndABase() async throws {
        service.serve("lobste.rs", ["/newest.json": array([story(1, url: "null"), story(2)])])
        let items = try await service.page("newest").items
        #expect(items.map(\.url) == ["https://lobste.rs/s/s1", "https://example.org/"])
        #expect(items.last?.body?.base == "https://lobste.rs/s/s2" && items.last?.categories == ["c", "ask"])
    }

    @Test func aLinkIsLookedUpAndItsCommentsHaveScores() async throws {
        let comment = object(
            #""short_id": "c1", "comment": "<p>Yes</p>", "score": 7, "created_at": "2026-03-01T00:00:00Z""#,
            #""is_deleted": false, "is_moderated": false, "commenting_user": "wren""#)
        let whole = story(1).dropLast() + #", "comments": [\#(comment)]}"#
        service.serve("lobste.rs", ["/stories/url/all.json": array([story(1)]), "/s/s1.json": String(whole)])
        let link = "https://example.org/?a=1&b=2"
        #expect(try await service.source.discussions(of: link, in: service.web.context).map(\.id) == ["s1"])
        #expect(service.web.requests.first?["url"] == link)
        #expect(try await service.thread("s1").comments.map(\.score) == [7])
    }

    @Test func theSitesLongerLimitsCrossThePipe() {
        #expect(service.source.descriptor.limits.contains(RequestLimit(requests: 100, seconds: 600)))
    }
}
