import Platform

/// What a confined program and its children may do, besides running on the system's libraries in a scratch folder.
package struct SandboxPolicy: Sendable, Hashable {
    /// Files and folders that it may read and run.
    package var readable: [Path] = []
    /// Files and folders that it may also change.
    package var writable: [Path] = []
    /// Folders that stay closed even if a folder above them is open.
    package var hidden: [Path] = []
    /// Whether it may open internet sockets. It never gets a Unix socket, which would reach the user's other programs.
    package var allowsNetwork = false
    /// Whether its ``Supervisor`` notes each file that it tries. That slows it, and lets a signal interrupt such a call.
    package var watchesFiles = false
    /// The most memory that each process may map, in bytes.
    package var memoryLimit: Int?
    /// Tests lower this to stand in for an older kernel. At 0 files are not confined at all.
    package var landlockVersion = Landlock.version

    package init() {}

    /// All that it may read, besides what it needs in order to run.
    var openedPaths: [Path] { readable + writable }
}

extension Path {
    /// Whether `other` is this path or lies beneath it, going by their text.
    package func contains(_ other: Path) -> Bool {
        guard other.description.hasPrefix(description) else { return false }
        return other == self || other.description.utf8.starts(with: (self / "").description.utf8)
    }
}
