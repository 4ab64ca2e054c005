import AggKit
import Platform
import StandIn
import Testing

@testable import Commands

/// The help, the man page and the completions, as the real binary prints them.
struct HelpTests {
    private let box: Sandbox

    init() throws { box = try Sandbox() }

    /// The text with one space between words, so that it does not matter where lines break.
    private func unwrapped(_ text: String) -> String {
        text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    }

    @Test func theOverviewListsEveryCommand() async throws {
        let overview = unwrapped(try await box.agg("help"))
        for command in Command.all { #expect(overview.contains("\(command.name) \(command.summary)")) }
    }

    @Test(arguments: Command.all.map(\.name))
    func aCommandsHelpHasItsUsageOptionsAndExamples(name: String) async throws {
        let command = try #require(Command.all.first { $0.name == name })
        let help = unwrapped(try await box.agg(name, "--help"))
        #expect(help.contains("Usage: " + command.usage))
        for option in command.options + Option.global { #expect(help.contains("\(option.usage) \(option.help)")) }
        for example in command.examples { #expect(help.contains(unwrapped(example))) }
    }

    @Test func helpForACommandIsTheSameHoweverItIsAskedFor() async throws {
        let help = try await box.agg("help", "add")
        #expect(try await box.agg("add", "--help") == help)
        #expect(try await box.agg("-h", "add") == help)
    }

    @Test(arguments: [
        (["help", "refrsh"], "Did you mean `refresh`?"), (["refrsh", "--offline"], "Did you mean `agg refresh`?"),
        (["plugin", "instal"], "Did you mean `install`?"),
    ])
    func aMistypedWordGetsASuggestion(words: [String], suggestion: String) async throws {
        let outcome = try await box.run([Sandbox.agg] + words)
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains(suggestion))
    }

    @Test func theManPageHasEveryCommandWithItsOptions() async throws {
        let sections = try await box.agg("man").replacing(#"\-"#, with: "-").split(separator: "\n.SS ").dropFirst()
        #expect(sections.count == Command.all.count)
        for (section, command) in zip(sections, Command.all) {
            #expect(section.hasPrefix("agg " + command.name))
            for option in command.options { #expect(section.contains(#"\fB"# + option.usage + #"\fR"#)) }
        }
    }

    /// Roff takes a line that begins with a full stop or an apostrophe for a request, and drops one that is unknown.
    @Test func noTextOfTheManPageIsTakenForARequest() async throws {
        let lines = try await box.agg("man").split(separator: "\n")
        let requests = lines.filter { $0.hasPrefix(".") || $0.hasPrefix("'") }.map { String($0.prefix { $0 != " " }) }
        #expect(Set(requests) == [".TH", ".SH", ".SS", ".B", ".TP", ".PP", ".RS", ".RE", ".nf", ".fi"])
    }

    private func bashCompletions(of line: String) async throws -> [String] {
        let script = """
            source <(agg completions bash)
            COMP_LINE=$1 COMP_POINT=${#1}
            _agg; printf '%s\\n' "${COMPREPLY[@]}"
            """
        return try await box.succeed(["bash", "-c", script, "bash", line]).split(separator: "\n").map(String.init)
    }

    @Test func bashCompletesEveryCommand() async throws {
        #expect(try await bashCompletions(of: "agg ") == Command.all.map(\.name))
    }

    @Test(arguments: [
        ("agg undo --l", ["--list"]), ("agg --unr", ["--unread"]), ("agg list --sort ", ["mix", "new", "old", "top"]),
        ("agg search --sort ", ["popular", "recent"]), ("agg list hn:as", ["ask"]), ("agg list --limit ", []),
    ])
    func bashCompletesByWhatCameBefore(line: String, offers: [String]) async throws {
        #expect(try await bashCompletions(of: line) == offers)
    }

    @Test func zshIsOfferedEveryOption() async throws {
        let branches = try await box.agg("completions", "zsh").split(separator: "esac ;;")
        for command in Command.all {
            let branch = try #require(branches.first { $0.contains("\n    \(command.name))\n") })
            for option in command.options { #expect(branch.contains(" --\(option.name) ")) }
        }
    }

    @Test func fishIsOfferedEveryOption() async throws {
        let script = try await box.agg("completions", "fish")
        for command in Command.all {
            for option in command.options { #expect(script.contains("from \(command.name)' -l \(option.name) ")) }
        }
    }
}
