/// Lines up rows of cells.
package enum Table {
    /// The rows with two spaces between columns. If they exceed `width`, the widest columns give way.
    package static func lines(_ rows: [[Line]], width: Int = .max, rightAligned: Set<Int> = []) -> [Line] {
        let count = rows.map(\.count).max() ?? 0
        var widths = (0..<count).map { column in rows.map { column < $0.count ? $0[column].width : 0 }.max() ?? 0 }
        while widths.reduce(0, +) + 2 * (count - 1) > width,
            let widest = widths.indices.max(by: { widths[$0] < widths[$1] }), widths[widest] > 4
        {
            widths[widest] -= 1
        }
        return rows.map { row in
            let used = row.lastIndex { !$0.isEmpty } ?? 0
            return row.prefix(used + 1).enumerated().reduce(Line()) { line, cell in
                let (column, content) = cell
                guard widths[column] > 0 else { return line }
                let isRight = rightAligned.contains(column)
                let set =
                    column == used && !isRight
                    ? content.truncated(to: widths[column]) : content.fitted(to: widths[column], alignsRight: isRight)
                return line.isEmpty ? set : line + Line("  ") + set
            }
        }
    }
}
