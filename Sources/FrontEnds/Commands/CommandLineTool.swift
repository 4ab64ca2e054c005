import Actions
import AggKit
import Desktop
import Glibc
import Host
import Model
import Platform
import Preferences
import Rendering
import Subprocess
import Support

/// `agg` itself: from the words of a command line to an exit status.
package struct CommandLineTool {
    private var configuration: Configuration
    private let reader: TerminalLauncher

    /// A variable set in a window opened just for us. We then wait after an error, so that it can be read.
    static let holdsWindow = "AGG_HOLD_WINDOW"

    package init(configuration: Configuration, reader: @escaping TerminalLauncher) {
        self.configuration = configuration
        self.configuration.settings = { SettingDefinition.all }
        self.configuration.ruleWorker = RuleWorker.program(agg: RuleWorker.thisProgram, for: .user)
        self.reader = reader
    }

    package func main() async -> Never {
        Interruption.install()
        var status = ExitStatus.done
        do {
            try await run(Array(Environment.arguments.dropFirst()))
        } catch let thrown as ExitStatus {
            status = thrown
        } catch is Console.Closed {
        } catch {
            let error = AggError(error)
            Console().report(error)
            status = ExitStatus(error)
            if Environment[Self.holdsWindow] != nil { _ = try? Terminal.ask("Press Enter to close this window.") }
        }
        Child.killAll()
        // Skips the exit handlers, since libcurl's would free state that other threads may still be using.
        _exit(status.rawValue)
    }

    private func run(_ words: [String]) async throws {
        if words == ["--version"] || words == ["-V"] {
            return try Console().print("agg \(aggVersion)\n")
        }
        var rest = words
        let named = Self.takeCommand(from: &rest)
        let arguments: Arguments
        do {
            arguments = try Arguments(rest, for: named ?? .list)
        } catch var error as AggError where named == nil {
            error.remedy = "`agg` alone is `agg list`. `agg help` lists the other commands."
            throw error
        }
        guard !arguments.has(.help) else {
            return try Console().print(named.map(Help.lines(for:)) ?? Help.overview())
        }
        do {
            try await run(named ?? .list, with: arguments)
        } catch let error as AggError where named == nil {
            throw Self.mistypedCommand(arguments.operands.first, causing: error) ?? error
        }
    }

    /// Removes the command's name, which may follow the options that any command takes.
    private static func takeCommand(from words: inout [String]) -> Command? {
        let leadingOptions = (Option.global + [.json]).map { "--" + $0.name } + ["-h"]
        guard let position = words.firstIndex(where: { !leadingOptions.contains($0) }),
            let command = Command.named(words[position])
        else { return nil }
        words.remove(at: position)
        return command
    }

    /// A better error for `agg WORD` where the word is neither a command nor a feed, such as `agg refrsh`.
    private static func mistypedCommand(_ word: String?, causing error: AggError) -> AggError? {
        guard let word, error.reason == .unknownName(word) else { return nil }
        let remedy =
            Command.guess(for: word).map { "Did you mean `agg \($0)`?" }
            ?? "\(error.advised().remedy ?? "") `agg help` lists the commands."
        return AggError(.misuse, "There is no command or feed called `\(word)`.", remedy: remedy)
    }

    private func run(_ command: Command, with arguments: Arguments) async throws {
        var configuration = configuration
        configuration.isOffline = arguments.has(.offline)
        let isRuleWorker = command.name == Command.rule.name && arguments.has(RuleOptions.finish)
        if isRuleWorker, RuleWorker.wasStartedByServer { configuration.caller = .remote }
        if arguments.has(.verbose) { configuration.log = { [console = Console()] in console.hint($0) } }
        let host = try Aggregator(configuration)
        let console = Console(theme: host.settings[.theme], showsProgress: !arguments.has(.verbose))
        host.lockNotices.send(to: console.hint)
        // `agg doctor` lists these problems among its own findings.
        if command.name != Command.doctor.name {
            for problem in host.settings.current.problems { console.warn(problem) }
        }
        let call = Invocation(command: command, arguments: arguments, host: host, console: console, reader: reader)
        var failure: (any Error)?
        do {
            try await command.run(call)
        } catch {
            failure = error
        }
        console.clearProgress()
        do {
            try await host.eraser.resume()
        } catch {
            console.warn(AggError(error))
        }
        do {
            try await host.finish()
        } catch {
            console.warn(AggError(error), after: "Cookies were not saved.")
        }
        if let failure { throw failure }
    }
}

extension ExitStatus {
    init(_ error: AggError) {
        switch error.kind {
        case .misuse: self = .misuse
        case .loginRequired: self = .loginRequired
        default: self = .failed
        }
    }
}

extension Command {
    private static let reading = [
        list, tui, serve, show, comments, open, find, history, search, discuss, watch, unwatch, profile, prefetch,
    ]

    static let groups: [(title: String, commands: [Command])] = [
        ("Reading", reading),
        ("Episodes and rules", [play, download, rule]),
        ("Marking", pairs(for: ItemAction.marks) + [mute, unmute, view, undo]),
        ("Feeds", [add, remove, edit, feeds, refresh, peek, plugin]),
        ("Taking part", [login, logout, whoami] + pairs(for: ItemAction.onSite) + [reply, submit, inbox]),
        ("Your data", [importing, export, sync, connect, disconnect, config, cache, doctor]),
        ("Setting up", [handler, completions, manual, whatsNew, help]),
    ]

    static var all: [Command] { groups.flatMap(\.commands) }

    /// The command with that name. Those for reading are tried first, since making the rest would slow every listing.
    static func named(_ name: String) -> Command? {
        reading.first { $0.name == name } ?? all.first { $0.name == name }
    }
}
