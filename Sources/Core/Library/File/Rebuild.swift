import AggKit
import Model
import Platform
import Support

/// Replaces a damaged library with a new one that holds the choices found in it.
///
/// The new one is built aside. Once it is whole it takes the name ``LibraryFile/replacement``, and from then on
/// whoever opens the library finishes the swap. So an interruption leaves the damaged library or the new one.
struct Rebuild {
    let file: LibraryFile

    /// - Parameter inode: That of the file which was found damaged.
    /// - Returns: Where that file is kept, or `nil` if another process has replaced it since.
    func run(ifInodeIs inode: UInt?) throws -> Path? {
        let lock = try file.lock(.exclusive)
        guard file.path.inode == inode else { return nil }
        if !file.replacement.exists {
            let choices = try Salvage(migrations: file.migrations).choices(in: file.path)
            try file.build(at: file.replacement) { try $0.choices.merge(choices, from: .salvaged) }
        }
        let kept = try swap()
        lock.release()
        return kept
    }

    /// Moves the damaged file aside and the replacement in. Each step may have been done before.
    func swap() throws -> Path {
        var number = file.clock.now.unixTime
        while keptFile(number).exists { number += 1 }
        let kept = keptFile(number)
        if file.log.exists { try file.log.move(to: kept + "-wal") }
        try (file.path + "-shm").remove()
        if file.path.exists { try file.path.move(to: kept) }
        try file.replacement.move(to: file.path)
        return kept
    }

    private func keptFile(_ number: Int) -> Path { file.path + ".damaged-\(number)" }
}
