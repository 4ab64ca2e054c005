import AggKit
import Platform
import Support

/// Recovers the user's choices from a library that SQLite will no longer open.
///
/// It reads every page on its own and keeps each record shaped like one that holds a choice, so it needs
/// neither the header nor the schema. Outdated copies from freed pages do no harm, because the later stamp wins.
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
        return try stride(from: 0, to: pages.count, by: pageSize).flatMap(salvage.records(onPageAt:))
            .compactMap(Record.init).compactMap(Choice.init(salvaged:)).filter(\.isWellFormed)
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
}

extension Choice {
    /// Reads a row of `choices` or, as a second chance for a subscription, of `feeds`.
    fileprivate init?(salvaged row: Record) throws {
        if row.count == 6, let kind = row[text: 0].flatMap(Kind.init), let key = row[text: 1],
            let stamp = row[integer: 3]
        {
            self.init(kind: kind, key: key, value: row[text: 2], stamp: stamp)
        } else if row.count == 22, row[integer: 3] == 1, let key = row[text: 1], let address = row[text: 2],
            let tags = row[text: 6]
        {
            let subscription = Subscription(
                address: address.withoutCredentials, name: row[text: 5],
                tags: tags.split(separator: "\n").map(String.init), wantsFullText: row[integer: 7] == 1)
            // The lowest stamp, so that any choice that survives wins.
            self.init(kind: .subscription, key: key, value: try subscription.jsonText(), stamp: 1)
        } else {
            return nil
        }
    }
}
