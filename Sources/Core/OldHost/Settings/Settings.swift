import AggKit
import Markup
import Platform
import Support

/// The user's settings: a file of `name = value` lines, which they may also edit by hand.
package struct Settings: Sendable, Hashable {
    /// The values that differ from the defaults, by name.
    package private(set) var chosen: [String: String] = [:]
    /// What was wrong with the lines that had to be passed over.
    package private(set) var problems: [AggError] = []

    package init() {}

    package init(file: Path) throws {
        for (index, line) in try Self.lines(of: file).enumerated() {
            do {
                guard let (setting, value) = try Self.parse(line) else { continue }
                chosen[setting.name] = try setting.validated(value)
            } catch var problem as AggError {
                problem.problem = "\(file), line \(index + 1): \(problem.problem)"
                problem.remedy = problem.remedy ?? "The line is ignored until it is mended."
                problems.append(problem)
            }
        }
    }

    package subscript(setting: Setting) -> String { chosen[setting.name] ?? setting.defaultValue }

    package func number(_ setting: Setting) -> Int { Int(self[setting]) ?? 0 }
    package func isOn(_ setting: Setting) -> Bool { self[setting] == "true" }

    /// The length of a span, or `nil` for `never`.
    package func seconds(_ setting: Setting) -> Double? { TimeSpan.seconds(in: self[setting]) }

    /// The keys that a setting binds; none if it is of another kind.
    package func keys(_ setting: Setting) -> [String] {
        setting.kind == .keys ? self[setting].split(separator: " ").map(String.init) : []
    }

    /// The keys of `setting` that another action is bound to as well.
    package func clashes(of setting: Setting) -> [(key: String, other: Setting)] {
        Setting.all.filter { $0 != setting }.flatMap { other in
            keys(other).filter(keys(setting).contains).map { ($0, other) }
        }
    }

    /// Changes one line of the file, or removes it for `nil`, and leaves the user's comments alone.
    package static func write(_ setting: Setting, value: String?, to file: Path) throws {
        let replacement = try value.map { ["\(setting.name) = \(try quoted(setting.validated($0)))"] } ?? []
        try (file.parent / ".config.lock").withLock { _ in
            var lines = try lines(of: file)
            while lines.last == "" { lines.removeLast() }
            // A line that cannot be parsed is about some other setting, and is the user's to mend.
            let old = lines.indices.filter { (try? parse(lines[$0]))?.setting == setting }
            for index in old.reversed() { lines.remove(at: index) }
            lines.insert(contentsOf: replacement, at: old.first ?? lines.count)
            try file.write(lines.map { $0 + "\n" }.joined())
        }
    }

    private static func lines(of file: Path) throws -> [String] {
        file.exists ? TextDecoding.text(from: try file.read(limit: 1_000_000)).lines : []
    }

    private static func parse(_ line: String) throws -> (setting: Setting, value: String)? {
        let line = String(line.drop(while: \.isWhitespace))
        guard !line.isEmpty, !line.hasPrefix("#"), !line.hasPrefix(";") else { return nil }
        guard let (name, rest) = line.cut(at: "=") else {
            throw AggError(.misuse, "`\(line.singleLine.shortened(to: 40))` is not of the form `name = value`.")
        }
        let value = rest.trimmed
        let isQuoted = value.count >= 2 && value.first == value.last && (value.first == "\"" || value.first == "'")
        let bare = value.firstRange(of: " #").map { String(value[..<$0.lowerBound]).trimmed } ?? value
        return (try Setting.named(name.singleLine), isQuoted ? String(value.dropFirst().dropLast()) : bare)
    }

    private static func quoted(_ value: String) -> String {
        value.contains { "#\"'".contains($0) } || value != value.trimmed ? "\"\(value)\"" : value
    }
}
