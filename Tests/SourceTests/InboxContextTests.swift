import AggKit
import PluginHost
import StandIn
import Synchronization
import Testing

/// What a plugin's inbox says of the story and of the user's words that each reply answers.
@Suite(.serialized) struct InboxContextTests {
    /// Gives the user a comment with 30 replies, and returns the inbox's items for those.
    private func replies(for member: Member) async throws -> (items: [Item], requestCount: Int) {
        let own = try await member.ownComment("Count me in")
        let key = String(own.id.split(separator: "/").last ?? "")
        for number in 100..<130 {
            member.sites.mastodon.withLock {
                var status = $0.statuses[2]
                status.id = String(number)
                status.text = "@ann Welcome"
                status.parent = key
                $0.statuses.append(status)
            }
            member.sites.lemmy.withLock {
                var entry = $0.entries[2]
                entry.id = number
                entry.text = "Welcome"
                entry.parent = Int(key)
                $0.entries.append(entry)
            }
        }
        member.sites.bluesky.withLock {
            var post = BlueskyServer.post("9", "@\(BlueskyServer.handle) Welcome")
            let parent: SampleJSON = ["uri": "at://\(BlueskyServer.did)/app.bsky.feed.post/\(key)"]
            post["record"]["reply"] = ["root": ["uri": $0.posts[0]["uri"]], "parent": parent]
            $0.posts.append(post)
        }
        let before = member.sites.web.requests.count
        let inbox = try await member.source.inbox(in: member.context)
        return (inbox.filter { $0.html.contains("Welcome") }, member.sites.web.requests.count - before)
    }

    @Test(arguments: zip(Network.allCases, [nil, "Peening a blade", "Peening a blade", "The ferry runs again"]))
    func aReplyComesWithWhatTheUserHadSaid(network: Network, story: String?) async throws {
        let (items, requestCount) = try await replies(for: Member(of: network))
        try #require(!items.isEmpty)
        #expect(items.allSatisfy { $0.context?.parent?.content.contains("Count me in") == true })
        #expect(items.allSatisfy { $0.context?.story == story } && requestCount <= 4)
    }

    @Test func someoneElsesPostIsTheStoryAndNotTheUsersWords() async throws {
        let member = try await Member(of: .mastodon)
        let inbox = try await member.source.inbox(in: member.context)
        #expect(inbox.map(\.context) == [ReplyContext(story: "First swarm of the year")])
    }

    @Test func aCommentOnTheUsersLemmyPostAnswersItsText() async throws {
        let member = try await Member(of: .lemmy)
        let inbox = try await member.source.inbox(in: member.context)
        #expect(inbox.map(\.context) == [ReplyContext(story: "Peening a blade", parent: .markdown("How hard?"))])
    }

    @Test func aPrivatePostIsNeverTheStoryOfAPublicReply() async throws {
        let member = try await Member(of: .mastodon)
        member.sites.mastodon.withLock { $0.statuses[0].visibility = "private" }
        #expect(try await member.source.inbox(in: member.context).map(\.context) == [nil])
    }
}
