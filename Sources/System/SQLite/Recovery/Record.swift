/// One row as SQLite lays it out on disk (section 2.1 of its file format), read without SQLite.
package struct Record {
    private struct Column {
        let serialType: Int
        let content: ArraySlice<UInt8>
    }

    /// The sizes of the serial types below 12, from which on the type holds the size.
    private static let fixedSizes = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0]

    private var columns: [Column] = []

    /// Returns `nil` if the bytes are not a whole record.
    init?(_ bytes: ArraySlice<UInt8>) {
        var header = bytes
        guard let headerSize = header.takeVarint(), (1..<128).contains(headerSize) else { return nil }
        header = header.prefix(headerSize - 1)
        var content = bytes.dropFirst(headerSize)
        while let type = header.takeVarint() {
            let size = type >= 12 ? (type - 12) / 2 : Self.fixedSizes[type]
            guard size <= content.count else { return nil }
            columns.append(Column(serialType: type, content: content.prefix(size)))
            content = content.dropFirst(size)
        }
    }

    package var count: Int { columns.count }

    package func text(at index: Int) -> String? {
        let column = columns[index]
        let isText = column.serialType >= 13 && column.serialType % 2 == 1
        return isText ? String(validating: column.content, as: UTF8.self) : nil
    }

    /// The column's value, taken to be no less than zero.
    package func integer(at index: Int) -> Int? {
        let column = columns[index]
        return switch column.serialType {
        case 1...6: column.content.bigEndian
        case 8: 0
        case 9: 1
        default: nil
        }
    }
}

extension ArraySlice<UInt8> {
    var bigEndian: Int { reduce(0) { $0 &<< 8 | Int($1) } }

    mutating func takeVarint() -> Int? {
        var value = 0
        for _ in 0..<8 {
            guard let byte = popFirst() else { return nil }
            value = value << 7 | Int(byte & 0x7F)
            if byte < 0x80 { return value }
        }
        return nil
    }
}
