import Parsing

/// Puts the blocks of a PDF's page together again where Poppler took a table or a listing apart.
enum PrintedPage {
    /// The share of a page's height, at its top and at its bottom, in which running heads stand.
    private static let margin = 0.2

    /// The blocks of a page in reading order.
    static func blocks(on page: Element) -> [PrintedBlock] {
        var blocks: [PrintedBlock] = []
        for block in withTablesJoined(page.all("block").compactMap(PrintedBlock.init)) {
            let isAbsorbed = !blocks.isEmpty && blocks[blocks.count - 1].absorb(block)
            if !isAbsorbed { blocks.append(block) }
        }
        let height = page["height"].flatMap(Double.init) ?? 0
        let highestBottom = blocks.map(\.bottom).min() ?? 0
        let lowestTop = blocks.map(\.top).max() ?? 0
        for (index, block) in blocks.enumerated() {
            let isAtTop = block.top < highestBottom && block.top < margin * height
            let isAtBottom = block.bottom > lowestTop && block.bottom > (1 - margin) * height
            blocks[index].isAtEdge = isAtTop || isAtBottom
        }
        return blocks
    }

    /// Reads each run of blocks that are not prose row by row. Poppler gives a table column by column.
    private static func withTablesJoined(_ blocks: [PrintedBlock]) -> [PrintedBlock] {
        let textHeight = blocks.flatMap(\.words).map(\.height).median
        var joined: [PrintedBlock] = []
        var rest = blocks[...]
        while let first = rest.first {
            let isCode = first.isMonospaced
            let run = rest.prefix { block in
                let isAlike = block.isMonospaced == isCode || !block.hasLetters
                return (block.isTerse || block.isMonospaced) && isAlike && !block.isLarger(than: textHeight)
            }
            let whole = run.count > 1 ? PrintedBlock(rowsOf: run.flatMap(\.lines)) : nil
            let taken = run.isEmpty ? [first] : Array(run)
            joined += whole.flatMap { $0.isLaidOut ? [$0] : nil } ?? taken
            rest = rest.dropFirst(taken.count)
        }
        return joined
    }
}
