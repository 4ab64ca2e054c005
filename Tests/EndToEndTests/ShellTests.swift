import AggKit
import Platform
import StandIn
import Support
import Testing

@Suite(.serialized) struct ShellTests {
    @Test(arguments: [
        ("bash --norc", "source <(agg completions bash)"),
        ("zsh -f", "autoload compinit; compinit -u; source <(agg completions zsh)"),
        ("fish --no-config", "agg completions fish | source"),
    ])
    func completesCommandsFlagsTagsAndFeeds(shell: String, setUp: String) async throws {
        let box = try await Sandbox.withoutDefaults()
        try await box.agg("add", notes, "--tag", "writing")
        try await Tmux.running("exec \(shell) -i", in: box) { terminal in
            try await terminal.type(setUp + "; echo is (ready)".replacing("(ready)", with: "'ready'"))
            try await terminal.wait(for: "is ready")
            for (typed, completed) in [
                ("agg lis", "agg list"), ("--ta", "list --tag"), ("wri", "--tag writing"), ("hn:jo", "writing hn:jobs"),
            ] {
                try await terminal.tmux("send-keys", "-l", "--", typed + "\t")
                try await terminal.wait(for: completed)
            }
        }
    }

    @Test func everyCommandHasHelpWithExamplesAndIsInTheManual() async throws {
        let box = try Sandbox()
        let names = try await box.agg("help").lines.filter { $0.hasPrefix("  ") && !$0.hasPrefix("   ") }.map {
            $0.split(separator: " ")[0]
        }
        let manual = try await box.agg("man").replacing(#"\-"#, with: "-")
        #expect(names.contains("list") && names.contains("doctor"))
        for name in names {
            #expect(
                try await box.agg(String(name), "--help").split(separator: "Examples").last?.contains("agg") == true)
            #expect(manual.contains(".SS agg \(name)"))
        }
    }
}
