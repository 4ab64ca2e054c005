/// One row as SQLite lays it out on disk (section 2.1 of its file format), read without SQLite.
struct Record {
    private var columns: [(type: Int, content: ArraySlice<UInt8>)] = []

    /// Returns `nil` if the bytes are not a whole record.
    init?(_ bytes: ArraySlice<UInt8>) {
        var header = bytes
        guard let headerSize = header.takeVarint(), (1..<128).contains(headerSize) else { return nil }
        header = header.prefix(headerSize - 1)
        var content = bytes.dropFirst(headerSize)
        while let type = header.takeVarint() {
            let size = type >= 12 ? (type - 12) / 2 : [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0][type]
            guard size <= content.count else { return nil }
            columns.append((type, content.prefix(size)))
            content = content.dropFirst(size)
        }
    }

    var count: Int { columns.count }

    subscript(text index: Int) -> String? {
        let (type, content) = columns[index]
        return type >= 13 && type % 2 == 1 ? String(validating: content, as: UTF8.self) : nil
    }

    /// The column's value, taken to be no less than zero.
    subscript(integer index: Int) -> Int? {
        let (type, content) = columns[index]
        return switch type {
        case 1...6: content.bigEndian
        case 8, 9: type - 8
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
