import AggKit
import CLinux
import Glibc

extension Path {
    /// Gives the file a new name in one step, unless that name is taken. A kill leaves it under one name or the other.
    ///
    /// On a file system that cannot do that, such as NFS, it falls back on ``moveUnlessTaken(to:)``.
    ///
    /// - Returns: Whether it was renamed.
    package func renameUnlessTaken(to destination: Path) throws -> Bool {
        let status = renameat2(AT_FDCWD, description, AT_FDCWD, destination.description, agg_rename_no_replace)
        guard status != 0 else { return true }
        switch errno {
        case EEXIST: return false
        case EINVAL, ENOSYS: return try moveUnlessTaken(to: destination)
        case let code: throw AggError.system("write \(destination)", code: code)
        }
    }
}
