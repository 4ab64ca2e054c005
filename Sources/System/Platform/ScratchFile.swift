import AggKit
import CLinux
import Glibc
import Synchronization

/// Keeps bytes on disk until they are taken back. The file has no name, so nothing outlives the process.
package final class ScratchFile: Sendable {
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

    /// - Returns: Where the bytes are.
    package func put(_ bytes: [UInt8]) throws -> Range<Int> {
        let start = end.add(bytes.count, ordering: .relaxed).oldValue
        let count = retryingInterrupts { pwrite(file.number, bytes, bytes.count, start) }
        guard count == bytes.count else {
            throw AggError.system("write in \(folder)", code: count < 0 ? errno : ENOSPC)
        }
        return start..<start + count
    }

    /// Gives the bytes back, and their space to the file system if it can take it.
    package func take(_ range: Range<Int>) throws -> [UInt8] {
        defer { _ = fallocate(file.number, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, range.lowerBound, range.count) }
        return try [UInt8](unsafeUninitializedCapacity: range.count) { buffer, count in
            let result = retryingInterrupts { pread(file.number, buffer.baseAddress, range.count, range.lowerBound) }
            guard result == range.count else { throw AggError.system("read in \(folder)") }
            count = result
        }
    }
}
