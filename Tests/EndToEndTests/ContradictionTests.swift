import StandIn
import Support
import Testing

struct ContradictionTests {
    @Test(arguments: [
        "prefetch --all --limit 1", "view --remove busy score:1", "view --remove", "mute --remove",
        "edit hn:top --tag a --untag A", "edit hn:top --header X-Key:1 --remove-header x-key",
        "peek --exec --title h2 -- true", "peek --exec --header A:b -- true", "plugin list --lang swift",
        "plugin new site --save answers", "handler status --https", "serve password --password-stdin --open",
        "login hn --user ann --cookie-stdin", "login mastodon --server a.example --answer server=b.example",
        "refresh --finish --force", "refresh --finish hn:top", "open https://a.example/page --comments",
    ])
    func optionsThatContradictAreRefusedBeforeAnyRequest(line: String) async throws {
        let box = try Sandbox()
        let outcome = try await box.run([Sandbox.agg] + ShellWords.split(line), input: "a long secret\n")
        #expect(outcome.status == 2, "\(outcome.errors)")
        #expect(box.web.requests.isEmpty)
    }
}
