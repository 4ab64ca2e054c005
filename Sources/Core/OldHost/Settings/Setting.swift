import AggKit
import Support

/// One thing that `agg config` can change.
package struct Setting: Sendable, Hashable {
    package enum Kind: Sendable, Hashable {
        case number(ClosedRange<Int>)
        /// A length of time such as `30m`, or `never`.
        case span
        case choice([String])
        case path
        /// Key names separated by spaces.
        case keys

        package static let flag = Kind.choice(["true", "false"])
    }

    package let name: String
    package let kind: Kind
    package let defaultValue: String
    package let summary: String

    private init(_ name: String, _ kind: Kind, _ defaultValue: String, _ summary: String) {
        (self.name, self.kind, self.defaultValue, self.summary) = (name, kind, defaultValue, summary)
    }

    package static let limit = Setting("limit", .number(1...10_000), "30", "Rows in a list")
    package static let refreshInterval = Setting("refresh-interval", .span, "30m", "How long a feed stays fresh")
    package static let retention = Setting("retention", .span, "90d", "How long items stay after they were last seen")
    package static let timeout = Setting("timeout", .number(1...3600), "30", "Seconds allowed for each request")
    package static let maxSize = Setting("max-size", .number(1...1000), "100", "Megabytes allowed for each response")
    package static let syncFolder = Setting("sync-folder", .path, "", "The folder that carries changes between devices")
    package static let rows = Setting(
        "rows", .choice(["compact", "roomy"]), "compact", "How much room each story gets")
    package static let dimRead = Setting("dim-read", .flag, "true", "Dim stories that you have read")
    package static let rememberFeed = Setting("remember-feed", .flag, "true", "Open the reader where you left it")
    package static let openLinks = Setting(
        "open-links", .choice(["browser", "reader"]), "browser", "Where the reader opens links")
    package static let textWidth = Setting("text-width", .number(20...500), "88", "The widest that text is set")
    package static let theme = Setting(
        "theme", .choice(["auto", "dark", "light", "mono"]), "auto", "Colours; auto suits any background")
    package static let mouse = Setting("mouse", .flag, "true", "Let the reader use the mouse")

    package static let general = [
        limit, refreshInterval, retention, timeout, maxSize, syncFolder, rows, dimRead, rememberFeed, openLinks,
        textWidth, theme, mouse,
    ]

    package static let all = general + ReaderAction.allCases.map(keys(for:))

    package static func keys(for action: ReaderAction) -> Setting {
        Setting("key." + action.rawValue, .keys, action.binding.keys, action.binding.summary)
    }

    /// The setting called `name`, in any letter case and with `_` for `-`.
    package static func named(_ name: String) throws -> Setting {
        let name = String(name.lowercased().map { $0 == "_" ? "-" : $0 })
        if let setting = all.first(where: { $0.name == name }) { return setting }
        let guess = Spelling.nearest(to: name, among: all.map(\.name)).map { "Did you mean `\($0)`? " } ?? ""
        throw AggError(.misuse, "There is no setting `\(name)`.", remedy: guess + "`agg config` lists them.")
    }

    /// `text` in the form that is stored, or a misuse error that says what would do.
    package func validated(_ text: String) throws -> String {
        let lowercased = text.lowercased()
        let expected: String
        switch kind {
        case .number(let range):
            if let number = Int(text), range.contains(number) { return String(number) }
            expected = "a whole number from \(range.lowerBound) to \(range.upperBound)"
        case .span:
            if lowercased == "never" || TimeSpan.seconds(in: text) != nil { return lowercased }
            expected = "a length of time such as 30m, 12h or 90d, or never"
        case .choice(let choices):
            let synonyms = ["yes": "true", "on": "true", "1": "true", "no": "false", "off": "false", "0": "false"]
            if let choice = choices.first(where: { $0 == synonyms[lowercased] ?? lowercased }) { return choice }
            expected = choices.joined(separator: " or ")
        case .path:
            if !text.unicodeScalars.contains(where: \.isControl) { return text }
            expected = "a folder's path"
        case .keys:
            let keys = text.split(separator: " ").map { $0.count == 1 ? String($0) : $0.lowercased() }
            if keys.allSatisfy(ReaderAction.isKeyName) { return keys.joined(separator: " ") }
            expected = "keys such as `x`, `ctrl-d` or `pagedown`, separated by spaces"
        }
        throw AggError(.misuse, "`\(name)` needs \(expected), not `\(text)`.")
    }
}
