import Parsing

extension RichTextBuilder {
    struct OpenList {
        var numbering: ListNumbering?
        var items: [RichText.ListItem] = []
    }

    /// Adds a block that holds other blocks.
    ///
    /// - Returns: `false` if the element has no such structure, and nothing was added.
    mutating func addStructure(_ element: Element, role: ElementRole) -> Bool {
        if let label = source.footnotes.label(ofNote: element) {
            add(element) { .note(label: label, $0) }
            return true
        }
        switch role {
        case .rule: add([.rule])
        case .quote: add(element, as: Block.quote)
        case .definition: add(element, as: Block.definition)
        case .caption: add(element, as: Block.caption)
        case .heading(let level): addHeading(element, level: level)
        case .list: addList(element)
        case .listItem: addListItem(element)
        case .disclosure: addDisclosure(element)
        case .table: return addTable(element)
        default: return false
        }
        return true
    }

    private mutating func add(_ element: Element, as container: ([Block]) -> Block) {
        let blocks = content(of: element)
        if !blocks.isEmpty { add([container(blocks)]) }
    }

    private mutating func addHeading(_ element: Element, level: Int) {
        let blocks = content(of: element).map { block -> Block in
            guard case .paragraph(let spans) = block else { return block }
            return .heading(level: level, spans)
        }
        add(blocks)
    }

    private mutating func addList(_ element: Element) {
        let blocks = content(of: element, as: OpenList(numbering: ListNumbering(of: element)))
        // Many editors put a sublist after its item rather than inside it.
        guard let lastItem = list?.items.indices.last else { return add(blocks) }
        list?.items[lastItem].blocks += blocks
    }

    private mutating func addListItem(_ element: Element) {
        let item = RichText.ListItem(label: list?.numbering?.label(of: element), blocks: content(of: element))
        guard !item.blocks.isEmpty else { return }
        if list == nil { add([.list([item])]) } else { list?.items.append(item) }
    }

    private mutating func addDisclosure(_ element: Element) {
        let summary = element.children.first { $0.name == "summary" }
        let shownSummary = summary?.isShown == true ? summary : nil
        if let shownSummary { addAnchor(at: shownSummary) }
        let disclosure = RichText.Disclosure(
            summary: shownSummary.map { content(of: $0).inline } ?? [], blocks: content(of: element, skipping: summary),
            isSpoiler: element.hasClass("spoiler"))
        add([.disclosure(disclosure)])
    }

    private mutating func addTable(_ element: Element) -> Bool {
        let parser = TableParser(element)
        guard !parser.isForLayout else { return false }
        if let caption = parser.caption {
            addAnchor(at: caption)
            add(caption, as: Block.caption)
        }
        let table = parser.table { content(ofCell: $0) }
        add([.table(table)])
        return true
    }

    private mutating func content(ofCell cell: Element) -> [Block] {
        let outerFormat = collector.format
        defer { collector.format = outerFormat }
        for case let element? in [cell.parent, cell] {
            let style = InlineStyle(of: element)
            collector.format.look.formUnion(style.look)
            collector.format.direction = style.direction ?? collector.format.direction
        }
        if let row = cell.parent, row.index + 1 == cell.index { addAnchor(at: row) }
        addAnchor(at: cell)
        return content(of: cell)
    }
}
