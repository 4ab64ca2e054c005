import AggKit
import Markup
import Support

extension TextWriter {
    /// Where a formula or a picture stands in its paragraph.
    private enum Position {
        case alone
        /// With words on both sides of it.
        case inSentence
        /// At the start or the end of a line, or beside a picture.
        case atEdge
    }

    /// The most characters shown of a link whose text is its address. More would fill a phone's screen.
    private static let longestAddress = 80
    private static let looks: [(look: RichText.Look, element: ElementKind)] = [
        (.code, HTML.code), (.emphasized, HTML.em), (.strong, HTML.strong), (.struck, HTML.del), (.inserted, HTML.ins),
    ]

    /// - Parameter isAlone: Whether the one span is all of its paragraph.
    /// - Parameter isRaised: Whether the spans are in a superscript.
    mutating func write(_ spans: [RichText.Span], isAlone: Bool = false, isRaised: Bool = false) -> HTML {
        var parts: [HTML] = []
        var rest = spans[...]
        while let first = rest.first {
            // Adjacent spans with the same link become one anchor, even if their styles differ.
            let run = rest.prefix { $0.link == first.link && $0.linkedAnchor == first.linkedAnchor }
            rest = rest.dropFirst(run.count)
            let address = destination(of: first)
            let written = run.indices.map { index in
                let position = isAlone ? Position.alone : Self.position(of: index, in: spans)
                return write(spans[index], at: position, isInLink: address != nil, isRaised: isRaised)
            }
            let content = HTML(joining: written)
            parts.append(address.map { Self.link(to: $0, content) } ?? content)
        }
        return HTML(joining: parts)
    }

    /// Writes the spans of a code block. Line breaks stay as they are, since `pre` keeps them.
    mutating func writeCode(_ spans: [RichText.Span]) -> HTML {
        let parts = spans.map { span in
            guard let text = span.text, span.link == nil else { return write([span]) }
            return anchoring(Self.styled(HTML(text: text), as: span.look.subtracting(.code)), at: span.anchors)
        }
        return HTML(joining: parts)
    }

    static func link(to address: Href, _ content: HTML) -> HTML {
        HTML.a(.href(address), .newTab(address.isExternal)) { content }
    }

    private mutating func write(_ span: RichText.Span, at position: Position, isInLink: Bool, isRaised: Bool) -> HTML {
        let content =
            switch span.content {
            case .text(let text) where isInLink && text == span.link:
                HTML(text: text.shortened(to: Self.longestAddress))
            case .text(let text): Self.lines(of: text)
            case .raised(let spans): HTML.sup { write(inner: spans, isInLink: isInLink, isRaised: true) }
            case .lowered(let spans): HTML.sub { write(inner: spans, isInLink: isInLink, isRaised: false) }
            case .ruby(let base, let reading): Self.ruby(base, reading: reading)
            case .formula(let formula): formula.html(isBlock: position == .alone)
            case .media(let media): write(media, isInLink: isInLink, isInSentence: position == .inSentence)
            case .noteReference(let label): reference(toNote: label, isInLink: isInLink, isRaised: isRaised)
            }
        return anchoring(Self.styled(content, as: span.look), at: span.anchors)
    }

    private static func position(of index: Int, in spans: [RichText.Span]) -> Position {
        guard index > 0, index + 1 < spans.count else { return .atEdge }
        let neighbours = [spans[index - 1].text?.last { $0 != " " }, spans[index + 1].text?.first { $0 != " " }]
        return neighbours.allSatisfy { $0?.isWhitespace == false } ? .inSentence : .atEdge
    }

    /// The content after an empty element for each place that begins with it.
    private mutating func anchoring(_ content: HTML, at anchors: [RichText.Anchor]) -> HTML {
        guard !anchors.isEmpty else { return content }
        let marks = anchors.map { HTML.span(.class("anchor"), claim(id(of: $0)), .tabIndex(-1)) {} }
        return HTML(joining: marks + [content])
    }

    /// Writes nested spans. Inside a link their own links are dropped, since anchors cannot nest.
    private mutating func write(inner spans: [RichText.Span], isInLink: Bool, isRaised: Bool) -> HTML {
        guard isInLink else { return write(spans, isRaised: isRaised) }
        return HTML(joining: spans.map { write($0, at: .inSentence, isInLink: true, isRaised: isRaised) })
    }

    /// A footnote's mark, which is raised unless the author has raised it already.
    private mutating func reference(toNote label: String, isInLink: Bool, isRaised: Bool) -> HTML {
        let element = isRaised ? HTML.span : HTML.sup
        return element(claim(id(ofReferenceTo: label))) {
            if isInLink { "[\(label)]" } else { HTML.a(.href(Href(fragment: id(ofNote: label)))) { "[\(label)]" } }
        }
    }

    private static func styled(_ content: HTML, as look: RichText.Look) -> HTML {
        looks.filter { look.contains($0.look) }.reduce(content) { inner, style in style.element { inner } }
    }

    private static func lines(of text: String) -> HTML {
        let lines = text.utf8.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
        return HTML {
            for (number, line) in lines.enumerated() {
                if number > 0 { HTML.br() }
                String(Substring(line))
            }
        }
    }

    private static func ruby(_ base: String, reading: String) -> HTML {
        HTML.ruby {
            base
            HTML.rp { "(" }
            HTML.rt { reading }
            HTML.rp { ")" }
        }
    }
}
