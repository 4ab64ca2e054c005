import AggKit
import Platform
import StandIn
import Support
import Synchronization
import Testing

/// Submitting, editing, deleting, downvoting, flagging and polls, on the command line and in the terminal reader.
struct PostingTests {
    private struct Thread: Decodable {
        struct Comment: Decodable {
            let id: String
            let upvoted, downvoted, flagged: Bool
            let permissions: [String]
        }

        let comments: [Comment]
        let poll: [PollOption]?
    }

    private let box: Sandbox
    private var forum: Forum { box.sites.forum.withLock { $0 } }

    init() async throws {
        box = try Sandbox()
        box.sites.forum.withLock { $0.addPoll() }
        try await box.logIn()
    }

    private func keptComment(_ id: String) async throws -> Thread.Comment {
        try #require(await box.json("comments", id, "--offline", as: Thread.self).comments.first { $0.id == id })
    }

    @Test func aStoryWhoseAnswerAndConfirmationAreLostIsPostedOnce() async throws {
        let before = forum.posts.count
        // The site takes the story, and then goes silent.
        box.web.serve(Forum.host) { [sites = box.sites] request in
            var response = sites.forum.withLock { $0.answer(request) }
            response.hangsUp = sites.forum.withLock { $0.posts.count > before }
            return response
        }
        let arguments = ["submit", "--title", "How do you store seeds?", "--text-stdin", "--json"]
        let first = try await box.run([Sandbox.agg] + arguments, input: "Mine go mouldy.")
        #expect(first.status == 1 && first.errors.contains("not known") && first.errors.contains("is kept"))
        box.web.serve(Forum.host) { [sites = box.sites] request in sites.forum.withLock { $0.answer(request) } }
        let second = try await box.run([Sandbox.agg] + arguments, input: "Mine go mouldy.")
        #expect(second.errors.hasPrefix("Submitted") && second.output.contains("do you store seeds?"))
        #expect(forum.posts.count == before + 1)
        #expect(try await box.files(containing: "Title: How") == [])
    }

    @Test func aLinkThatHasBeenDiscussedNeedsConsent() async throws {
        let arguments = [
            "submit", "--source", "hn", "--title", "A clock", "--url", "https://workshop.example.org/tide-clock",
        ]
        let asked = try await box.run([Sandbox.agg] + arguments)
        #expect(asked.status == 1 && asked.errors.contains("stepper motor") && asked.errors.contains("--yes"))
        #expect(!box.web.requests.contains { $0.address.path == "/r" })
        let sent = try await box.run([Sandbox.agg] + arguments + ["--yes"])
        #expect(sent.errors.contains("nothing was posted") && sent.output.contains("stepper motor"))
    }

    @Test(arguments: [
        (String(repeating: "é", count: 81), "https://a.example.org", "Shorten it by 1"),
        (" ", "a.example.org", "no title"),
        ("A loom", "javascript:alert(1)", "not a web address"),
        ("A loom", "https://a:hunter2@a.example.org", "password"),
    ])
    func aStoryThatCannotBeTakenIsKeptAndSendsNothing(title: String, url: String, problem: String) async throws {
        let requests = box.web.requests.count
        let outcome = try await box.attempt("submit", "--title", title, "--url", url, "--text-stdin", input: "My words")
        #expect(outcome.status == 2 && outcome.errors.contains(problem) && !outcome.errors.contains("hunter2"))
        #expect(box.web.requests.count == requests)
        #expect(try await box.files(containing: "My words").count == 1)
    }

    @Test func aReplyIsPreviewedQuotedEditedAndDeleted() async throws {
        let preview = try await box.agg(
            "reply", "hn:231", "--text-stdin", "--quote", "--preview", input: "*Hardly*\nat all")
        #expect(preview.contains("How far does it drift") && preview.contains("Hardly at all"))
        #expect(!box.web.requests.contains { $0.address.path == "/comment" })

        try await box.agg("reply", "hn:231", "--text-stdin", input: "Hradly")
        let id = "hn:\(try #require(forum.posts.last).id)"
        try await box.agg("comments", id)
        box.setFaults(.dropsChanges)
        #expect(
            try await box.attempt("reply", id, "--edit", "--text-stdin", input: "Hardly").errors.contains("is kept"))
        box.setFaults()
        try await box.agg("reply", id, "--edit", "--text-stdin", input: "Hardly")
        #expect(try await box.agg("comments", id, "--offline").contains("Hardly"))

        #expect(try await box.attempt("reply", id, "--delete").errors.contains("“Hardly”"))
        #expect(forum.posts.last?.text == "Hardly")
        try await box.agg("reply", id, "--delete", "--yes")
        #expect(try await !box.agg("comments", id, "--offline").contains("Hardly"))
    }

    @Test func theFeedOfOwnCommentsIsNoNewsAndFollowsChanges() async throws {
        box.sites.forum.withLock {
            $0.posts.append(Forum.Post(id: 700, parent: 101, by: Forum.user, text: "First words"))
        }
        try await box.agg("add", "hn:comments/ann")
        #expect(try await box.agg("list", "hn:comments/ann", "--offline", "--unread") == "")
        box.sites.forum.withLock { $0.posts[$0.posts.count - 1].text = "Second words" }
        try await box.agg("refresh", "--force", "hn:comments/ann")
        #expect(try await box.agg("list", "hn:comments/ann", "--offline").contains("Second words"))
        try await box.agg("reply", "hn:700", "--edit", "--text-stdin", input: "Third words")
        #expect(try await box.agg("list", "hn:comments/ann", "--offline").contains("Third words"))
        try await box.agg("reply", "hn:700", "--delete", "--yes")
        #expect(try await !box.agg("show", "hn:700", "--offline").contains("words"))
    }

    @Test func aDownvoteIsRememberedAfterTheSiteHasStoppedShowingIt() async throws {
        try await box.agg("comments", "hn:101")
        try await box.agg("vote", "hn:201")
        try await box.agg("vote", "hn:201", "--down")
        try await box.agg("undo")
        #expect(forum.votes == [201] && forum.downvotes.isEmpty)
        try await box.agg("vote", "hn:201", "--down")
        box.setFaults(.tooLateToUnvote)
        try await box.agg("comments", "hn:101")
        let comment = try await keptComment("hn:201")
        #expect(comment.downvoted && !comment.upvoted)
    }

    @Test func aFlagAsksFirstAndALogoutForgetsAllMarks() async throws {
        for story in ["hn:101", "hn:300"] { try await box.agg("comments", story) }
        #expect(try await box.attempt("flag", "hn:201").errors.contains("--yes") && forum.flags.isEmpty)
        try await box.agg("flag", "hn:201", "--yes")
        try await box.agg("vote", "hn:201", "--down")
        #expect(try await box.attempt("vote", "hn:302").errors.contains("“In bed”"))
        #expect(try await keptComment("hn:201").flagged && forum.flags == [201])
        #expect(
            try await box.json("comments", "hn:300", "--offline", as: Thread.self).poll?.map(\.upvoted) == [
                false, true, false,
            ])
        #expect(try await box.agg("show", "hn:300").contains("22 points"))

        try await box.agg("logout")
        let comment = try await keptComment("hn:201")
        #expect(!comment.flagged && !comment.downvoted && comment.permissions.isEmpty)
        #expect(
            try await box.json("comments", "hn:300", "--offline", as: Thread.self).poll?.map(\.upvoted) == [
                false, false, false,
            ])
    }

    @Test func theTerminalReaderSubmitsEditsDeletesAndVotesInAPoll() async throws {
        try box.script(
            "editor",
            #"case "$1" in *story*) printf 'link: a.example.org/loom\r\nTitle: A loom\r\n' >"$1";; *) sed -i '1s/$/ *Now*/' "$1";; esac"#
        )
        box.sites.forum.withLock { $0.posts.append(Forum.Post(id: 700, parent: 300, by: Forum.user, text: "Aloud")) }
        try await Tmux.running("EDITOR=editor agg tui agg://item?id=300", in: box, columns: 120) { terminal in
            try await terminal.wait(for: "21 points")
            try await terminal.press("%", "2", "Enter")
            try await terminal.wait(for: "22 points ▲ your vote")

            try await terminal.press("j", "B")
            try await terminal.wait(for: "Change your comment")
            #expect(try await terminal.screen().contains("Aloud Now"))
            try await terminal.type("y")
            try await terminal.wait(for: "Changed your comment.")
            try await terminal.wait(for: "Aloud Now")

            try await terminal.press("DC")
            try await terminal.wait(for: "for good")
            try await terminal.type("y")
            try await terminal.wait(for: "[deleted]")

            try await terminal.press("W")
            try await terminal.wait(for: "No earlier discussion")
            try await terminal.type("y")
            try await terminal.wait(for: "Submitted “A loom”")
        }
        #expect(forum.posts.last?.url == "https://a.example.org/loom")
    }
}
