import AggKit
import Glibc

/// A lock on a file that is taken at once or not at all. It ends with the value, or with the process.
package struct FileLock: ~Copyable {
    package enum Mode: Sendable {
        case shared, exclusive
    }

    private let descriptor: Descriptor

    /// Returns `nil` if someone else holds the lock. The file is created if need be.
    package init?(_ file: Path, mode: Mode) throws {
        let number = retryingInterrupts { open(file.description, O_RDWR | O_CREAT | O_CLOEXEC, 0o600) }
        guard number >= 0 else { throw AggError.system("write \(file)") }
        let operation = mode == .shared ? LOCK_SH : LOCK_EX
        guard flock(number, operation | LOCK_NB) == 0 else {
            let code = errno
            Descriptor(number).close()
            if code == EWOULDBLOCK { return nil }
            throw AggError.system("lock \(file)", code: code)
        }
        descriptor = Descriptor(number)
    }

    deinit { descriptor.close() }

    package consuming func release() {}
}
