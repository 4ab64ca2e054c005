import AggKit
import Parsing

/// Protects plain text that stands where a feed may have HTML, so that the `<` of `0<p<1` opens no tag.
enum TaglessText {
    /// The elements that show a text to be HTML even without an end tag.
    private static let elements: WordSet = """
        a abbr article audio b big blockquote body br center cite code dd del div dl dt em embed figcaption figure \
        font h1 h2 h3 h4 h5 h6 hr html i iframe img input li link meta object ol p picture pre q s script section \
        small source span strike strong style sub sup svg table td th tr tt u ul video wbr
        """

    /// The body with each `<` escaped, if it is meant as HTML but has no tag. It stays HTML, as it may have entities.
    static func escapingBrackets(in body: Body) -> Body {
        guard body.format == .html else { return body }
        var hasFalseTag = false
        var rest = body.content.utf8[...]
        while let bracket = rest.firstIndex(of: UInt8(ascii: "<")) {
            rest = rest[bracket...].dropFirst()
            if beginsWithTag(rest) { return body }
            // Before a space or a digit, HTML too takes a bracket for text.
            if let next = rest.first, next.isLetter || "/!?".utf8.contains(next) { hasFalseTag = true }
        }
        guard hasFalseTag else { return body }
        var escaped = body
        escaped.content = body.content.replacing("<", with: "&lt;")
        return escaped
    }

    /// Whether what follows a `<` is a comment, a declaration or a tag.
    private static func beginsWithTag(_ text: Substring.UTF8View) -> Bool {
        if ["!--", "![", "!DOCTYPE", "!doctype", "?xml"].contains(where: { text.starts(with: $0.utf8) }) {
            return true
        }
        let isEndTag = text.first == UInt8(ascii: "/")
        let name = text.dropFirst(isEndTag ? 1 : 0).prefix(while: \.isOfName)
        guard name.first?.isLetter == true else { return false }
        let rest = text[name.endIndex...].drop(while: \.isSpace)
        let isClosed = rest.first == UInt8(ascii: ">")
        if isEndTag { return isClosed }
        if rest.starts(with: "/>".utf8) { return true }

        let isKnown = elements.contains(String(decoding: name, as: UTF8.self).lowercased())
        if isClosed { return isKnown }
        // Words alone, as in `a<b and c>d`, are no attributes. One of them must have a value.
        let words = rest.prefix { $0.isOfName || $0.isSpace }
        let value = rest[words.endIndex...]
        guard !words.isEmpty, value.first == UInt8(ascii: "=") else { return false }
        let isQuoted = value.dropFirst().drop(while: \.isSpace).first.map { $0 == "\"" || $0 == "'" } == true
        // A single letter is more often a variable, as in `a<b if c=1`, so its tag must end at once.
        let afterValue = value.drop { !$0.isSpace && $0 != ">" && $0 != "<" }
        let hasUsualAttribute = words.starts(with: "href".utf8) || afterValue.first == UInt8(ascii: ">")
        return isQuoted || (isKnown && (name.count > 1 || hasUsualAttribute))
    }
}

extension UInt8 {
    fileprivate var isOfName: Bool { isAlphanumeric || self == "-" || self == ":" }
}
