import AggKit
import Markup

/// Lays out rich text as lines for a terminal, numbering its links as it goes.
package struct TextLayout {
    /// Where the lines will be seen.
    package enum Destination: Sendable {
        /// Nothing may pass the width, and every link needs a number to be opened by.
        case reader
        /// A long address stays whole, for the terminal to wrap and the user to copy.
        case terminal
        /// Lines of code stay whole too.
        case pipe
    }

    /// Nested blocks are not indented if that would leave them less than this width.
    private static let narrowestColumn = 8
    /// A width at which nothing wraps.
    private static let unlimited = Int.max / 2

    package let width: Int
    /// Whether a spoiler shows only its summary.
    package var hidesSpoilers = false
    /// Without a plan, a picture is only described.
    package var pictures: PicturePlan?
    /// How many of the lines that were last laid out are the text itself, above the list of its links.
    package private(set) var textLineCount = 0
    private let destination: Destination
    private var inlines: InlineLayout

    package init(width: Int, destination: Destination) {
        self.width = max(width, Self.narrowestColumn)
        self.destination = destination
        inlines = InlineLayout(numbersAddresses: destination == .reader)
    }

    /// The targets of the links met so far; the first is number 1.
    package var links: [String] { inlines.links.targets }

    /// The text's lines, and then the list of its numbered links.
    package mutating func lines(of text: RichText) -> [Line] {
        inlines.links.begin(text)
        let lines = lines(of: text.blocks, width: width, style: .plain)
        textLineCount = lines.count
        let list = inlines.links.takeList().flatMap { destination == .reader ? $0.chopped(to: width) : [$0] }
        return list.isEmpty ? lines : lines + [Line()] + list
    }

    private mutating func lines(of blocks: [RichText.Block], width: Int, style: Style, isInList: Bool = false) -> [Line]
    {
        var lines: [Line] = []
        var previous: RichText.Block?
        for block in blocks {
            let added = self.lines(of: block, width: width, style: style)
            guard !added.isEmpty else { continue }
            if let previous, !block.clings(to: previous, isInList: isInList) { lines.append(Line()) }
            lines += added
            previous = block
        }
        return lines
    }

    private mutating func lines(of block: RichText.Block, width: Int, style: Style) -> [Line] {
        switch block {
        case .paragraph(let spans):
            return illustrated(spans, width: width, style: style)
        case .heading(_, let spans):
            return wrapped(spans, width: width, style: Style(ink: style.ink, isBold: true))
        case .code(let spans):
            return code(spans, width: width)
        case .quote(let blocks):
            let bar = Line("│ ", .muted)
            return hanging(blocks, from: bar, by: bar, width: width, style: .muted)
        case .list(let items):
            return list(items, width: width, style: style)
        case .definition(let blocks):
            return hanging(blocks, from: .spaces(3), width: width, style: style)
        case .caption(let blocks):
            return lines(of: blocks, width: width, style: .caption)
        case .note(let label, let blocks):
            return hanging(blocks, from: Line(TextPiece.noteMark(label) + " ", .accent), width: width, style: style)
        case .disclosure(let disclosure):
            return lines(of: disclosure, width: width, style: style)
        case .table(let table):
            // Cells get no pictures, since wrapping a cell would break a picture's box.
            let plan = pictures.take()
            defer { pictures = plan }
            let layout = TableLayout(table) {
                lines(of: $0.blocks, width: Self.unlimited, style: $0.isHeader ? .strong : style)
            }
            return layout.lines(width: width)
        case .rule:
            return [Line(String(repeating: "─", count: min(width, 24)), .muted)]
        }
    }

    /// A paragraph's lines, with each picture's box above the description of that picture.
    private mutating func illustrated(_ spans: [RichText.Span], width: Int, style: Style) -> [Line] {
        var lines: [Line] = []
        var start = 0
        for (index, span) in spans.enumerated() {
            guard let media = span.media, let picture = pictures?.lines(for: media, width: width), !picture.isEmpty
            else { continue }
            if index > start { lines += wrapped(Array(spans[start..<index]), width: width, style: style) }
            lines += picture
            start = index
        }
        return lines + wrapped(Array(spans[start...]), width: width, style: style)
    }

    private mutating func wrapped(_ spans: [RichText.Span], width: Int, style: Style) -> [Line] {
        inlines.rows(of: spans, style: style).flatMap { $0.wrapped(to: width, breaksWords: destination == .reader) }
    }

    private func code(_ spans: [RichText.Span], width: Int) -> [Line] {
        InlineLayout.rows(ofCode: spans).flatMap { row in
            let parts = destination == .pipe ? [row] : row.chopped(to: width - 2)
            return parts.hanging(from: .spaces(2), by: Line("↪ ", .muted))
        }
    }

    private mutating func list(_ items: [RichText.ListItem], width: Int, style: Style) -> [Line] {
        let markerWidth = max(items.map(\.marker.displayWidth).max() ?? 0, 2)
        return items.flatMap { item in
            let marker = Line(item.marker, .accent).fitted(to: markerWidth, alignsRight: true) + Line(" ")
            return hanging(item.blocks, from: marker, width: width, style: style, isInList: true)
        }
    }

    private mutating func lines(of disclosure: RichText.Disclosure, width: Int, style: Style) -> [Line] {
        let isFolded = disclosure.isSpoiler && hidesSpoilers
        let lead = Line((isFolded ? "▸ " : "▾ ") + (disclosure.isSpoiler ? "Spoiler: " : ""), .accent)
        let summary = inlines.rows(of: disclosure.summary, style: .strong).hanging(from: lead, by: .spaces(2))
        let heading = summary.flatMap { $0.wrapped(to: width) }
        return isFolded ? heading : heading + hanging(disclosure.blocks, from: .spaces(2), width: width, style: style)
    }

    private mutating func hanging(
        _ blocks: [RichText.Block], from lead: Line, by margin: Line? = nil, width: Int, style: Style,
        isInList: Bool = false
    ) -> [Line] {
        let hasRoom = width - lead.width >= Self.narrowestColumn
        let lines = lines(of: blocks, width: hasRoom ? width - lead.width : width, style: style, isInList: isInList)
        return hasRoom ? lines.hanging(from: lead, by: margin) : lines
    }
}

extension RichText.Block {
    /// Whether the block follows `previous` with no blank line.
    fileprivate func clings(to previous: RichText.Block, isInList: Bool) -> Bool {
        switch (previous, self) {
        case (_, .list): isInList
        case (.paragraph(let spans), .caption): spans.last?.isMedia == true
        case (.caption, .table), (.paragraph, .definition): true
        default: false
        }
    }
}
