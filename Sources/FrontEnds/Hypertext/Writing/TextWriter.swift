import AggKit
import Markup
import Support

/// Writes a post, a comment or an article afresh as HTML. Nothing of its own markup reaches the page.
package struct TextWriter: Sendable {
    /// How the addresses in a text are turned into addresses for the page.
    package struct Addresses: Sendable {
        /// Maps a link's target. `nil` leaves only the link's words.
        package var link: @Sendable (String) -> Href? = { Href(external: $0) }
        /// Maps a picture's address. `nil` leaves a link to the picture in its place.
        package var picture: @Sendable (String) -> Href? = { Href(external: $0) }
        /// Whether the pictures that are written into the text are shown, rather than only described.
        package var showsEmbeddedPictures = true
        /// Seconds at which to start playing, by address.
        package var playbackPositions: [String: Int] = [:]

        package init() {}
    }

    private static let headingElements = [HTML.h2, HTML.h3, HTML.h4, HTML.h5, HTML.h6]

    let addresses: Addresses
    /// The prefix of every id, so that the footnotes and anchors of several texts in one page stay apart.
    private let scope: String
    private let text: RichText
    /// The places that the text shows. A link may name one that is hidden, or that nothing follows.
    private lazy var anchors = text.anchors
    /// The author's levels of the headings that the current block lies under.
    private var openHeadings: [Int] = []
    private var writtenIDs: Set<String> = []

    private init(text: RichText, addresses: Addresses, scope: String) {
        self.text = text
        self.addresses = addresses
        self.scope = scope
    }

    package static func html(of text: RichText, scope: String, addresses: Addresses) -> HTML {
        var writer = TextWriter(text: text, addresses: addresses, scope: scope)
        return writer.write(text.blocks)
    }

    mutating func write(_ blocks: [RichText.Block]) -> HTML { HTML(joining: blocks.map { write($0) }) }

    func id(ofNote label: String) -> String { "\(scope)-note-\(StableHash(label).hex.prefix(8))" }

    func id(ofReferenceTo label: String) -> String { id(ofNote: label) + "-use" }

    func id(of anchor: RichText.Anchor) -> String { "\(scope)-place-\(anchor.number)" }

    /// Where the span's link leads: to a place in the page if the text has it, and otherwise to its address.
    mutating func destination(of span: RichText.Span) -> Href? {
        if let anchor = span.linkedAnchor, anchors.contains(anchor) { return Href(fragment: id(of: anchor)) }
        return span.link.flatMap(addresses.link)
    }

    /// An `id` attribute that is left out if the id has been written before, since ids must be unique.
    mutating func claim(_ id: String) -> Attribute { .id(writtenIDs.insert(id).inserted ? id : nil) }

    private mutating func write(_ block: RichText.Block) -> HTML {
        switch block {
        case .paragraph(let spans):
            paragraph(spans)
        case .heading(let level, let spans):
            heading(atLevel: level)(.direction(of: spans)) { write(spans) }
        case .code(let spans):
            // The tab index lets the keyboard scroll a wide block sideways.
            HTML.pre(.tabIndex(0)) { HTML.code { writeCode(spans) } }
        case .quote(let blocks):
            HTML.blockquote(direction(of: block)) { write(blocks) }
        case .list(let items):
            list(items, direction: direction(of: block))
        case .definition(let blocks):
            HTML.div(.class("definition"), direction(of: block)) { write(blocks) }
        case .caption(let blocks):
            HTML.div(.class("caption")) { write(blocks) }
        case .disclosure(let disclosure):
            self.disclosure(disclosure)
        case .note(let label, let blocks):
            note(label: label, blocks, direction: direction(of: block))
        case .table(let table):
            self.table(table, direction: direction(of: block))
        case .rule:
            HTML.hr()
        }
    }

    private mutating func paragraph(_ spans: [RichText.Span]) -> HTML {
        let lead = Self.leadsWithPicture(spans) ? "illustrated" : nil
        return HTML.p(.class(lead), .direction(of: spans)) { write(spans, isAlone: spans.count == 1) }
    }

    /// The element for a heading. Levels are renumbered from `h2` without gaps: levels 1, 4, 4 give h2, h3, h3.
    private mutating func heading(atLevel level: Int) -> ElementKind {
        openHeadings.removeAll { $0 >= level }
        openHeadings.append(level)
        return Self.headingElements[min(openHeadings.count, Self.headingElements.count) - 1]
    }

    /// Writes a list. Each number is explicit, since a list may count down or skip. Labels such as "a" become text.
    private mutating func list(_ items: [RichText.ListItem], direction: Attribute) -> HTML {
        let isBulleted = items.allSatisfy { $0.label == nil }
        let isNumbered = items.allSatisfy { $0.label.flatMap { Int($0) } != nil }
        guard isBulleted || isNumbered else {
            return HTML(joining: items.map { labelled($0, direction: direction) })
        }
        let rows = items.map { item in HTML.li(.value(item.label)) { write(item.blocks) } }
        return (isBulleted ? HTML.ul : HTML.ol)(direction) { HTML(joining: rows) }
    }

    private mutating func labelled(_ item: RichText.ListItem, direction: Attribute) -> HTML {
        HTML.div(.class("labelled"), direction) {
            HTML.span(.class("marker")) { item.marker }
            HTML.div { write(item.blocks) }
        }
    }

    private mutating func disclosure(_ disclosure: RichText.Disclosure) -> HTML {
        HTML.details(.class(disclosure.isSpoiler ? "spoiler" : nil)) {
            HTML.summary(.direction(of: disclosure.summary)) {
                if disclosure.summary.isEmpty { "Details" } else { write(disclosure.summary) }
            }
            write(disclosure.blocks)
        }
    }

    private mutating func note(label: String, _ blocks: [RichText.Block], direction: Attribute) -> HTML {
        HTML.div(.class("note"), claim(id(ofNote: label)), direction) {
            HTML.a(.class("marker"), .href(Href(fragment: id(ofReferenceTo: label))), .title("Back to the text")) {
                "[\(label)]"
            }
            HTML.div { write(blocks) }
        }
    }

    private mutating func table(_ table: RichText.Table, direction: Attribute) -> HTML {
        let rows = table.rows.map { cells in HTML.tr { for cell in cells { write(cell) } } }
        // There is no `thead`, since a cell's row span cannot reach from there into the body.
        return HTML.div(.class("table"), .tabIndex(0), direction) { HTML.table { HTML.tbody { HTML(joining: rows) } } }
    }

    private mutating func write(_ cell: RichText.Table.Cell) -> HTML {
        let element = cell.isHeader && !cell.blocks.isEmpty ? HTML.th : HTML.td
        return element(.columnSpan(cell.columns.count), .rowSpan(cell.rows.count)) { write(cell.blocks) }
    }

    /// A container's direction. `dir="auto"` would fail, since it ignores the paragraphs that have their own `dir`.
    private func direction(of block: RichText.Block) -> Attribute { .direction(isFromRight: block.runsFromRight) }
}
