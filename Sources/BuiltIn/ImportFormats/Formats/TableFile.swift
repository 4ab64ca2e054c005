import AggKit
import CSV
import Support

/// What the rows of one service's CSV mean.
protocol TableFormat {
    /// Returns `nil` unless the table is this service's, and its content begins at `row` or below it.
    init?(recognizing row: [String])

    /// Whether the row by which the table was recognised holds names rather than content.
    static var isRecognizedByHeader: Bool { get }

    func add(_ row: [String], to contents: inout ImportContents)
}

/// A service's CSV, as it was exported or as a spreadsheet saved it again.
enum TableFile {
    private static var formats: [any TableFormat.Type] {
        [ReadingList.self, MastodonFollows.self, YouTubeChannels.self]
    }
    private static let delimiters = Array(",;\t".utf8)
    /// How much of a file is searched for a known row.
    private static let openingSize = 8192

    /// Returns `nil` if the text is no table.
    static func read(_ utf8: [UInt8], of file: ImportFile) throws -> ImportContents? {
        let opening = utf8.prefix(openingSize)
        var unknownHeader: [String]?
        for delimiter in delimiters where opening.contains(delimiter) {
            let rows = try CSVRows(opening, delimiter: delimiter).rows
            if let (format, start) = format(of: rows) {
                return contents(of: try CSVRows(utf8[...], delimiter: delimiter), from: start, as: format, of: file)
            }
            unknownHeader = unknownHeader ?? rows.first.flatMap { namesLinks($0) ? $0 : nil }
        }
        // Whether its links are feeds or saved pages would be a guess.
        guard let unknownHeader, file.isChosen else { return nil }
        let columns = unknownHeader.joined(separator: ", ").singleLine.shortened(to: 200)
        throw AggError(
            .unreadable, "\(file.name) is a table with columns that agg does not know: \(columns).",
            remedy: "For saved links, name them url, title and time_added. For feeds, give one address on each line.")
    }

    /// The table's format, and the position of its first row of content.
    private static func format(of rows: [[String]]) -> (format: any TableFormat, start: Int)? {
        for (position, row) in rows.enumerated() {
            for kind in formats {
                guard let format = kind.init(recognizing: row) else { continue }
                return (format, kind.isRecognizedByHeader ? position + 1 : position)
            }
        }
        return nil
    }

    private static func contents(of table: CSVRows, from start: Int, as format: any TableFormat, of file: ImportFile)
        -> ImportContents
    {
        var contents = ImportContents()
        for row in table.rows.dropFirst(start) { format.add(row, to: &contents) }
        for line in table.brokenLines {
            contents.skip(
                line, because: "Rows with a quotation mark that is never closed",
                remedy: "Mend them in \(file.name), and import it again.")
        }
        return contents
    }

    private static func namesLinks(_ row: [String]) -> Bool {
        row.count > 1 && TableHeader(row).column(["url", "link", "href", "address", "xmlurl", "feedurl"]) != nil
    }
}

/// The names of a table's columns, in lower case and with only their letters.
struct TableHeader {
    private let names: [String]

    init(_ row: [String]) { names = row.map { $0.lowercased().filter(\.isLetter) } }

    /// The position of the first of these names that the table has.
    func column(_ wanted: [String]) -> Int? { wanted.lazy.compactMap { names.firstIndex(of: $0) }.first }
}

extension [String] {
    /// The row's cell in that column, unless it is missing or blank.
    subscript(cell column: Int?) -> String? {
        guard let column, column < count else { return nil }
        return self[column].trimmed.nonBlank
    }
}
