import Platform

/// The pages of a database as of its last commit, read without SQLite, so that damage to one hides no other.
///
/// The numbers below are from SQLite's file format (sqlite.org/fileformat2.html).
package final class RawPages {
    private static let logHeaderSize = 32
    private static let frameHeaderSize = 24

    package let pageSize: Int
    /// Pages are numbered from 1.
    package private(set) var count: Int

    private let path: Path
    private let file: Descriptor
    private let log: Descriptor?
    /// Where in the log each page that it holds begins.
    private var logOffsets: [Int: Int] = [:]

    package init(file path: Path, pageSize: Int) throws {
        self.path = path
        self.pageSize = pageSize
        count = ((path.status?.size ?? 0) + pageSize - 1) / pageSize
        file = try path.openForReading()
        log = (path + "-wal").exists ? try (path + "-wal").openForReading() : nil
        if let log { try findCommittedFrames(in: log) }
    }

    deinit {
        file.close()
        log?.close()
    }

    /// A page's bytes, with zeros for whatever the file lacks or the disk cannot read.
    func bytes(ofPage number: Int) -> [UInt8] {
        let start = logOffsets[number] ?? (number - 1) * pageSize
        let source = logOffsets[number] == nil ? file : log
        let found = (try? source?.read(start..<start + pageSize, naming: path.description)) ?? []
        return found + [UInt8](repeating: 0, count: pageSize - found.count)
    }

    /// The pages that are not known to be free. A free page still holds the rows that were deleted from it.
    package func pagesInUse() -> [Int] {
        let entrySize = 5
        let freeEntry: [UInt8] = [2, 0, 0, 0, 0]
        let entriesPerMap = pageSize / entrySize
        var free: Set<Int> = []
        // Only a file that can shrink has pointer maps. In any other, page 2 begins a tree.
        let hasPointerMaps = TreePage(2, in: self) == nil
        for map in stride(from: 2, through: hasPointerMaps ? count : 0, by: entriesPerMap + 1) {
            let entries = bytes(ofPage: map)
            free.insert(map)
            for index in 0..<entriesPerMap where entries.dropFirst(index * entrySize).starts(with: freeEntry) {
                free.insert(map + 1 + index)
            }
        }
        return stride(from: 1, through: count, by: 1).filter { !free.contains($0) }
    }

    private func findCommittedFrames(in log: Descriptor) throws {
        let name = (path + "-wal").description
        let salt = try log.read(16..<24, naming: name)
        var uncommitted: [Int: Int] = [:]
        for start in stride(from: Self.logHeaderSize, to: .max, by: Self.frameHeaderSize + pageSize) {
            let header = try log.read(start..<start + Self.frameHeaderSize, naming: name)
            // A frame with another salt is left over from before the log was last restarted.
            guard header.count == Self.frameHeaderSize, header[8..<16] == salt[...] else { return }
            uncommitted[header[0..<4].bigEndian] = start + Self.frameHeaderSize
            let pagesAfterCommit = header[4..<8].bigEndian
            guard pagesAfterCommit > 0 else { continue }
            logOffsets.merge(uncommitted) { _, later in later }
            uncommitted = [:]
            // A damaged frame may claim any size.
            count = min(pagesAfterCommit, count + logOffsets.count)
        }
    }
}
