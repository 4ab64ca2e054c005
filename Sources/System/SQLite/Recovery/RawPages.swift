import Platform

/// The pages of a database that SQLite will no longer open, and of its log.
///
/// Each page is read on its own, so neither the header nor the schema is needed. Freed pages yield outdated rows.
package struct RawPages {
    private static let logHeaderSize = 32
    private static let frameHeaderSize = 24
    private static let tableLeaf: UInt8 = 0x0D
    private static let recordSizeLimit = 1_000_000

    private var bytes: [UInt8]
    private let pageSize: Int

    package init(file: Path, pageSize: Int) throws {
        self.pageSize = pageSize
        bytes = try file.read()
        let missing = (pageSize - bytes.count % pageSize) % pageSize
        bytes += [UInt8](repeating: 0, count: missing)

        let logFile = file + "-wal"
        let log = logFile.exists ? try logFile.read() : []
        let firstPage = Self.logHeaderSize + Self.frameHeaderSize
        for start in stride(from: firstPage, through: log.count - pageSize, by: pageSize + Self.frameHeaderSize) {
            bytes += log[start..<start + pageSize]
        }
    }

    /// Visits every row of every table that can still be read.
    package func forEachRecord(_ visit: (Record) throws -> Void) rethrows {
        for start in stride(from: 0, to: bytes.count, by: pageSize) where bytes[start] == Self.tableLeaf {
            for cell in cells(on: bytes[start..<start + pageSize]) {
                if let record = Record(cell) { try visit(record) }
            }
        }
    }

    private var largestLocalRecord: Int { pageSize - 35 }

    private func cells(on page: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] {
        let count = min(page.dropFirst(3).prefix(2).bigEndian, pageSize / 4)
        return (0..<count).compactMap { index in
            let offset = page.dropFirst(8 + index * 2).prefix(2).bigEndian
            var cell = page.dropFirst(offset)
            guard let size = cell.takeVarint(), size < Self.recordSizeLimit else { return nil }
            let hasRowID = cell.takeVarint() != nil
            guard hasRowID else { return nil }
            return size <= largestLocalRecord ? cell.prefix(size) : overflowing(cell, size: size)
        }
    }

    /// Follows a long record through its overflow pages, as section 1.6 of SQLite's file format describes.
    private func overflowing(_ cell: ArraySlice<UInt8>, size: Int) -> ArraySlice<UInt8> {
        let least = (pageSize - 12) * 32 / 255 - 23
        let fitted = least + (size - least) % (pageSize - 4)
        let local = fitted <= largestLocalRecord ? fitted : least
        var record = Array(cell.prefix(local))
        var next = cell.dropFirst(local).prefix(4).bigEndian
        while record.count < size, next > 0, next <= bytes.count / pageSize {
            let page = bytes.dropFirst((next - 1) * pageSize).prefix(pageSize)
            record += page.dropFirst(4)
            next = page.prefix(4).bigEndian
        }
        return record.prefix(size)
    }
}
