import AggKit
import Platform
import StandIn
import Support
import Testing

@Suite(.serialized) struct HintTests {
    @Test(arguments: [
        ("reload", "`agg refresh`"), ("rm x", "`agg remove`"), ("c22", "`agg show c22`"), ("-r", "`agg help`"),
        ("list blogs", "--tag blogs"), ("read --all", "--where is:unread"), ("read hn:top", "--where feed:hn:top"),
        ("config limit 10", "config set limit"), ("add --exec curl -s x", "after `--`"), ("show 101", "hn:101"),
        ("import urls", "--newsboat"), ("login lobsters", "has no accounts"),
        ("config set key.save f", "from key.link"),
    ])
    func aLikelyGuessIsAnswered(line: String, hint: String) async throws {
        let box = try Sandbox()
        try await box.agg("add", notes, "--tag", "blogs")
        try (box.folder / "urls").write(kitchen)
        let errors = try await box.run([Sandbox.agg] + ShellWords.split(line)).errors
        #expect(errors.contains(hint), "\(errors)")
    }

    @Test func aFirstWordThatNamesTwoFeedsIsNotCalledUnknown() async throws {
        let box = try Sandbox()
        for feed in [notes, kitchen] { try await box.agg("add", feed, "--name", "Blog") }
        #expect(try await box.attempt("Blog").errors.contains("2 subscriptions are called `Blog`"))
    }

    @Test func undoIsOfferedOnlyForAChange() async throws {
        let box = try Sandbox()
        try await box.agg("add", notes)
        #expect(try await box.attempt("read", "--where", "postcard").errors.contains("agg undo"))
        #expect(try await !box.attempt("read", "--where", "postcard").errors.contains("agg undo"))
    }
}
