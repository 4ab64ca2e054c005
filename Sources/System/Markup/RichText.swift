import AggKit
import Support

/// A body reduced to what a terminal can show. It holds no control characters.
package struct RichText: Sendable, Hashable {
    package struct Block: Sendable, Hashable {
        package enum Kind: Sendable {
            case paragraph, heading, code, rule
        }

        package var kind = Kind.paragraph
        /// A line feed within a span is a forced break.
        package var spans: [Span] = []
        package var quoteDepth = 0
        package var listDepth = 0
        /// The bullet or number, on the first block of a list item.
        package var marker: String?
    }

    package struct Span: Sendable, Hashable {
        package var text: String
        package var isEmphasized = false
        package var isStrong = false
        package var isCode = false
        /// Whether this stands for a picture, with its description as the text and its address as the link.
        package var isImage = false
        /// An absolute http, https or mailto address.
        package var link: String?
    }

    package var blocks: [Block] = []

    package init() {}

    /// Converts `body`, resolving its links against `base`.
    package init(_ body: Body?, base: String? = nil) {
        let body = body ?? Body("", format: .html)
        switch body.format {
        case .text: self.init(html: Self.html(fromText: body.content), base: base)
        case .html: self.init(html: body.content, base: base)
        case .markdown: self.init(html: PlainText.html(fromMarkdown: body.content), base: base)
        }
    }

    private init(html: String, base: String?) {
        do {
            blocks = RichTextBuilder.blocks(of: try Document.html(fragment: html), base: base)
        } catch {
            // Markup too deep to parse still has words.
            blocks = [Block(spans: [Span(text: PlainText.line(of: Body(html, format: .html)))])]
        }
    }

    /// The text alone, with a blank line between blocks and `>` before quotations.
    package var plainText: String {
        blocks.compactMap { block in
            guard let text = block.spans.filter({ !$0.isImage }).map(\.text).joined().nonBlank else { return nil }
            let lead = String(repeating: "> ", count: block.quoteDepth) + (block.marker.map { $0 + " " } ?? "")
            return lead + (block.kind == .code ? text : text.trimmed)
        }.joined(separator: "\n\n")
    }

    private static func html(fromText text: String) -> String {
        text.lines.map { line in
            guard line.nonBlank != nil else { return "<p>" }
            let words = line.split(separator: " ").map { word in
                let address = String(word.dropLast(word.reversed().prefix(while: ".,;:!?)".contains).count))
                guard word.hasPrefix("http"), WebAddress(address) != nil else { return String(word).escapedForMarkup }
                let escaped = address.escapedForMarkup
                return "<a href=\"\(escaped)\">\(escaped)</a>" + word.dropFirst(address.count)
            }
            return words.joined(separator: " ") + "<br>"
        }.joined()
    }
}
