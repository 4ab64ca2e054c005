import AggKit
import OldHost
import OldLibrary
import Rendering
import Support

/// Opens the full-screen reader, at a feed or link if one is given.
package typealias ReaderLauncher = @Sendable (Aggregator, _ start: String?) async throws -> Void

/// All that a running command has to work with.
struct Invocation: Sendable {
    let command: Command
    let arguments: Arguments
    let host: Aggregator
    let console: Console
    let reader: ReaderLauncher

    var operands: [String] { arguments.operands }
    var wantsJSON: Bool { arguments.has(.json) }
    var library: Library { get throws { try host.library } }
    var formatter: StoryFormatter { StoryFormatter(dimsRead: host.settings.isOn(.dimRead)) }

    /// The width to set text at.
    var textWidth: Int { min(console.width, host.settings.number(.textWidth)) }

    /// The first operand as one of a command's verbs, with the operands that follow it.
    func verb<Verb: CaseIterable & RawRepresentable<String>>(default fallback: Verb) throws -> (Verb, [String]) {
        guard let word = operands.first else { return (fallback, []) }
        guard let verb = Verb(rawValue: word) else {
            let guess = Spelling.nearest(to: word, among: Verb.allCases.map(\.rawValue)).map {
                " Did you mean `\($0)`?"
            }
            throw command.misuse("`agg \(command.name)` has no `\(word)`.\(guess ?? "")")
        }
        return (verb, Array(operands.dropFirst()))
    }

    /// Throws unless a verb was given just the operands that `names` describe.
    func require(_ given: [String], _ names: String...) throws {
        guard given.count != names.count else { return }
        let verb = "`agg \(command.name) \(operands.first ?? "")`"
        throw command.misuse(
            names.isEmpty ? "\(verb) takes nothing more." : "\(verb) needs \(names.joined(separator: " ")).")
    }

    /// Records that something has been shown. In a read-only home the showing still counts as done.
    func recordShown(_ work: () async throws -> Void) async throws {
        guard !wantsJSON else { return }
        do { try await work() } catch let error as AggError { console.warn("It was not marked read. \(error)") }
    }
}

extension Completion {
    static func verbs<Verb: CaseIterable & RawRepresentable<String>>(_ type: Verb.Type) -> Completion {
        .words(type.allCases.map(\.rawValue))
    }
}
