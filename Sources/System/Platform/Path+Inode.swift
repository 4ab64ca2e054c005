import AggKit
import Glibc

extension Path {
    /// Tells the file that is here from one that has replaced it.
    package var inode: UInt? { information.map { UInt($0.st_ino) } }

    /// Whether this is a plain file, and not a pipe or a device, which reading could wait on for ever.
    package var isRegularFile: Bool { information.map { $0.st_mode & S_IFMT == S_IFREG } ?? false }

    private var information: stat? {
        var information = stat()
        return stat(description, &information) == 0 ? information : nil
    }
}
