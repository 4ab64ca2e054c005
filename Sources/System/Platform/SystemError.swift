import AggKit
import Glibc

extension AggError {
    /// Explains a failed system call, as in "Could not write /a/b: No space left on device."
    package static func system(_ action: String, code: Int32 = errno) -> AggError {
        let remedy: String? =
            switch code {
            case ENOSPC, EDQUOT, EFBIG: "Free some disk space and try again."
            case EACCES, EPERM, EROFS: "Check its permissions."
            case EMFILE, ENFILE: "Raise the limit on open files, as `ulimit -n` does."
            case ENOENT, ENOTDIR, EISDIR: "Check the path."
            default: nil
            }
        let cause = SystemError(code: code)
        var error = AggError(code == ENOENT ? .notFound : .failed, "Could not \(action): \(cause).", remedy: remedy)
        error.cause = cause
        return error
    }
}

/// The `errno` of a failed system call.
package struct SystemError: Error, CustomStringConvertible {
    package let code: Int32

    package var description: String { String(cString: strerror(code)) }
}

/// Repeats a system call that a signal interrupted.
package func retryingInterrupts<Result: SignedInteger>(_ call: () -> Result) -> Result {
    while true {
        let result = call()
        if result != -1 || errno != EINTR { return result }
    }
}
