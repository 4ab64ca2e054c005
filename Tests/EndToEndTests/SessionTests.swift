import AggKit
import Platform
import StandIn
import Support
import Synchronization
import Testing

struct SessionTests {
    private let box: Sandbox

    init() throws { box = try Sandbox() }

    @Test func aSessionIsPrivateAndLogoutLeavesNoTrace() async throws {
        #expect(try await box.attempt("whoami").status == 4)
        try await box.logIn()
        let outcome = try await box.attempt("vote", "hn:101", "--verbose")
        #expect(outcome.status == 0 && outcome.errors.contains("auth=…") && !outcome.errors.contains("secret"))
        #expect(try await box.succeed(["stat", "-c", "%a", "home/cookies.txt"]) == "600\n")
        #expect(
            try await (box.files(containing: "&secret"), box.files(containing: Forum.password)) == (["cookies.txt"], [])
        )
        try await box.agg("logout")
        #expect(try await box.files(containing: "&secret") == [] && box.sites.forum.withLock { $0.sessions.isEmpty })
    }

    @Test func refusedLoginsExplainThemselvesAndACookieGetsPastACaptcha() async throws {
        let wrong = try await box.attempt("login", "--user", "ann", "--password-stdin", input: "no")
        #expect(wrong.status == 4 && wrong.errors.contains("refused"))
        box.setFaults(.captcha)
        let captcha = try await box.attempt("login", "--user", "ann", "--password-stdin", input: Forum.password)
        #expect(captcha.status == 4 && captcha.errors.contains("--cookie-stdin"))
        box.sites.forum.withLock { $0.sessions = ["ann&pasted"] }
        try await box.agg("login", "--cookie-stdin", input: "user=ann&pasted\n")
        #expect(try await box.agg("whoami") == "hn\tann\n")
    }

    @Test func anExpiredSessionIsToldFromALostNetwork() async throws {
        try await box.logIn()
        box.sites.forum.withLock { $0.sessions = [] }
        #expect(try await box.attempt("vote", "hn:101").status == 4)
        box.web.stop()
        #expect(try await box.attempt("vote", "hn:101").status == 1)
    }

    @Test func anotherSitesRedirectCarriesNoSession() async throws {
        try await box.logIn()
        box.web.serve("example.org") { _ in .redirect(to: "https://\(Forum.host)/jobs") }
        _ = try await box.attempt("peek", "https://example.org/feed")
        #expect(box.web.requests.filter { $0.address.path == "/jobs" }.map { $0.headers["cookie"] } == [nil])
    }

    @Test func votesAndFavouritesAreConfirmed() async throws {
        try await box.logIn()
        try await box.agg("vote", "hn:201")
        try await box.agg("favorite", "hn:103")
        #expect(
            try await box.json("comments", "hn:101", as: ThreadOutput.self).comments.filter(\.upvoted).map(\.id) == [
                "hn:201"
            ])
        #expect(try await box.rows("list", "https://news.ycombinator.com/favorites?id=ann").map(\.id) == ["hn:103"])
    }

    @Test(arguments: [(Forum.Fault.dropsVotes, "did not count"), (.tooLateToUnvote, "too late")])
    func aVoteThatDoesNotCountIsAnError(fault: Forum.Fault, reason: String) async throws {
        try await box.logIn()
        box.sites.forum.withLock { ($0.votes, $0.faults) = ([101], [fault]) }
        let outcome = try await box.attempt("unvote", "hn:101")
        #expect(outcome.status == 1 && outcome.errors.contains(reason))
    }

    @Test(arguments: [Forum.Fault.wantsConfirmation, .losesAnswer])
    func aReplyIsPostedExactlyOnce(fault: Forum.Fault) async throws {
        try await box.logIn()
        box.setFaults(fault)
        for _ in 0..<2 { try await box.agg("reply", "hn:201", "--text-stdin", input: "Salt & pepper") }
        #expect(box.sites.forum.withLock { $0.posts.filter { $0.id > 9000 }.map(\.text) } == ["Salt &amp; pepper"])
    }

    @Test func aRefusedReplyIsOfferedInTheEditorNextTime() async throws {
        try await box.logIn()
        box.setFaults(.tooFast)
        #expect(try await box.attempt("reply", "hn:201", "--text-stdin", input: "Patience").errors.contains("too fast"))
        box.setFaults()
        try await Tmux.running("EDITOR=cat agg reply hn:201", in: box) { terminal in
            let screen = try await terminal.wait(for: "Post this reply")
            #expect(screen.contains("│ Patience") && screen.contains("> The part I didn't expect"))
            try await terminal.type("y")
            try await terminal.wait(for: "Posted your reply.")
        }
        #expect(try await box.files(containing: "Patience") == [])
    }

    @Test func newCommentsAndRepliesAreMarkedOnce() async throws {
        try await box.logIn()
        try await box.agg("comments", "hn:101")
        box.sites.forum.withLock { $0.posts.append(Forum.Post(id: 300, parent: 205, by: "cy", text: "Late")) }
        let new = try await box.json("comments", "hn:101", "--new", as: ThreadOutput.self).comments
        #expect(new.map(\.id) == ["hn:205", "hn:300"] && new.map(\.new) == [false, true])
        #expect(try await box.json("open", "agg://item?id=300", "--offline", as: ThreadOutput.self).focus == "hn:300")
        #expect(try await Set(box.rows("inbox").map(\.id)) == ["hn:300", "hn:206", "hn:221"])
        try await box.agg("inbox")
        #expect(try await box.rows("inbox").map(\.read) == [true, true, true])
    }

    @Test func searchResultsHaveRefsAndMarks() async throws {
        let ref = try #require(await box.rows("search", "tide", "--by", "quill", "--since", "day").first?.ref)
        try await box.agg("save", ref)
        #expect(try await box.rows("search", "stepper").map(\.saved) == [true])
        #expect(try await box.rows("search", "checksum", "--type", "comment").map(\.id) == ["hn:204"])
    }
}
