import AggKit
import StandIn
import Synchronization
import Testing

/// Replies and the sites' standing lists, as the real program shows them.
@Suite(.serialized) struct BeingToldTests {
    private struct Reply: Decodable {
        let id: String
        let story, inReplyTo: String?

        private enum CodingKeys: String, CodingKey {
            case id, story
            case inReplyTo = "in_reply_to"
        }
    }

    private let box: Sandbox

    init() async throws { box = try await Sandbox.withoutDefaults() }

    private func receive(_ id: Int, by author: String) {
        sites { $0.posts.append(Forum.Post(id: id, parent: 205, by: author, text: "Reply \(id)")) }
    }

    private func sites(_ change: (inout Forum) -> Void) { box.sites.forum.withLock { change(&$0) } }

    /// Runs a refresh as if the last check for replies were long ago.
    private func refresh() async throws -> Sandbox.Outcome {
        try await box.sql(
            "UPDATE notes SET value = json_remove(value, '$.startedAt', '$.started_at') WHERE key = 'inbox.hn'")
        return try await box.attempt("refresh")
    }

    @Test func aReplyIsNotifiedOnceUnlessItsAuthorIsMuted() async throws {
        try box.script("notify-send", #"echo "$4" >>"$HOME/notified""#)
        try await box.agg("rule", "replies", "is:reply", "--notify")
        try await box.agg("mute", "author:grump")
        try await box.logIn()
        try await box.agg("inbox", "--json")
        let pages = box.web.requests(to: Forum.host).count
        receive(3001, by: "bo")
        receive(3002, by: "grump")
        receive(3003, by: Forum.user)
        try await eventually("the notification") {
            _ = try await refresh()
            return try !box.log("notified").isEmpty
        }
        _ = try await refresh()
        #expect(try box.log("notified") == ["bo on “Sample: a database that fits on a postcard”: Reply 3001"])
        #expect(box.web.requests(to: Forum.host).count == pages)
    }

    @Test func aRowSaysWhereAReplyIsAndWhatItAnswers() async throws {
        try await box.logIn()
        let reply = try await box.json("inbox", as: [Reply].self).first { $0.id == "hn:206" }
        #expect(reply?.story == "Sample: a database that fits on a postcard")
        #expect(reply?.inReplyTo?.hasPrefix("I ran something similar") == true)
        #expect(try await box.agg("inbox").contains("on a postcard\tI ran something similar"))
    }

    @Test func theTerminalReaderCountsRepliesAndOpensOneInItsThread() async throws {
        try await box.logIn()
        try await Tmux.running("agg tui", in: box) { terminal in
            try await terminal.wait(for: "@ 2 new")
            try await terminal.type(":inbox")
            try await terminal.wait(for: "you said: I ran something")
            try await terminal.press("Enter")
            try await terminal.wait(for: "@ 1 new")
        }
    }

    @Test func theTerminalReaderOpensAListByNameAndSubscribesToIt() async throws {
        try await Tmux.running("agg tui", in: box) { terminal in
            try await terminal.wait(for: "Jobs")
            try await terminal.type(":show")
            try await terminal.wait(for: "tide clock")
            #expect(try await box.feeds().isEmpty)
            try await terminal.press("+", "Enter")
            try await terminal.wait(for: "Subscribed")
            try await terminal.type(":news.ycombinator.com/context?id=204")
            try await terminal.wait(for: "Each record ends")
        }
        #expect(try await box.feeds().map(\.id) == ["hn:show"])
    }
}
