import AggKit
import Parsing
import Support

/// A post, comment or article as its author meant it, whatever format it came in.
///
/// It holds no control character but the line feed, and no address that is unsafe to open. Its nesting is shallow
/// enough for a writer to recurse.
package struct RichText: Sendable, Hashable {
    package enum Block: Sendable, Hashable {
        case paragraph([Span])
        case heading(level: Int, [Span])
        /// Lines whose every space counts.
        case code([Span])
        case quote([Block])
        case list([ListItem])
        /// What a term means, after the paragraph that names it.
        case definition([Block])
        /// The words that go with the picture or table beside them.
        case caption([Block])
        case disclosure(Disclosure)
        /// A footnote, which ``Span/Content/noteReference(_:)`` names by its label.
        case note(label: String, [Block])
        case table(Table)
        case rule
    }

    package struct ListItem: Sendable, Hashable {
        /// Its number or letter, or `nil` for a bullet.
        package let label: String?
        package var blocks: [Block]

        package var marker: String { label.map { $0 + "." } ?? "•" }
    }

    /// Text that a page shows only when its summary is clicked.
    package struct Disclosure: Sendable, Hashable {
        package let summary: [Span]
        package let blocks: [Block]
        /// Whether it is folded to keep a secret, rather than to save room.
        package let isSpoiler: Bool
    }

    package var blocks: [Block] = []
    /// The tokens that ``masking(_:)`` hid. A writer that prints a link's address must mask them there too.
    package internal(set) var maskedTokens: [String] = []

    package init() {}

    /// Converts `body`, resolving its links against its own base or else against `base`.
    package init(_ body: Body?, base: String? = nil) {
        guard let body else { return }
        if let html = PlainText.html(of: body) {
            blocks = Self.blocks(ofHTML: html, base: body.base ?? base, isFromMarkdown: body.format == .markdown)
        } else {
            // Markdown that cannot be parsed is still meant to be read as it stands.
            blocks = PlainTextParser.blocks(of: body.content)
        }
    }

    /// Every span of the text in reading order, but for those inside other spans.
    package var spans: [Span] { blocks.flatMap(\.paragraphs).flatMap { $0 } }

    /// The places in the text that links can lead to.
    package var anchors: Set<Anchor> { Set(spans.flatMap(\.anchorsWithin)) }

    private static func blocks(ofHTML html: [UInt8], base: String?, isFromMarkdown: Bool) -> [Block] {
        do {
            let root = try Document.fragment(String(decoding: html, as: UTF8.self))
            return RichTextBuilder.blocks(of: root, base: base, mayHaveTypedQuotes: !isFromMarkdown)
        } catch {
            let words = String(decoding: TagStripper.words(in: html), as: UTF8.self).singleLine
            let notice = Span(.text("[The markup is too tangled to read; these are its words.]"), look: .emphasized)
            return [.paragraph([notice])] + PlainTextParser.blocks(of: words)
        }
    }
}

extension RichText.Block {
    /// Each run of spans in the block, without the structure around it.
    var paragraphs: [[RichText.Span]] {
        switch self {
        case .paragraph(let spans), .heading(_, let spans), .code(let spans): [spans]
        case .quote(let blocks), .definition(let blocks), .caption(let blocks), .note(_, let blocks):
            blocks.flatMap(\.paragraphs)
        case .list(let items): items.flatMap(\.blocks).flatMap(\.paragraphs)
        case .disclosure(let disclosure): [disclosure.summary] + disclosure.blocks.flatMap(\.paragraphs)
        case .table(let table): table.rows.joined().flatMap(\.blocks).flatMap(\.paragraphs)
        case .rule: []
        }
    }
}

extension RichText.Span {
    fileprivate var anchorsWithin: [RichText.Anchor] {
        switch content {
        case .raised(let spans), .lowered(let spans): anchors + spans.flatMap(\.anchorsWithin)
        default: anchors
        }
    }
}

extension [RichText.Block] {
    /// The blocks flattened into one run of spans, for a place such as a superscript that cannot hold blocks.
    var inline: [RichText.Span] { .init(flatMap(\.paragraphs).joined(separator: [RichText.Span(.text(" "))])) }
}
