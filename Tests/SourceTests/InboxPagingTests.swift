import AggKit
import FoundationEssentials
import PluginHost
import PluginKit
import StandIn
import Synchronization
import Testing

struct InboxPagingTests {
    @Test(arguments: [(75, 3), (1000, 1), (0, 10)])
    func pagesAreFetchedUntilOneReachesBack(since: Int, pages: Int) async throws {
        let items = try await [Item].paging(backTo: Date(unixTime: since)) { cursor in
            let newest = cursor.flatMap { Int($0) } ?? 100
            let items = (0..<10).map { Item(id: "\(newest - $0)", published: Date(unixTime: newest - $0)) }
            return Page(items: items, next: newest > 10 ? "\(newest - 10)" : nil)
        }
        #expect(items.count == pages * 10)
    }

    @Test func aMastodonInboxGoesPastItsFirstPage() async throws {
        let member = try await Member(of: .mastodon)
        member.sites.mastodon.withLock { server in
            let mention = server.statuses[2]
            server.statuses = (1...200).map { number in
                var status = mention
                status.id = String(number)
                return status
            }
        }
        #expect(try await member.source.inbox(in: member.context).count == 80)
        #expect(try await member.source.inbox(since: Date(unixTime: 0), in: member.context).count == 200)
    }

    @Test(arguments: [
        (Network.bluesky, "cursor"), (.lemmy1, "page_cursor"),
    ])
    func theOthersFollowTheirCursors(network: Network, parameter: String) async throws {
        let member = try await Member(of: network)
        let replies = try await member.source.inbox(since: Date(unixTime: 0), in: member.context)
        #expect(replies.count == 1)
        #expect(member.sites.web.requests.contains { $0[parameter] == "older" })
    }
}
