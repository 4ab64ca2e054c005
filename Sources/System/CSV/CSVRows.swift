import AggKit
import CCSV

/// The rows of a CSV text, without those that are blank.
package struct CSVRows {
    /// Gathers what libcsv's callbacks report.
    private final class Collector {
        var rows: [[String]] = []
        var row: [String] = []

        static func at(_ pointer: UnsafeMutableRawPointer?) -> Collector? {
            pointer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
        }

        func addField(_ bytes: UnsafeRawBufferPointer) {
            if row.count < mostColumns { row.append(String(decoding: bytes, as: UTF8.self)) }
        }

        func endRow() {
            if rows.count <= mostRows, row.contains(where: { !$0.isEmpty }) { rows.append(row) }
            row = []
        }
    }

    private static let mostRows = 1_000_000
    /// Further columns are dropped, so that a line of commas cannot fill the memory.
    private static let mostColumns = 32
    /// The step by which libcsv grows a field. Its own 128 bytes would make a long field slow.
    private static let blockSize = 1 << 20

    package let rows: [[String]]
    /// Whether the text ends inside quotes. The row with the open quote is then left out.
    package let hasOpenQuote: Bool

    package init(_ utf8: ArraySlice<UInt8>, delimiter: UInt8) throws {
        let csv = try LibCSV()
        var parser = csv_parser()
        _ = csv.initialize(&parser, 0)
        defer { csv.free(&parser) }
        csv.setDelimiter(&parser, delimiter)
        csv.setBlockSize(&parser, Self.blockSize)

        let collector = Collector()
        let context = Unmanaged.passUnretained(collector).toOpaque()
        let onField: LibCSV.OnField = { Collector.at($2)?.addField(UnsafeRawBufferPointer(start: $0, count: $1)) }
        let onRowEnd: LibCSV.OnRowEnd = { Collector.at($1)?.endRow() }
        let parsed = utf8.withUnsafeBytes { csv.parse(&parser, $0.baseAddress, $0.count, onField, onRowEnd, context) }
        guard parsed == utf8.count else { throw AggError(.failed, "There is not enough memory to read the table.") }
        // Strict only at the end: exports hold stray quotes, but one that is never closed has swallowed rows.
        parser.options = UInt8(CSV_STRICT | CSV_STRICT_FINI)
        hasOpenQuote = csv.finish(&parser, onField, onRowEnd, context) != 0
        rows = collector.rows
        guard rows.count <= Self.mostRows else {
            throw AggError(
                .failed, "The table has more than \(Self.mostRows) rows.", remedy: "Split it into several files.")
        }
    }
}
