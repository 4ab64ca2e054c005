import AggKit
import Support

/// One thing that the user can set, as text: its name, and what it accepts.
package struct SettingDefinition: Sendable, Hashable {
    package enum Kind: Sendable, Hashable {
        case number(ClosedRange<Int>)
        /// A length of time such as `30m`, or `never`.
        case span
        case choice([String])
        case path
        /// An http or https address that this machine is to open.
        case address
        /// Key names separated by spaces.
        case keys(named: Set<String>)
        /// A program and its arguments, quoted as for a shell.
        case program
        /// A program whose arguments may be an item's fields. See ``UserCommand``.
        case userCommand

        package static let flag = Kind.choice(["true", "false"])
    }

    private static let synonyms = [
        "yes": "true", "on": "true", "1": "true", "no": "false", "off": "false", "0": "false",
    ]

    package let name: String
    package let kind: Kind
    package let defaultText: String
    package let summary: String

    /// Whether it names something to run, write to or open, which only the person at this machine may choose.
    package var isLocal: Bool { [.path, .address, .program, .userCommand].contains(kind) }

    /// `text` in the form that is stored, or a misuse error that says what would do.
    package func validated(_ text: String) throws -> String {
        guard let accepted = accepted(text) else {
            throw AggError(.misuse, "`\(name)` needs \(expectation), not `\(text)`.")
        }
        if kind == .userCommand { _ = try UserCommand(ShellWords.split(accepted)) }
        return accepted
    }

    private func accepted(_ text: String) -> String? {
        let lowercased = text.lowercased()
        switch kind {
        case .number(let range):
            guard let number = Int(text), range.contains(number) else { return nil }
            return String(number)
        case .span:
            let isSpan = lowercased == "never" || TimeSpan.seconds(in: text) != nil
            return isSpan ? lowercased : nil
        case .choice(let choices):
            let meant = Self.synonyms[lowercased] ?? lowercased
            return choices.contains(meant) ? meant : nil
        case .path:
            return text.unicodeScalars.contains(where: \.isControl) ? nil : text
        case .address:
            return WebAddress(text)?.description
        case .keys(let named):
            let keys = text.split(separator: " ").map { $0.count == 1 ? String($0) : $0.lowercased() }
            let areKeys = keys.allSatisfy { named.contains($0) || ($0.removingPrefix("ctrl-") ?? $0).count == 1 }
            return areKeys ? keys.joined(separator: " ") : nil
        case .program, .userCommand:
            let namesProgram = ShellWords.split(text).first?.nonBlank != nil
            return namesProgram && !text.unicodeScalars.contains(where: \.isControl) ? text : nil
        }
    }

    private var expectation: String {
        switch kind {
        case .number(let range): "a whole number from \(range.lowerBound) to \(range.upperBound)"
        case .span: "a length of time such as 30min, 12h, 90d or 6mo, or never"
        case .choice(let choices): choices.joined(separator: " or ")
        case .path: "a folder's path"
        case .address: "an address such as http://127.0.0.1:8377"
        case .keys: "keys such as `x`, `ctrl-d` or `pagedown`, separated by spaces"
        case .program, .userCommand: "a program and its arguments, on one line"
        }
    }
}

extension [SettingDefinition] {
    /// The setting called `name`, in any letter case and with `_` for `-`.
    package func named(_ name: String) throws -> SettingDefinition {
        if let command = try SettingDefinition.userCommand(named: name) { return command }
        let name = String(name.lowercased().map { $0 == "_" ? "-" : $0 })
        if let definition = first(where: { $0.name == name }) { return definition }
        let suggestion = Spelling.suggestion(for: name, among: map(\.name))
        throw AggError(.misuse, "There is no setting `\(name)`.", remedy: suggestion, reason: .unknownSetting)
    }
}
