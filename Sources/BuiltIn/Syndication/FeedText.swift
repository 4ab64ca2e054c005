import AggKit
import FoundationEssentials
import Markup
import Parsing
import Support

/// Reads the text fields of feeds, whose formats say little about what is escaped.
package enum FeedText {
    /// An RSS or JSON Feed title, which may be plain, escaped twice or HTML.
    ///
    /// Angle brackets count as markup only if a tag is closed, so "Array<T>" stays whole.
    package static func looseTitle(_ text: String) -> String? {
        let text = Entities.mendingControls(in: text)
        return (isMarkup(text) ? PlainText.line(of: Body(text, format: .html)) : Entities.decode(text).singleLine)
            .nonBlank
    }

    /// An Atom title, whose `type` says whether it is HTML.
    static func atomTitle(_ element: Element) -> String? {
        let body = atomBody(element).map { Body(Entities.mendingControls(in: $0.content), format: $0.format) }
        return body.flatMap { PlainText.line(of: $0).nonBlank }
    }

    static func atomBody(_ element: Element) -> Body? {
        let type = element["type"]?.lowercased() ?? "text"
        if element["mode"] == "base64", let data = Data(base64Encoded: element.text.filter { !$0.isWhitespace }) {
            return Body(String(decoding: data, as: UTF8.self), format: type.contains("html") ? .html : .text)
        }
        let isInlineXHTML = type.contains("xhtml") && element["mode"] != "escaped"
        if isInlineXHTML || element.hasChildren {
            return .html(element.innerHTML())
        }
        let text = element.text
        if type.contains("html") { return .html(text) }
        // For a type that Atom does not define, such as `CDATA`, the text itself decides whether it is HTML.
        let isPlain = type.hasPrefix("text") || !isMarkup(text)
        return isPlain ? .text(text) : .html(text)
    }

    static func isMarkup(_ text: String) -> Bool {
        text.utf8.contains { $0 == "<" } && ["</", "<br", "<img "].contains { text.contains($0) }
    }

    /// Whether some element both starts and ends in the text.
    package static func hasPairedTags(_ text: String) -> Bool { Bracket.all(in: text).havePairedTags }

    static func byline(_ authors: [String]) -> String? { authors.distinct.joined(separator: ", ").nonBlank }

    /// A duration written as seconds, `MM:SS` or `HH:MM:SS`.
    static func seconds(_ text: String) -> Double? {
        let written = text.trimmed.split(separator: ":", omittingEmptySubsequences: false)
        let numbers = written.compactMap { Double($0) }
        return numbers.count == written.count && numbers.count <= 3 ? numbers.reduce(0) { $0 * 60 + $1 } : nil
    }

    /// The HTML in an element, whether it was escaped as it should be or written out as child elements.
    static func markup(in element: Element) -> String { element.hasChildren ? element.innerHTML() : element.text }

    /// The name in `Ann`, `ann@example.org (Ann)` or `Ann <ann@example.org>`.
    static func personName(_ text: String) -> String? {
        let text = text.singleLine
        guard text.utf8.contains(where: { $0 == "@" }) else { return looseTitle(text) }
        for (opening, closing) in [("(", ")"), ("<", ">")] as [(Unicode.Scalar, String)] where text.hasSuffix(closing) {
            guard let (outside, inside) = String(text.dropLast()).cut(at: opening) else { continue }
            return looseTitle(outside.contains("@") ? inside : outside) ?? text
        }
        return looseTitle(text)
    }
}
