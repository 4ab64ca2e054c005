import AggKit
import HackerNews
import Markup
import StandIn
import Testing

/// Writing, editing and deleting the user's own comments.
struct OwnCommentTests {
    @Test(arguments: [[], [Forum.Fault.losesAnswer]])
    func anEditStartsFromTheSourceTextAndIsSentOnce(faults: Set<Forum.Fault>) async throws {
        let member = try ForumMember()
        let id = try await member.reply("It is *really* <b> & so on")
        member.setFaults(faults)
        #expect(try await member.source.sourceText(of: id, in: member.context) == "It is *really* <b> & so on")
        for _ in 1...2 { try await member.source.setText("It is *really* so.", of: id, in: member.context) }
        #expect(try await RichText(member.comment(id).body).plainText == "It is really so.")
        #expect(member.requests(to: "/xedit") == 1)
    }

    @Test(arguments: [[], [Forum.Fault.losesAnswer]])
    func aDeletionIsSentOnce(faults: Set<Forum.Fault>) async throws {
        let member = try ForumMember()
        let id = try await member.reply("On second thoughts")
        member.setFaults(faults)
        for _ in 1...2 { try await member.source.delete(id, in: member.context) }
        #expect(try await member.comment(id).state == .deleted)
        #expect(member.requests(to: "/xdelete") == 1)
    }

    @Test(arguments: [
        (Forum.Fault.dropsChanges, "did not confirm the edit", "did not confirm the deletion"),
        (.tooLateToChange, "two hours", "You can't delete that."),
    ])
    func aChangeThatDidNotTakeIsAnError(fault: Forum.Fault, ofEdit: String, ofDeletion: String) async throws {
        let member = try ForumMember()
        let id = try await member.reply("Lets eat")
        member.setFaults([fault])
        // Only punctuation differs, and that too must be seen to have changed.
        #expect(
            try await member.problem { try await member.source.setText("Let's eat", of: id, in: member.context) }
                .contains(ofEdit))
        #expect(
            try await member.problem { try await member.source.delete(id, in: member.context) }.contains(ofDeletion))
    }

    @Test func onlyWhatThePageOffersIsPermitted() async throws {
        let member = try ForumMember()
        let id = try await member.reply("Fresh")
        #expect(try await member.comment(id).permissions == [.edit, .delete])
        #expect(try await member.comment("205").permissions == .edit)
        #expect(try await member.comment("201").permissions == [.downvote, .flag])
        #expect(
            try await member.problem { try await member.source.delete("201", in: member.context) }.contains("not yours")
        )
        member.setFaults([.newAccount])
        #expect(try await member.comment("201").permissions == [])
    }

    @Test func aReplyWithALongLinkIsNotPostedTwice() async throws {
        let member = try ForumMember(faults: [.losesAnswer])
        let text = "See https://a.example.org/" + String(repeating: "long/", count: 20) + " for *more*."
        for _ in 1...2 { _ = try await member.reply(text) }
        #expect(member.requests(to: "/comment") == 1)
    }

    @Test func aClosedThreadIsNoRateLimit() async throws {
        let member = try ForumMember(faults: [.closed])
        let problem = try await member.problem { _ = try await member.reply("Late") }
        #expect(problem == "Hacker News refused the reply: Sorry, you can't comment here.")
    }

    @Test(arguments: [
        ("one\ntwo\n\n\nthree", "<p>one two</p><p>three</p>"),
        ("*so* and 2 * 3", "<p><i>so</i> and 2 * 3</p>"),
        ("a*b", "<p>a*b</p>"),
        (#"\*not\* **this**"#, "<p>*not* *this*</p>"),
        (
            "Try:\n\n  a <b>\n\n    *c*\n\nDone",
            "<p>Try:</p><pre><code>  a &lt;b&gt;\n\n    *c*</code></pre><p>Done</p>"
        ),
        ("no\n  code", "<p>no code</p>"),
        ("(https://a.org/*x*).", #"<p>(<a href="https://a.org/*x*">https://a.org/*x*</a>).</p>"#),
        ("<https://a.org/b.>!", #"<p><a href="https://a.org/b.">https://a.org/b.</a>!</p>"#),
    ])
    func textIsSetByTheSitesRules(typed: String, html: String) throws {
        let member = try ForumMember()
        #expect(member.source.formatted(typed, in: member.context).content == html)
    }
}
