/// Cells that are set aside for a picture, which is drawn from their top left.
package struct PictureBox: Sendable, Hashable {
    package let address: String
    package var columns: Int
    package var rows: Int
    /// Whether a small picture is stretched to the box.
    package var enlarges = false

    package init(address: String, columns: Int, rows: Int) {
        self.address = address
        self.columns = max(columns, 1)
        self.rows = max(rows, 1)
    }

    /// Hashes only the address's length, since a `data:` address holds a whole file and each line looks up its box.
    package func hash(into hasher: inout Hasher) {
        hasher.combine(address.utf8.count)
        hasher.combine(columns)
        hasher.combine(rows)
    }

    /// Blank lines that carry the box through any indenting and scrolling.
    package var lines: [Line] { (0..<rows).map { line(at: $0, columns: 0..<columns) } }

    package func line(at row: Int, columns: Range<Int>) -> Line {
        var style = Style()
        style.picture = PictureSlice(box: self, row: row, firstColumn: columns.lowerBound)
        return Line(String(repeating: " ", count: columns.count), style)
    }
}

/// The part of a box that a run of text stands for.
package struct PictureSlice: Sendable, Hashable {
    package let box: PictureBox
    package let row: Int
    package let firstColumn: Int
}

/// Where, among some lines, a part of a box has ended up.
package struct PictureArea: Sendable, Hashable {
    package let box: PictureBox
    /// The line and the cell at which it begins.
    package let line: Int
    package let cell: Int
    /// Which of the box's own rows and columns are there.
    package fileprivate(set) var rows: Range<Int>
    package let columns: Range<Int>

    package var lines: Range<Int> { line..<line + rows.count }

    fileprivate func isContinued(by next: PictureArea) -> Bool {
        let isInLine = box == next.box && cell == next.cell && columns == next.columns
        return isInLine && rows.upperBound == next.rows.lowerBound
    }
}

extension [Line] {
    package var pictureAreas: [PictureArea] {
        var areas: [PictureArea] = []
        var onLineAbove: [Int] = []
        for (number, line) in enumerated() {
            onLineAbove = line.pictureAreas(onLine: number).map { area in
                guard let index = onLineAbove.first(where: { areas[$0].isContinued(by: area) }) else {
                    areas.append(area)
                    return areas.count - 1
                }
                areas[index].rows = areas[index].rows.lowerBound..<area.rows.upperBound
                return index
            }
        }
        return areas
    }
}

extension Line {
    fileprivate func pictureAreas(onLine number: Int) -> [PictureArea] {
        guard runs.contains(where: { $0.style.picture != nil }) else { return [] }
        var cell = 0
        return runs.compactMap { run in
            let width = run.text.displayWidth
            defer { cell += width }
            guard let slice = run.style.picture else { return nil }
            return PictureArea(
                box: slice.box, line: number, cell: cell, rows: slice.row..<slice.row + 1,
                columns: slice.firstColumn..<slice.firstColumn + width)
        }
    }
}
