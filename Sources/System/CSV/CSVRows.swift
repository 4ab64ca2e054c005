import AggKit

/// The rows of a CSV text, without those that are blank.
package struct CSVRows {
    private static let mostRows = 1_000_000

    package private(set) var rows: [[String]] = []
    /// The lines that were left out because they open a quote and do not close it.
    package private(set) var brokenLines: [String] = []

    package init(_ utf8: ArraySlice<UInt8>, delimiter: UInt8) throws {
        let parser = try RowParser(delimiter: delimiter)
        var rest = utf8
        while !rest.isEmpty {
            let line = rest.firstLine
            // Exports hold stray quotes. A row with one ends with its line, or it could swallow the rows below.
            let row = try parser.firstRow(of: rest, isStrict: true) ?? parser.firstRow(of: line, isStrict: false)
            if let row {
                if row.fields.contains(where: { !$0.isEmpty }) { rows.append(row.fields) }
            } else {
                brokenLines.append(String(decoding: line, as: UTF8.self).trimmed)
            }
            rest = rest[(row?.end ?? line.endIndex)...]
            guard rows.count + brokenLines.count <= Self.mostRows else {
                throw AggError(
                    .failed, "The table has more than \(Self.mostRows) rows.", remedy: "Split it into several files.")
            }
        }
    }
}
