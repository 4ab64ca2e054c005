import AggKit
import Platform
import Support

/// Newsboat's `config`, with the files that it includes.
struct NewsboatConfiguration {
    /// The lines as tokens, with each included file's lines in place of its `include`.
    private var lines: [[String]] = []
    private var filesRead: Set<String> = []
    private var unreadIncludes: [AggError] = []

    /// A missing file is an empty configuration.
    init(file: Path) throws {
        if file.exists { try read(file) }
    }

    /// What bears on fetching or filtering, and cannot be imported.
    var omissions: [AggError] { unreadIncludes + lines.compactMap(Self.omission) + [proxyNotice].compactMap(\.self) }

    /// The value of a setting. The last line for it counts.
    func value(of name: String) -> String? { lines.last { $0.first == name }?.dropFirst().first }

    private mutating func read(_ file: Path) throws {
        // Files may include each other.
        guard filesRead.insert(file.resolved.description).inserted else { return }
        for line in try NewsboatFiles.lines(of: file) {
            if line.count > 1, line[0] == "include" {
                include(line[1], from: file)
            } else {
                lines.append(line)
            }
        }
    }

    private mutating func include(_ name: String, from file: Path) {
        let included = name.hasPrefix("/") || name.hasPrefix("~") ? Path.expandingTilde(in: name) : file.parent / name
        do {
            guard included.isRegularFile else { throw AggError(.notFound, "There is no file \(included).") }
            try read(included)
        } catch {
            let problem = "The settings of `include \(name.singleLine)`. \(AggError(error).problem)"
            unreadIncludes.append(AggError(.unreadable, problem))
        }
    }

    private var proxyNotice: AggError? {
        guard ["yes", "true"].contains(value(of: "use-proxy")), let proxy = value(of: "proxy") else { return nil }
        let kind = value(of: "proxy-type") ?? "http"
        let address = proxy.contains("://") ? proxy : "\(kind)://\(proxy)"
        return AggError(
            .unreadable, "Newsboat's proxy. Without it, feeds are fetched directly.",
            remedy: "Before the first refresh, set http_proxy and https_proxy to \(address.redacted).")
    }

    /// The notice for a line of `config` that cannot be imported, or `nil` for any other line.
    private static func omission(in line: [String]) -> AggError? {
        guard line.count > 1 else { return nil }
        if line[0] == "ignore-article" {
            let rule = line.joined(separator: " ").maskingSecrets
            return AggError(.unreadable, "The rule `\(rule)` is not translated.", reason: .untranslatedMute)
        }
        guard line[0] == "urls-source", line[1] != "local" else { return nil }
        return AggError(
            .unreadable, "Subscriptions kept by \(line[1]) are not in `urls`.",
            remedy: "Export OPML there and import that.")
    }
}
