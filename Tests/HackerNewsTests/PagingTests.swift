import AggKit
import FoundationEssentials
import StandIn
import Support
import Testing

@testable import HackerNews

struct PagingTests {
    private static let day = 86_400

    /// The user wrote comment N on day N, up to 100. Comment 51 has a reply on day 62, and comment 100 has 120.
    @Test func repliesAreSoughtUnderAllThatCouldBeAnsweredSinceTheLastLook() async throws {
        let web = try Web()
        defer { web.stop() }
        web.serve("hacker-news.firebaseio.com") { request in
            guard let id = Int(request.address.segments[2].prefix(while: \.isNumber)) else {
                return Response(#"{"submitted": \#(Array((1...100).reversed()))}"#)
            }
            let kids = [51: [1000], 100: Array(1001...1120)][id] ?? []
            let day = id == 1000 ? 62 : min(id, 100)
            let author = id <= 100 ? "ann" : "bo"
            return Response(#"{"id": \#(id), "by": "\#(author)", "time": \#(day * Self.day), "kids": \#(kids)}"#)
        }
        let replies = try await FirebaseReplies(user: "ann", firebase: Firebase(http: web)).replies(
            since: Date(unixTime: 60 * Self.day), knownTitles: { [:] })
        #expect(replies.compactMap { Int($0.id) }.sorted() == Array(1000...1120))
        #expect(!web.requests.contains { $0.address.path.hasSuffix("/item/10.json") })
    }

    @Test func aSearchFeedGoesOnByTimePastAlgoliasLastPage() async throws {
        let web = try Web()
        defer { web.stop() }
        web.serve("hn.algolia.com") { _ in
            Response(#"{"hits": [{"objectID": "1", "created_at_i": 500}], "nbHits": 4000, "nbPages": 34}"#)
        }
        let last = try await AlgoliaSource().page(PageRequest(feed: "swift", cursor: "34"), in: web.context)
        let cursor = try #require(last.next)
        _ = try await AlgoliaSource().page(PageRequest(feed: "swift", cursor: cursor), in: web.context)
        #expect(web.requests.last?["page"] == "0")
        #expect(web.requests.last?["numericFilters"] == "created_at_i<=500")
    }
}
