import AggKit
import HackerNews
import StandIn
import Testing

/// Profiles, and the feed of a person's comments.
struct PeopleTests {
    @Test func aProfileCostsTheSiteNothing() async throws {
        let member = try ForumMember()
        let profile = try await member.source.profile(of: "quill", in: member.context)
        #expect(profile.karma == 271 && profile.created != nil && profile.about?.content.contains("clocks") == true)
        #expect(profile.feeds.map(\.feed) == ["comments/quill", "user/quill", "favorites/quill"])
        #expect(member.requests(to: "/user") == 0)
    }

    @Test func theUsersOwnPageStandsInForTheAPIWithoutTheirAddress() async throws {
        let member = try ForumMember()
        let fromAPI = try await member.source.profile(of: Forum.user, in: member.context)
        member.setFaults([.apisDown])
        let profile = try await member.source.profile(of: Forum.user, in: member.context)
        #expect((profile.name, profile.karma, profile.created) == (fromAPI.name, fromAPI.karma, fromAPI.created))
        #expect(profile.about?.content.contains("clocks") == true)
        #expect(try !profile.jsonText().contains(Forum.email))
    }

    @Test(arguments: ["nobody", "../item/1", ""])
    func anUnknownNameIsNotFound(name: String) async throws {
        let member = try ForumMember()
        let error = await #expect(throws: AggError.self) {
            try await member.source.profile(of: name, in: member.context)
        }
        #expect(error?.kind == .notFound)
    }

    @Test func ownCommentsComeWithTheirScoresRepliesAndStories() async throws {
        let member = try ForumMember()
        let items = try await member.source.page(PageRequest(feed: "comments/ann"), in: member.context).items
        #expect(items.map(\.id) == ["205"])
        #expect(items.first?.score == 1 && items.first?.comments == 1)
        #expect(items.first?.context?.story == "Sample: a database that fits on a postcard")
    }
}
