import AggKit
import Parsing
import Support

/// Turns the content of an HTML element into blocks.
///
/// An element with a structure of its own, such as a quotation or a cell, is read by another builder. All others are
/// walked through without recursion, since an unclosed tag can nest them by the thousand.
struct RichTextBuilder {
    typealias Block = RichText.Block
    typealias Format = SpanCollector.Format

    /// What is known of the whole text.
    struct Source {
        let base: LinkBase
        let footnotes: Footnotes
        let anchors: Anchors
        let invisibleMedia: InvisibleMedia
        /// Whether the text's format has no markup for quotes, so that its author may have typed ">" instead.
        let mayHaveTypedQuotes: Bool
    }

    private struct OpenElement {
        let role: ElementRole
        let outerFormat: Format
    }

    /// Deeper than this many nested builders, structures become plain paragraphs.
    private static let depthLimit = 32

    let source: Source
    var collector: SpanCollector
    /// The list whose items are being read, if any.
    var list: OpenList?
    /// The address of the picture just added, which a `noscript` may be about to repeat.
    var lastPicture: String?
    private let depth: Int
    private var blocks: [Block] = []
    private var openElements: [OpenElement] = []

    static func blocks(of root: Element, base: String?, mayHaveTypedQuotes: Bool) -> [Block] {
        let base = LinkBase(of: root, at: base)
        let footnotes = Footnotes(in: root)
        let source = Source(
            base: base, footnotes: footnotes, anchors: Anchors(in: root, base: base, footnotes: footnotes),
            invisibleMedia: InvisibleMedia(in: root), mayHaveTypedQuotes: mayHaveTypedQuotes)
        // Text with no `br` and no blocks, such as a podcast's notes, keeps the line breaks that were typed.
        let hasOwnBreaks = root.descendants.contains { $0.name == "br" || ElementRole($0).isBlock }
        let format = Format(spacing: hasOwnBreaks ? .collapsed : .notes)
        var builder = RichTextBuilder(source: source, collector: SpanCollector(format: format), depth: 0)
        return builder.read(root)
    }

    /// The blocks inside `element`, which inherit the present format.
    mutating func content(of element: Element, as list: OpenList? = nil, skipping skipped: Element? = nil) -> [Block] {
        var inner = RichTextBuilder(
            source: source, collector: SpanCollector(format: collector.format), list: list, depth: depth + 1)
        inner.collector.owedAnchors = collector.owedAnchors
        let blocks = inner.read(element, skipping: skipped)
        collector.owedAnchors = inner.collector.owedAnchors
        return blocks
    }

    /// Notes the place that begins with `element`, if a link leads there.
    mutating func addAnchor(at element: Element) {
        if let anchor = source.anchors.anchor(at: element) { collector.owedAnchors.append(anchor) }
    }

    mutating func add(_ added: [Block]) {
        guard !added.isEmpty else { return }
        endParagraph()
        endList()
        blocks += added
    }

    mutating func endParagraph() {
        let paragraphs = collector.takeParagraphs()
        guard !paragraphs.isEmpty else { return }
        endList()
        if isInCode {
            blocks += paragraphs.map(Block.code)
        } else if source.mayHaveTypedQuotes, depth == 0 {
            blocks += paragraphs.flatMap(TypedQuotes.blocks(of:))
        } else {
            blocks += paragraphs.map(Block.paragraph)
        }
    }

    private var isInCode: Bool { collector.format.spacing == .code }

    private mutating func read(_ element: Element, skipping skipped: Element? = nil) -> [Block] {
        element.walk { event in
            switch event {
            case .text(let bytes): addText(bytes)
            case .open(let child): return child != skipped && open(child)
            case .close: close()
            }
            return true
        }
        endParagraph()
        endList()
        return blocks
    }

    private mutating func addText(_ bytes: ArraySlice<UInt8>) {
        if lastPicture != nil, !bytes.allSatisfy(\.isSpace) { lastPicture = nil }
        collector.add(bytes)
    }

    /// - Returns: Whether the element's content is still to be walked through.
    private mutating func open(_ element: Element) -> Bool {
        addAnchor(at: element)
        let style = InlineStyle(of: element)
        if style.isHidden || addFormula(of: element) { return false }
        var role = ElementRole(element)
        if role == .inline, let script = style.script { role = script }
        let numbersLines = TableParser.isGutter(element) || (isInCode && element.isLineNumber(style: style))
        guard role != .hidden, !numbersLines else { return false }

        if role.isBlock { separateBlocks() }
        openElements.append(OpenElement(role: role, outerFormat: collector.format))
        collector.format = format(inside: element, role: role, style: style)
        let wasInCode = openElements.last?.outerFormat.spacing == .code
        let mayNest = depth < Self.depthLimit
        let isDone =
            role.isBlock
            ? mayNest && !wasInCode && addStructure(element, role: role)
            : addInline(element, role: role, mayNest: mayNest)
        if isDone { close() }
        return !isDone
    }

    private mutating func close() {
        guard let element = openElements.popLast() else { return }
        if element.role == .quotation { collector.add("”") }
        if element.role == .sidenote { collector.add(") ") }
        let leavesCode = isInCode && element.outerFormat.spacing != .code
        if leavesCode { endParagraph() }
        collector.format = element.outerFormat
        if element.role.isBlock { separateBlocks() }
    }

    /// Ends the paragraph or, in code, only the line. Highlighters put each line of code in its own block.
    private mutating func separateBlocks() {
        if isInCode { collector.endLine() } else { endParagraph() }
    }

    private func format(inside element: Element, role: ElementRole, style: InlineStyle) -> Format {
        var format = collector.format
        format.look.formUnion(style.look)
        if !isInCode, let spacing = style.spacing { format.spacing = spacing }
        if role.isBlock, style.direction != nil || element.has("dir") { format.direction = style.direction }
        switch role {
        case .look(let look): format.look.formUnion(look)
        case .term: format.look.insert(.strong)
        case .link:
            format.link = source.base.link(element["href"])
            format.linkedAnchor = source.anchors.anchor(linkedBy: element)
        case .preformatted: format.spacing = .code
        default: break
        }
        return format
    }

    private mutating func endList() {
        guard let items = list?.items, !items.isEmpty else { return }
        blocks.append(.list(items))
        list?.items = []
    }
}

extension Element {
    /// Whether it is the number that a highlighter puts before a line of code.
    fileprivate func isLineNumber(style: InlineStyle) -> Bool {
        let isNamed = ["ln", "lnt", "lineno", "linenos", "line-number"].contains(where: hasClass)
        return (isNamed || style.isUnselectable) && shortText?.allSatisfy(\.isNumber) == true
    }
}
