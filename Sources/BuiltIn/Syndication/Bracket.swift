import AggKit
import Parsing

/// A `<` in text that may or may not be HTML.
struct Bracket {
    private static let elements: WordSet = """
        a abbr article audio b big blockquote body br center cite code dd del div dl dt em embed figcaption figure \
        font h1 h2 h3 h4 h5 h6 hr html i iframe img input li link meta object ol p picture pre q s script section \
        small source span strike strong style sub sup svg table td th tr tt u ul video wbr
        """
    /// The elements that mean something with neither attributes nor an end tag.
    private static let standaloneElements: WordSet = "body br dd div dt hr html li p td th tr wbr"
    private static let declarations = ["!--", "![", "!DOCTYPE", "!doctype", "?xml"]

    /// What follows it, up to the next `<`.
    let text: Substring.UTF8View
    /// Whether it begins the whole text or comes straight after a `>`.
    private let followsTag: Bool
    private let isLast: Bool

    static func all(in text: String) -> [Bracket] {
        let parts = text.utf8.split(separator: UInt8(ascii: "<"), omittingEmptySubsequences: false)
        return parts.indices.dropFirst().map { index in
            let followsTag = parts[index - 1].last.map { $0 == ">" } ?? (index == 1)
            return Bracket(text: parts[index], followsTag: followsTag, isLast: index == parts.count - 1)
        }
    }

    /// Before a space or a digit, HTML too takes a bracket for text.
    var opensTagInHTML: Bool { text.first.map { $0.isLetter || "/!?".utf8.contains($0) } == true }

    /// Whether another `<` comes before any `>`.
    var runsIntoNext: Bool { !isLast && !isClosed }

    /// Whether it opens a comment, a declaration or a tag that plain text would hardly have.
    var isEvidentMarkup: Bool {
        if Self.declarations.contains(where: { text.starts(with: $0.utf8) }) { return true }
        guard writtenName.first?.isLetter == true else { return false }
        if isEndTag { return afterName.first == UInt8(ascii: ">") }
        if afterName.starts(with: "/>".utf8) { return true }
        guard afterName.first == UInt8(ascii: ">") else {
            return hasAttribute || (isClosed && ["br", "hr"].contains(name))
        }
        // A summary that was cut short leaves tags open, as in `<p><b>Sale`.
        let wrapsText = followsTag && afterName.dropFirst().first?.isSpace != true
        return Self.standaloneElements.contains(name) || (wrapsText && Self.elements.contains(name))
    }

    fileprivate var isClosed: Bool { text.contains(UInt8(ascii: ">")) }
    fileprivate var isEndTag: Bool { text.first == UInt8(ascii: "/") }
    fileprivate var name: String { String(decoding: writtenName, as: UTF8.self).lowercased() }

    private var writtenName: Substring.UTF8View { text.dropFirst(isEndTag ? 1 : 0).prefix(while: \.isOfName) }
    private var afterName: Substring.UTF8View { text[writtenName.endIndex...].drop(while: \.isSpace) }

    /// Words alone, as in `a<b and c>d`, are no attributes. One of them must have a value.
    private var hasAttribute: Bool {
        let words = afterName.prefix { $0.isOfName || $0.isSpace }
        let value = text[words.endIndex...]
        guard !words.isEmpty, value.first == UInt8(ascii: "=") else { return false }
        let isKnown = Self.elements.contains(name)
        let isQuoted = value.dropFirst().drop(while: \.isSpace).first.map { $0 == "\"" || $0 == "'" } == true
        // A quoted value may hold the next `<`.
        if isQuoted { return isKnown || isClosed || !isLast }
        // A single letter is more often a variable, as in `a<b if c=1`, so its tag must end at once.
        let endsAtOnce = value.drop { !$0.isSpace && $0 != ">" }.first == UInt8(ascii: ">")
        return isKnown && (words.starts(with: "href".utf8) || endsAtOnce || (name.count > 1 && isClosed))
    }
}

extension [Bracket] {
    /// Whether some element both starts and ends.
    var havePairedTags: Bool {
        var started: Set<String> = []
        for bracket in self where bracket.opensTagInHTML && !bracket.name.isEmpty {
            if !bracket.isEndTag {
                started.insert(bracket.name)
            } else if bracket.isClosed, started.contains(bracket.name) {
                return true
            }
        }
        return false
    }
}

extension UInt8 {
    fileprivate var isOfName: Bool { isAlphanumeric || self == "-" || self == ":" }
}
