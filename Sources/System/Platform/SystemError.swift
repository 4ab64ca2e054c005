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

/// The process's environment variables. An empty value counts as unset.
package enum Environment {
    package static subscript(name: String) -> String? {
        getenv(name).flatMap { String(cString: $0).nonBlank }
    }

    /// Every variable, as a child process would inherit it.
    package static var all: [String: String] {
        var variables: [String: String] = [:]
        var entry = environ
        while let text = entry.pointee {
            if let (name, value) = String(cString: text).cut(at: "=") { variables[name] = value }
            entry += 1
        }
        return variables
    }

    package static var home: Path { Path(Self["HOME"] ?? "/") }

    /// An XDG base directory: the variable's value if it is absolute, else `fallback` under the home.
    package static func directory(_ variable: String, fallback: String) -> Path {
        Self[variable].flatMap { $0.hasPrefix("/") ? Path($0) : nil } ?? home / fallback
    }

    /// The folders of `PATH`.
    package static var searchPath: [Path] { (Self["PATH"] ?? "").split(separator: ":").map { Path(String($0)) } }

    /// The running program.
    package static var executable: Path { Path("/proc/self/exe").resolved }
}
