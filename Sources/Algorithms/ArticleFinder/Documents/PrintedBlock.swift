import Parsing

/// Lines that stand together on a page of a PDF. There is at least one.
struct PrintedBlock {
    /// How much larger than the text a heading is.
    private static let headingScale = 1.15
    /// A column with more words to a line than this is text, and not part of a table.
    private static let mostWordsInCell = 4
    private static let widestListing = 200.0

    private(set) var lines: [PrintedLine] = []
    /// Whether it is the highest or the lowest text in a margin of its page.
    var isAtEdge = false

    init?(_ element: Element) {
        for line in element.children.compactMap(PrintedLine.init) { append(line) }
        if lines.isEmpty || isSideways { return nil }
    }

    /// Sorts the cells of a table into rows.
    init?(rowsOf cells: [PrintedLine]) {
        var rest = cells.sorted { $0.middle < $1.middle }[...]
        while let highest = rest.first {
            let row = rest.prefix { $0.middle <= highest.middle + max($0.height, highest.height, 0) * 0.6 }
            rest = rest.dropFirst(max(1, row.count))
            lines += PrintedLine(words: row.flatMap(\.words).sorted { $0.left < $1.left }).map { [$0] } ?? []
        }
        if lines.isEmpty { return nil }
    }

    var words: [PrintedWord] { lines.flatMap(\.words) }

    var text: String { lines.map(\.text).joined(separator: " ") }

    /// The size of the type.
    var height: Double { lines.map(\.height).median }

    var left: Double { lines.map(\.first.left).min() ?? 0 }

    var right: Double { lines.map(\.last.right).max() ?? 0 }

    var top: Double { lines[0].first.top }

    var bottom: Double { lines[lines.count - 1].first.bottom }

    var hasLetters: Bool { text.contains(where: \.isLetter) }

    /// Whether its lines are as short as the cells of a table.
    var isTerse: Bool { words.count <= Self.mostWordsInCell * lines.count }

    /// Whether nearly all its letters have one width, as those of code do.
    var isMonospaced: Bool {
        let widths = words.filter { $0.text.contains { $0.isASCII && $0.isLetter } }.map(\.letterWidth)
        let usual = widths.median
        return widths.count > 1 && 10 * widths.count { abs($0 - usual) < usual / 100 } >= 9 * widths.count
    }

    /// Whether its words must keep their places, as those of code and tables must.
    var isLaidOut: Bool {
        let rows = lines.count { $0.cells.count > 1 }
        return isMonospaced || (rows > 1 && 2 * rows >= lines.count)
    }

    func isLarger(than textHeight: Double) -> Bool { height >= Self.headingScale * textHeight }

    /// The lines with each word in its own column.
    var listing: String {
        let left = left
        let unit = max(1, words.map(\.letterWidth).median)
        let rows = lines.map { line in
            var text = ""
            var length = 0
            for cell in line.cells {
                let column = Int(max(0, min((cell.first.left - left) / unit, Self.widestListing)).rounded())
                let gap = max(column - length, length == 0 ? 0 : 2)
                text += String(repeating: " ", count: gap) + cell.typedText
                length += gap + cell.typedText.count
            }
            return text
        }
        return rows.joined(separator: "\n")
    }

    /// Whether it runs up the edge of the page, as an archive's stamp does.
    private var isSideways: Bool { words.allSatisfy { $0.height > $0.width } && words.contains { $0.text.count > 6 } }

    private mutating func append(_ line: PrintedLine) {
        if lines.last?.isContinued(by: line) == true {
            lines[lines.count - 1].append(line)
        } else {
            lines.append(line)
        }
    }

    /// Takes in the next block if that only continues these rows: a heading after its number, or a table's column.
    mutating func absorb(_ next: PrintedBlock) -> Bool {
        if lines.count == 1, lines[0].isContinued(by: next.lines[0]) {
            for line in next.lines { append(line) }
            return true
        }
        guard next.isTerse else { return false }
        var rows: [Int] = []
        for cell in next.lines {
            let rest = lines[(rows.last.map { $0 + 1 } ?? 0)...]
            guard let row = rest.firstIndex(where: { $0.isContinued(by: cell) }) else { return false }
            rows.append(row)
        }
        for (row, cell) in zip(rows, next.lines) { lines[row].append(cell) }
        return true
    }
}
