import AggKit
import HackerNews
import StandIn
import Synchronization
import Testing

struct SubmissionTests {
    private let link = Submission(title: "How tides & times agree", url: "https://a.example.org/tides")
    private let question = Submission(title: "How do you store seeds?", text: "Mine go mouldy.")

    @Test(arguments: [[], [Forum.Fault.losesAnswer]])
    func aStoryIsFoundThoughTheSiteRewritesItsTitle(faults: Set<Forum.Fault>) async throws {
        let member = try ForumMember(faults: faults)
        let result = try await member.source.submit(link, in: member.context)
        #expect(result.item.title == "tides & times agree" && result.item.url == link.url && !result.isDuplicate)
        #expect(member.requests(to: "/r") == 1)
    }

    @Test(arguments: [true, false])
    func theSameStoryIsNotSentTwice(isRepeat: Bool) async throws {
        let member = try ForumMember()
        for var submission in [link, question] {
            let first = try await member.source.submit(submission, in: member.context)
            submission.isRepeat = isRepeat
            let second = try await member.source.submit(submission, in: member.context)
            #expect(second.item.id == first.item.id && second.isDuplicate == !isRepeat)
        }
        #expect(member.requests(to: "/r") == 2)
    }

    @Test func anInterruptedQuestionIsKnownUnderItsRewrittenTitle() async throws {
        let member = try ForumMember()
        var question = Submission(title: "Ask HN: Is $5 million enough to retire?")
        #expect(try await member.source.submit(question, in: member.context).item.title?.contains("$5M") == true)
        question.isRepeat = true
        _ = try await member.source.submit(question, in: member.context)
        #expect(member.requests(to: "/r") == 1)
    }

    @Test func whatTheSiteAcceptsAndDoesNotShowIsNotSentAgain() async throws {
        let member = try ForumMember(faults: [.dropsChanges])
        let reply = ReplyRequest(id: "101", text: "Slow to show")
        for _ in 1...2 {
            _ = try await member.problem { _ = try await member.source.submit(question, in: member.context) }
        }
        for _ in 1...2 { _ = try await member.problem { try await member.source.post(reply, in: member.context) } }
        #expect(member.requests(to: "/r") == 1 && member.requests(to: "/comment") == 1)
    }

    @Test func aLinkThatTheSiteKnowsLeadsToItsStory() async throws {
        let member = try ForumMember()
        let known = Submission(title: "A clock", url: "https://workshop.example.org/tide-clock")
        let result = try await member.source.submit(known, in: member.context)
        #expect(result.item.id == "103" && result.isDuplicate)
    }

    @Test(arguments: [
        (Forum.Fault.tooFast, "posting too fast"), (.newAccount, "closed to new accounts"),
        (.expiredForm, "Unknown or expired link"), (.captcha, "captcha"), (.dropsChanges, "does not show it yet"),
    ])
    func aRefusalComesInTheSitesWords(fault: Forum.Fault, words: String) async throws {
        let member = try ForumMember(faults: [fault])
        let story = Submission(title: "Show HN: A loom", url: "https://a.example.org/loom")
        #expect(
            try await member.problem { _ = try await member.source.submit(story, in: member.context) }.contains(words))
        #expect(member.requests(to: "/r") == 1)
    }

    @Test func aBadTitleIsRefusedWithoutTheRestOfThePage() async throws {
        let member = try ForumMember()
        let problem = try await member.problem {
            _ = try await member.source.submit(Submission(title: "Hm"), in: member.context)
        }
        #expect(problem == "Hacker News refused the story: That's not a valid title.")
    }

    @Test func anEndedSessionSendsNothing() async throws {
        let member = try ForumMember()
        member.sites.forum.withLock { $0.sessions = [] }
        #expect(
            try await member.problem { _ = try await member.source.submit(link, in: member.context) }.contains(
                "expired"))
        #expect(member.requests(to: "/r") == 0)
    }
}
