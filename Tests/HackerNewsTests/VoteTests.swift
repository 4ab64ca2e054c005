import AggKit
import HackerNews
import StandIn
import Synchronization
import Testing

/// Votes of both kinds, votes in polls, and flags.
struct VoteTests {
    @Test(arguments: [[], [Forum.Fault.losesAnswer]])
    func eachVoteTakesThePlaceOfTheOther(faults: Set<Forum.Fault>) async throws {
        let member = try ForumMember(faults: faults)
        try await member.source.setVote(true, on: "201", in: member.context)
        try await member.source.downvote("201", in: member.context)
        let comment = try await member.comment("201")
        #expect(comment.downvoted == true && !comment.upvoted)
        try await member.source.setVote(true, on: "201", in: member.context)
        #expect(member.forum.votes == [201] && member.forum.downvotes.isEmpty)
        try await member.source.downvote("201", in: member.context)
        try await member.source.setVote(false, on: "201", in: member.context)
        #expect(member.forum.votes.isEmpty && member.forum.downvotes.isEmpty)
    }

    @Test func aDownvoteThatIsNotOfferedLeavesTheUpvote() async throws {
        let member = try ForumMember(faults: [.newAccount])
        try await member.source.setVote(true, on: "201", in: member.context)
        #expect(
            try await member.problem { try await member.source.downvote("201", in: member.context) }.contains("karma"))
        #expect(member.forum.votes == [201])
    }

    @Test func anOldVoteDoesNotPassForAnUpvote() async throws {
        let member = try ForumMember(faults: [.tooLateToUnvote])
        member.sites.forum.withLock { $0.downvotes = [201] }
        #expect(try await member.comment("201").downvoted == nil)
        #expect(
            try await member.problem { try await member.source.setVote(true, on: "201", in: member.context) }.contains(
                "too late"))
    }

    @Test(arguments: [[], [Forum.Fault.losesAnswer]])
    func aFlagIsSetOnceAndRemoved(faults: Set<Forum.Fault>) async throws {
        let member = try ForumMember(faults: faults)
        for id in ["101", "201", "201"] { try await member.source.setFlag(true, on: id, in: member.context) }
        #expect(member.forum.flags == [101, 201])
        try await member.source.setFlag(false, on: "101", in: member.context)
        #expect(member.forum.flags == [201])
    }

    @Test func aLinkInACommentIsNeverTakenForTheSitesOwn() async throws {
        let member = try ForumMember(faults: [.newAccount])
        let bait = Forum.Post(
            id: 700, parent: 101, by: "bo", text: #"<a href="\#("https://" + Forum.host)/flag?id=101">x</a>"#)
        member.sites.forum.withLock { $0.posts.append(bait) }
        #expect(
            try await member.problem { try await member.source.setFlag(true, on: "101", in: member.context) }.contains(
                "karma"))
        #expect(member.requests(to: "/flag") == 0)
    }

    @Test(arguments: [true, false])
    func aVoteInAPollShowsOnItsOption(hasOwnPage: Bool) async throws {
        let member = try ForumMember()
        member.sites.forum.withLock { $0.addPoll() }
        if !hasOwnPage {
            member.sites.web.serve(Forum.host) { [sites = member.sites] request in
                var response = sites.forum.withLock { $0.answer(request) }
                let page = String(decoding: response.body, as: UTF8.self)
                if request["id"] == "302" { response.body = Array(page.replacing("up_302", with: "none").utf8) }
                return response
            }
        }
        try await member.source.setVote(true, on: "302", in: member.context)
        let poll = try await member.source.thread(ThreadRequest(id: "300"), in: member.context).poll
        #expect(poll?.map(\.upvoted) == [false, true, false])
        #expect(poll?[1] == PollOption(id: "302", text: "In bed", score: 22, upvoted: true))
    }
}
