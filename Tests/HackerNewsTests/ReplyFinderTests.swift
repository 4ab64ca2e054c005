import AggKit
import FoundationEssentials
import StandIn
import Synchronization
import Testing

@testable import HackerNews

struct ReplyFinderTests {
    private let sites: SampleWeb
    private let context: SourceContext

    init() throws {
        sites = try SampleWeb()
        context = sites.web.lastingContext()
    }

    private func post(_ id: Int, to parent: Int, by author: String, daysAgo: Double = 0) {
        var comment = Forum.Post(id: id, parent: parent, by: author, text: "Words of \(id)")
        comment.time -= daysAgo * 86_400
        sites.forum.withLock { $0.posts.append(comment) }
    }

    /// The replies, and the host of each request that they took.
    private func look(daysBack: Double = 7, hoursLater: Double = 0) async throws -> (replies: [Item], hosts: [String]) {
        let earlier = sites.web.requests.count
        let finder = ReplyFinder(user: Forum.user, context: context, now: .now + hoursLater * 3600)
        let replies = try await finder.replies(since: .now - daysBack * 86_400)
        return (replies, sites.web.requests.dropFirst(earlier).map(\.address.host))
    }

    @Test func aRoutineCheckTakesThreeRequestsAndFindsWhatASweepDoes() async throws {
        post(3000, to: 205, by: Forum.user)
        post(3001, to: 205, by: "bo")
        let sweep = try await look()
        let routine = try await look()
        #expect(routine.hosts == Array(repeating: "hn.algolia.com", count: 3))
        #expect(!sweep.hosts.contains(Forum.host))
        #expect(Set(routine.replies.map(\.id)) == ["3001", "221", "206"])
        for reply in routine.replies {
            #expect(reply.context == sweep.replies.first { $0.id == reply.id }?.context)
            #expect(reply.context?.story != nil && reply.context?.parent != nil)
        }
    }

    @Test(arguments: [#"{"hits": [{"objectID": "1", "created_at_i": 1000}]}"#, "Not JSON"])
    func firebaseStandsInWhileAlgoliaLagsOrFails(answer: String) async throws {
        _ = try await look()
        sites.web.serve("hn.algolia.com") { _ in Response(answer) }
        post(3001, to: 205, by: "bo")
        let newest = try await look().replies.first
        #expect(newest?.id == "3001")
        #expect(newest?.context?.story == "Sample: a database that fits on a postcard")
    }

    @Test func aDailySweepFindsWhatAlgoliaNeverIndexed() async throws {
        _ = try await look()
        post(3001, to: 205, by: "bo")
        let fresh = Int(Date.now.timeIntervalSince1970) + 25 * 3600
        sites.web.serve("hn.algolia.com") { request in
            Response(
                request["tags"] == "comment"
                    ? #"{"hits": [{"objectID": "1", "created_at_i": \#(fresh)}]}"# : #"{"hits": []}"#)
        }
        #expect(try await look(hoursLater: 1).replies == [])
        #expect(try await look(hoursLater: 25).replies.first?.id == "3001")
    }

    @Test func aReplyFromALongAbsenceIsFound() async throws {
        _ = try await look()
        post(50, to: 101, by: Forum.user, daysAgo: 100)
        post(51, to: 50, by: "bo", daysAgo: 90)
        post(3001, to: 101, by: "cy")
        #expect(try await look(daysBack: 91).replies.contains { $0.id == "51" })
    }
}
