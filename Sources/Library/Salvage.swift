import AggKit
import Platform

/// Recovers the user's choices from a library that SQLite will no longer open.
///
/// It reads every page on its own and keeps each record shaped like a row of `choices`, so it needs neither the
/// header nor the schema. Outdated copies from freed pages do no harm, because the later stamp wins.
package struct Salvage {
    private let pages: [UInt8]
    private static let pageSize = Library.pageSize

    package static func choices(in file: Path) throws -> [Choice] {
        var pages = try file.read()
        pages += [UInt8](repeating: 0, count: (pageSize - pages.count % pageSize) % pageSize)
        let log = (file + "-wal").exists ? try (file + "-wal").read() : []
        // The log has a 32-byte header, then frames of a 24-byte header and a page.
        for start in stride(from: 56, through: log.count - pageSize, by: pageSize + 24) {
            pages += log[start..<start + pageSize]
        }
        let salvage = Salvage(pages: pages)
        return stride(from: 0, to: pages.count, by: pageSize).flatMap(salvage.records(onPageAt:))
            .compactMap(choice(from:)).filter(\.isWellFormed)
    }

    private func records(onPageAt start: Int) -> [ArraySlice<UInt8>] {
        let page = pages[start..<start + Self.pageSize]
        let tableLeaf: UInt8 = 0x0D
        guard page.first == tableLeaf else { return [] }
        return (0..<min(page.dropFirst(3).prefix(2).bigEndian, Self.pageSize / 4)).compactMap { index in
            var cell = page.dropFirst(page.dropFirst(8 + index * 2).prefix(2).bigEndian)
            guard let size = cell.takeVarint(), cell.takeVarint() != nil, size < 1_000_000 else { return nil }
            return size <= Self.pageSize - 35 ? cell.prefix(size) : overflowing(cell, size: size)
        }
    }

    /// Follows a long record through its overflow pages, as section 1.6 of SQLite's file format describes.
    private func overflowing(_ cell: ArraySlice<UInt8>, size: Int) -> ArraySlice<UInt8> {
        let least = (Self.pageSize - 12) * 32 / 255 - 23
        let fitted = least + (size - least) % (Self.pageSize - 4)
        let local = fitted <= Self.pageSize - 35 ? fitted : least
        var record = Array(cell.prefix(local))
        var next = cell.dropFirst(local).prefix(4).bigEndian
        while record.count < size, next > 0, next <= pages.count / Self.pageSize {
            let page = pages.dropFirst((next - 1) * Self.pageSize).prefix(Self.pageSize)
            record += page.dropFirst(4)
            next = page.prefix(4).bigEndian
        }
        return record.prefix(size)
    }

    private static func choice(from record: ArraySlice<UInt8>) -> Choice? {
        var header = record
        guard let headerSize = header.takeVarint(), headerSize < 40 else { return nil }
        header = header.prefix(max(headerSize - 1, 0))
        var content = record.dropFirst(headerSize)
        let types = Array(sequence(state: header) { $0.takeVarint() })
        func text(_ type: Int) -> String? {
            guard type >= 13, type % 2 == 1, content.count >= (type - 13) / 2 else { return nil }
            defer { content = content.dropFirst((type - 13) / 2) }
            return String(validating: content.prefix((type - 13) / 2), as: UTF8.self)
        }
        guard types.count == 6, let kind = text(types[0]).flatMap(Choice.Kind.init), let key = text(types[1]),
            case let value = text(types[2]), value != nil || types[2] == 0,
            let width = [1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0][types[3]]
        else { return nil }
        return Choice(kind: kind, key: key, value: value, stamp: types[3] == 9 ? 1 : content.prefix(width).bigEndian)
    }
}

extension ArraySlice<UInt8> {
    fileprivate var bigEndian: Int { reduce(0) { $0 &<< 8 | Int($1) } }

    fileprivate mutating func takeVarint() -> Int? {
        var value = 0
        for _ in 0..<8 {
            guard let byte = popFirst() else { return nil }
            value = value << 7 | Int(byte & 0x7F)
            if byte < 0x80 { return value }
        }
        return nil
    }
}
