/// Finds the page numbers of a PDF, and the titles that it repeats in each page's margin.
enum RunningHeads {
    /// A line in the margin is a running head if this many pages have it.
    private static let fewestPages = 3
    private static let mostLines = 2
    private static let mostWords = 30

    /// The blocks of all pages in order, without page numbers and running heads.
    static func removed(from pages: [[PrintedBlock]]) -> [PrintedBlock] {
        let textHeight = pages.joined().flatMap(\.words).map(\.height).median
        let blocks = pages.enumerated().flatMap { number, page in
            page.map {
                (
                    block: $0,
                    wordings: mayBeRunningHead($0, textHeight: textHeight) ? wordings(of: $0, onPage: number + 1) : []
                )
            }
        }
        var counts: [[String]: Int] = [:]
        for wording in blocks.flatMap(\.wordings) { counts[wording, default: 0] += 1 }
        let kept = blocks.filter { entry in
            !entry.wordings.contains { $0 == [placeholder(offset: 0)] || counts[$0, default: 0] >= fewestPages }
        }
        return kept.map(\.block)
    }

    private static func mayBeRunningHead(_ block: PrintedBlock, textHeight: Double) -> Bool {
        let isShort = block.lines.count <= mostLines && block.words.count <= mostWords
        return block.isAtEdge && isShort && !block.isLarger(than: textHeight)
    }

    /// The block's words as they are, and with each of its numbers read as one that counts the pages.
    private static func wordings(of block: PrintedBlock, onPage page: Int) -> [[String]] {
        let words = block.words.map(\.text)
        let numbered = words.indices.compactMap { index -> [String]? in
            guard let number = Int32(words[index]) else { return nil }
            var wording = words
            wording[index] = placeholder(offset: Int(number) - page)
            return wording
        }
        return [words] + numbered
    }

    /// Stands for a number that is the page's own plus `offset`. No word has a space in it.
    private static func placeholder(offset: Int) -> String { "page \(offset)" }
}
