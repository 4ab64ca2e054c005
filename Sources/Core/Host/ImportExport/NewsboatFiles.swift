import AggKit
import Platform
import Support

/// Where a Newsboat set-up keeps its files, and the syntax that they share.
struct NewsboatFiles {
    let urls: Path
    let cache: Path
    let configuration: NewsboatConfiguration

    /// The folder that Newsboat would use here, if it holds subscriptions. The XDG one wins when both exist.
    static var usualFolder: Path? {
        let modern = Environment.directory("XDG_CONFIG_HOME", fallback: ".config") / "newsboat"
        let folder = modern.exists ? modern : Environment.home / ".newsboat"
        return (folder / "urls").exists ? folder : nil
    }

    init(folder given: Path?) throws {
        guard let folder = given ?? Self.usualFolder, (folder / "urls").exists else {
            throw AggError(
                .notFound, "No Newsboat `urls` file was found in \(given?.description ?? "its usual places").",
                reason: .noNewsboatFiles)
        }
        urls = folder / "urls"
        configuration = try NewsboatConfiguration(file: folder / "config")
        let isModern = folder.resolved == Self.usualFolder?.resolved && folder.name == "newsboat"
        let data = isModern ? Environment.directory("XDG_DATA_HOME", fallback: ".local/share") / "newsboat" : folder
        cache = configuration.value(of: "cache-file").map(Path.expandingTilde) ?? data / "cache.db"
    }

    static func lines(of file: Path) throws -> [[String]] {
        let text = try String(utf8File: file.read(), name: file.description)
        return text.lines.map { tokens(in: $0) }.filter { !$0.isEmpty }
    }

    /// Splits a line as Newsboat does: only a leading `"` quotes, and only a leading `#` begins a comment.
    static func tokens(in line: String, hasComments: Bool = true) -> [String] {
        var tokens: [String] = []
        var rest = line[...]
        while true {
            rest = rest.drop { $0 == " " || $0 == "\t" }
            guard let first = rest.first, first != "#" || !hasComments else { return tokens }
            guard first == "\"" else {
                tokens.append(String(rest.prefix { $0 != " " && $0 != "\t" }))
                rest = rest.drop { $0 != " " && $0 != "\t" }
                continue
            }
            rest.removeFirst()
            tokens.append(quotedToken(in: &rest))
        }
    }

    /// Takes what stands before the closing quote, and that quote.
    private static func quotedToken(in rest: inout Substring) -> String {
        let escapes: [Character: String] = ["n": "\n", "r": "\r", "t": "\t", "`": "\\`"]
        var token = ""
        while let next = rest.popFirst(), next != "\"" {
            if next == "\\", let escaped = rest.popFirst() {
                token += escapes[escaped] ?? String(escaped)
            } else {
                token.append(next)
            }
        }
        return token
    }

    /// A filter expression as a query, if it is only simple conditions joined by `and`.
    static func query(from expression: String) -> String? {
        let terms = tokens(in: expression, hasComments: false).split(separator: "and").map { term -> String? in
            guard term.count == 3, let value = term.last, !value.contains("\"") else { return nil }
            let isLiteral = value.allSatisfy { $0.isLetter || $0.isNumber || $0 == " " }
            return switch (term.first, term.dropFirst().first) {
            case ("unread", "="), ("unread", "=="): value == "yes" ? "is:unread" : "is:read"
            case ("tags", "#"): "tag:\"\(value)\""
            case ("tags", "!#"): "-tag:\"\(value)\""
            case ("title", "=~") where isLiteral: "title:\"\(value)\""
            case ("author", "="), ("author", "=="): "author:\"\(value)\""
            case ("age", "<"): Int16(value).map { "since:\($0)d" }
            case ("age", "<="): Int16(value).map { "since:\(Int($0) + 1)d" }
            case ("age", "between"): value.removingPrefix("0:").flatMap { Int16($0) }.map { "since:\(Int($0) + 1)d" }
            default: nil
            }
        }
        return terms.isEmpty || terms.contains(nil) ? nil : terms.compactMap { $0 }.joined(separator: " ")
    }
}
