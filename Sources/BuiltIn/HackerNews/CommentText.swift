import AggKit
import Parsing
import Support

/// Text as a user types it into one of the site's forms.
struct CommentText {
    private let source: String

    init(_ source: String) { self.source = source }

    /// The text as the site shows it, by the rules of its page `formatdoc`.
    var html: String {
        var blocks: [String] = []
        var lines = source.lines[...].drop { $0.nonBlank == nil }
        while let first = lines.first {
            if Self.isCode(first) {
                let code = lines.prefix { Self.isCode($0) || $0.nonBlank == nil }
                var text = code.joined(separator: "\n")
                while text.last?.isWhitespace == true { text.removeLast() }
                blocks.append("<pre><code>\(text.escapedForMarkup)</code></pre>")
                lines = lines.dropFirst(code.count)
            } else {
                let paragraph = lines.prefix { $0.nonBlank != nil }
                blocks.append("<p>\(Self.html(ofParagraph: paragraph.joined(separator: " ").singleLine))</p>")
                lines = lines.dropFirst(paragraph.count).drop { $0.nonBlank == nil }
            }
        }
        return blocks.joined()
    }

    /// Whether `body`, a comment on one of the site's pages, is this text. Only letters and digits count, because the
    /// site's formatting is known only roughly.
    func hasSameWords(as body: Body?) throws -> Bool {
        try Self.essence(ofHTML: body?.content ?? "") == Self.essence(ofHTML: html)
    }

    private static func essence(ofHTML html: String) throws -> String {
        var words = ""
        try Document.html(Array(html.utf8), charset: "utf-8").walk { event in
            if case .text(let text) = event { words += String(decoding: text, as: UTF8.self) }
            // The site cuts a long link's text short, so its address is taken instead.
            guard case .open(let element) = event, element.name == "a" else { return true }
            words += element["href"] ?? ""
            return false
        }
        return words.filter { $0.isLetter || $0.isNumber }.nonBlank ?? words.trimmed
    }

    private static func isCode(_ line: String) -> Bool { line.hasPrefix("  ") && line.nonBlank != nil }

    private static func html(ofParagraph text: String) -> String {
        var html = ""
        var isItalic = false
        var rest = text[...]
        while let character = rest.first {
            if let link = Link(startOf: rest) {
                html += "<a href=\"\(link.address.escapedForMarkup)\">\(link.address.escapedForMarkup)</a>"
                rest = link.rest
            } else if rest.hasPrefix("\\*") || rest.hasPrefix("**") {
                html += "*"
                rest = rest.dropFirst(2)
            } else if character == "*", isItalic || opensItalics(rest) {
                html += isItalic ? "</i>" : "<i>"
                isItalic.toggle()
                rest = rest.dropFirst()
            } else {
                html += String(character).escapedForMarkup
                rest = rest.dropFirst()
            }
        }
        return isItalic ? html + "</i>" : html
    }

    /// Whether the asterisk at the start of `text` has a word right after it, and another asterisk to close it.
    private static func opensItalics(_ text: Substring) -> Bool {
        let following = text.dropFirst()
        return following.first?.isWhitespace == false && following.contains("*")
    }

    /// An address at the start of some text, bare or in angle brackets.
    private struct Link {
        let address: String
        let rest: Substring

        init?(startOf text: Substring) {
            let isBracketed = text.first == "<"
            let start = isBracketed ? text.dropFirst() : text
            guard start.hasPrefix("http://") || start.hasPrefix("https://") else { return nil }
            let word = start.prefix { !$0.isWhitespace && $0 != ">" && $0 != "<" }
            if isBracketed {
                guard start[word.endIndex...].first == ">" else { return nil }
                address = String(word)
                rest = start[word.endIndex...].dropFirst()
            } else {
                guard let piece = BareAddresses.pieces(of: String(word)).dropFirst().first else { return nil }
                address = String(decoding: piece.text, as: UTF8.self)
                rest = Substring(start.utf8.dropFirst(piece.text.count))
            }
        }
    }
}
