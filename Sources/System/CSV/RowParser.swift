import AggKit
import CCSV

/// Reads one row of CSV at a time with libcsv.
final class RowParser {
    struct Row {
        let fields: [String]
        /// The position in the text at which the next row begins.
        let end: Int
    }

    /// Gathers what libcsv's callbacks report.
    private final class Collector {
        var fields: [String] = []
        var isComplete = false

        static func at(_ pointer: UnsafeMutableRawPointer?) -> Collector? {
            pointer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
        }

        func addField(_ bytes: UnsafeRawBufferPointer) {
            if fields.count < mostColumns { fields.append(String(decoding: bytes, as: UTF8.self)) }
        }
    }

    /// Further columns are dropped, so that a line of commas cannot fill the memory.
    private static let mostColumns = 32
    /// The step by which libcsv grows a field. Its own 128 bytes would make a long field slow.
    private static let blockSize = 1 << 20

    private let csv: LibCSV
    private var parser = csv_parser()

    init(delimiter: UInt8) throws {
        csv = try LibCSV()
        _ = csv.initialize(&parser, 0)
        csv.setDelimiter(&parser, delimiter)
        csv.setBlockSize(&parser, Self.blockSize)
    }

    deinit { csv.free(&parser) }

    /// Returns `nil` if the text ends inside the row's quotes or, when `isStrict`, if a quote is out of place.
    func firstRow(of text: ArraySlice<UInt8>, isStrict: Bool) throws -> Row? {
        let collector = Collector()
        let context = Unmanaged.passUnretained(collector).toOpaque()
        let onField: LibCSV.OnField = { Collector.at($2)?.addField(UnsafeRawBufferPointer(start: $0, count: $1)) }
        let onRowEnd: LibCSV.OnRowEnd = { Collector.at($1)?.isComplete = true }
        defer {
            // Finishing leniently clears what a failure has left in the parser.
            parser.options = 0
            withExtendedLifetime(collector) { _ = csv.finish(&parser, onField, onRowEnd, context) }
        }

        // A blank line is reported as a row too, so that it is not taken for the start of the next.
        parser.options = UInt8(CSV_REPALL_NL | (isStrict ? CSV_STRICT : 0))
        var rest = text
        while !rest.isEmpty {
            let line = rest.firstLine
            let parsed = line.withUnsafeBytes {
                csv.parse(&parser, $0.baseAddress, $0.count, onField, onRowEnd, context)
            }
            if parser.status == CSV_EPARSE { return nil }
            guard parsed == line.count else {
                throw AggError(.failed, "There is not enough memory to read the table.")
            }
            if collector.isComplete { return Row(fields: collector.fields, end: line.endIndex) }
            rest = rest[line.endIndex...]
        }
        parser.options = UInt8(CSV_STRICT | CSV_STRICT_FINI)
        guard csv.finish(&parser, onField, onRowEnd, context) == 0 else { return nil }
        return Row(fields: collector.fields, end: text.endIndex)
    }
}

extension ArraySlice<UInt8> {
    /// The bytes up to and including the first line break.
    var firstLine: Self {
        let lineBreak = firstIndex { $0 == UInt8(ascii: "\n") || $0 == UInt8(ascii: "\r") }
        return lineBreak.map { self[...$0] } ?? self
    }
}
