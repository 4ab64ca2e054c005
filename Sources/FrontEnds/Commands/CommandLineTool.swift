import AggKit
import Desktop
import Glibc
import OldHost
import Platform
import Subprocess

/// `agg` itself: from the words of a command line to an exit status.
package struct CommandLineTool {
    private let configuration: Aggregator.Configuration
    private let reader: ReaderLauncher

    /// Set for a terminal window that was opened only for us, and would close on an error before it could be read.
    static let holdsWindow = "AGG_HOLD_WINDOW"

    package init(configuration: Aggregator.Configuration, reader: @escaping ReaderLauncher) {
        self.configuration = configuration
        self.reader = reader
    }

    package func main() async -> Never {
        Interruption.install()
        var status = ExitStatus.done
        do {
            status = try await run(Array(Environment.arguments.dropFirst()))
        } catch is Console.Closed {
        } catch {
            let error = AggError(error)
            Console().report(error)
            status = ExitStatus(error)
            if Environment[Self.holdsWindow] != nil { _ = try? Terminal.ask("Press Enter to close this window.") }
        }
        Child.killAll()
        // Threads may still be inside libcurl, whose exit handlers would pull its state from under them.
        _exit(status.rawValue)
    }

    private func run(_ words: [String]) async throws -> ExitStatus {
        if words == ["--version"] || words == ["-V"] {
            try Console().print("agg \(aggVersion)\n")
            return .done
        }
        let position = words.firstIndex { word in
            !(Option.global + [.json]).contains { word == "--" + $0.name } && word != "-h"
        }
        let named = position.flatMap { position in Command.all.first { $0.name == words[position] } }
        let command = named ?? .list
        let arguments: Arguments
        do {
            arguments = try Arguments(
                words.indices.filter { named == nil || $0 != position }.map { words[$0] }, for: command)
        } catch var error as AggError where named == nil {
            error.remedy = "`agg` alone is `agg list`. `agg help` lists the other commands."
            throw error
        }
        guard !arguments.has(.help) else {
            try Console().print(named.map(Help.lines(for:)) ?? Help.overview())
            return .done
        }
        do {
            return try await run(command, with: arguments)
        } catch var error as AggError where named == nil && error.kind == .misuse {
            // A first word that is no command is taken for a feed, but may well be a mistyped command.
            guard let word = arguments.operands.first, error.problem.contains("`\(word)`") else { throw error }
            error.problem = "There is no command or feed called `\(word)`."
            let guess = Command.guess(for: word)
            error.remedy =
                guess.map { "Did you mean `agg \($0)`?" } ?? "\(error.remedy ?? "") `agg help` lists the commands."
            throw error
        }
    }

    private func run(_ command: Command, with arguments: Arguments) async throws -> ExitStatus {
        var configuration = configuration
        configuration.isOffline = arguments.has(.offline)
        if arguments.has(.verbose) { configuration.log = { [console = Console()] in console.hint($0) } }
        let host = try Aggregator(configuration)
        let console = Console(theme: host.settings[.theme], showsProgress: !arguments.has(.verbose))
        if command.name != Command.doctor.name { for problem in host.settings.problems { console.warn("\(problem)") } }
        let outcome: Result<ExitStatus, any Error>
        do {
            outcome = .success(
                try await command.run(
                    Invocation(command: command, arguments: arguments, host: host, console: console, reader: reader)))
        } catch {
            outcome = .failure(error)
        }
        console.clearProgress()
        do { try await host.finish() } catch { console.warn("Cookies were not saved. \(AggError(error))") }
        return try outcome.get()
    }
}

extension ExitStatus {
    init(_ error: AggError) {
        self = error.kind == .misuse ? .misuse : error.kind == .loginRequired ? .loginRequired : .failed
    }
}

extension Command {
    static let groups: [(title: String, commands: [Command])] = [
        ("Reading", [list, tui, show, comments, open, find, search, discuss, prefetch]),
        ("Marking", [read, unread, save, unsave, mute, unmute, view, undo]),
        ("Feeds", [add, remove, edit, feeds, refresh, peek, plugin]),
        ("Taking part", [login, logout, whoami, vote, unvote, favorite, unfavorite, reply, inbox]),
        ("Your data", [importing, export, sync, config, cache, doctor]),
        ("Setting up", [handler, completions, manual, whatsNew, help]),
    ]

    static var all: [Command] { groups.flatMap(\.commands) }
}
