import AggKit
import CLinux
import Glibc
import Synchronization

/// Keeps bytes on disk for as long as they are wanted. The file has no name, so nothing outlives the process.
package final class ScratchFile: Sendable {
    /// Bytes in the file. Their space goes back to the file system, if that can take it, when the piece is let go.
    package final class Piece: Sendable {
        private let owner: ScratchFile
        private let range: Range<Int>

        fileprivate init(_ range: Range<Int>, of owner: ScratchFile) {
            self.owner = owner
            self.range = range
        }

        deinit {
            let mode = FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE
            _ = fallocate(owner.file.number, mode, range.lowerBound, range.count)
        }

        package func read() throws -> [UInt8] { try owner.read(range) }
    }

    private let folder: Path
    private let file: Descriptor
    private let end = Atomic(0)

    package init(in folder: Path) throws {
        try folder.createDirectory()
        var name = (folder / ".scratch-XXXXXX").description.utf8CString.map { $0 }
        let number = mkstemp(&name)
        guard number >= 0 else { throw AggError.system("write in \(folder)") }
        unlink(name)
        _ = fcntl(number, F_SETFD, FD_CLOEXEC)
        self.folder = folder
        file = Descriptor(number)
    }

    deinit { file.close() }

    package func put(_ bytes: [UInt8]) throws -> Piece {
        let start = end.add(bytes.count, ordering: .relaxed).oldValue
        let count = retryingInterrupts { pwrite(file.number, bytes, bytes.count, start) }
        guard count == bytes.count else {
            throw AggError.system("write in \(folder)", code: count < 0 ? errno : ENOSPC)
        }
        return Piece(start..<start + count, of: self)
    }

    private func read(_ range: Range<Int>) throws -> [UInt8] {
        let bytes = try file.read(range, naming: "in \(folder)")
        guard bytes.count == range.count else { throw AggError.system("read in \(folder)", code: EIO) }
        return bytes
    }
}
