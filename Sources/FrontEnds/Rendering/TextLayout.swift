import AggKit
import Markup
import Support

/// Sets rich text as lines, numbering its links as it goes.
package struct TextLayout {
    package let width: Int
    private let breaksWords: Bool
    /// The targets of the links met so far; the first is number 1.
    package private(set) var links: [String] = []
    private var numbers: [String: Int] = [:]
    /// The numbers of the links whose text does not already show where they lead.
    private var hidden: [Int] = []
    private let numbersAddresses: Bool

    /// - Parameter isInteractive: Whether the text must stay within the width and every link needs a number.
    package init(width: Int, isInteractive: Bool) {
        self.width = max(width, 8)
        breaksWords = isInteractive
        numbersAddresses = isInteractive
    }

    /// The text's lines, and then the list of its numbered links.
    package mutating func lines(of text: RichText) -> [Line] {
        var lines: [Line] = []
        var previous: RichText.Block?
        for block in text.blocks {
            let quote = Line(String(repeating: "│ ", count: min(block.quoteDepth, width / 8)), .muted)
            if let previous, previous.listDepth == 0 || block.listDepth == 0 || block.marker == nil {
                lines.append(previous.quoteDepth == block.quoteDepth ? quote : Line())
            }
            let indent = block.listDepth == 0 && block.marker == nil ? 0 : min(max(block.listDepth, 1) * 3, width / 3)
            let marker = Line((block.marker ?? "") + " ", .accent)
            let lead = Line.spaces(indent - marker.width) + marker
            let margin = block.marker == nil ? indent : lead.width
            for (index, line) in self.lines(of: block, width: width - quote.width - margin).enumerated() {
                lines.append(quote + (index == 0 && block.marker != nil ? lead : .spaces(margin)) + line)
            }
            previous = block
        }
        defer { hidden = [] }
        guard !hidden.isEmpty else { return lines }
        return lines + [Line()]
            + hidden.flatMap { number in
                let line = Line("[\(number)] ", .muted) + Line(links[number - 1], .link, link: links[number - 1])
                return breaksWords ? line.chopped(to: width) : [line]
            }
    }

    private mutating func lines(of block: RichText.Block, width: Int) -> [Line] {
        switch block.kind {
        case .rule: return [Line(String(repeating: "─", count: max(min(width, 24), 1)), .muted)]
        case .code:
            let rows = block.spans.map(\.text).joined().lines.map { Line($0, .good) }
            return (breaksWords ? rows.flatMap { $0.chopped(to: width - 2) } : rows).map { Line("  ") + $0 }
        case .paragraph, .heading:
            return rows(of: block).flatMap { $0.wrapped(to: width, breaksWords: breaksWords) }
        }
    }

    private static func style(of span: RichText.Span) -> Style {
        if span.isImage { return .muted }
        if span.link != nil { return .link }
        return span.isCode ? .good : .plain
    }

    /// The block's text, split only where it forces a break.
    private mutating func rows(of block: RichText.Block) -> [Line] {
        var rows = [Line()]
        for (index, span) in block.spans.enumerated() {
            var style = Self.style(of: span)
            if block.quoteDepth > 0, style == .plain { style = .muted }
            style.isBold = span.isStrong || block.kind == .heading
            style.isItalic = span.isEmphasized
            let parts = span.text.utf8.contains(0x0A) ? span.text.lines : [span.text]
            for (row, part) in parts.enumerated() {
                if row > 0 { rows.append(Line()) }
                rows[rows.count - 1].append(span.isImage ? "[\(part)]" : part, style, link: span.link)
            }
            let continues = index + 1 < block.spans.count && block.spans[index + 1].link == span.link
            if let link = span.link, !continues, link != span.text || numbersAddresses {
                rows[rows.count - 1].append("[\(number(of: link, isShown: link == span.text))]", .muted)
            }
        }
        return rows
    }

    private mutating func number(of link: String, isShown: Bool) -> Int {
        if let number = numbers[link] { return number }
        links.append(link)
        numbers[link] = links.count
        if !isShown { hidden.append(links.count) }
        return links.count
    }
}
