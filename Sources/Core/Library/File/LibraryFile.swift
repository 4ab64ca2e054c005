import AggKit
import Model
import Platform
import SQLite
import Support

/// The library on disk: how it is created, opened and migrated.
///
/// Whoever writes holds ``lockFile`` shared. Whoever creates, migrates or replaces the file holds it alone.
struct LibraryFile: Sendable {
    /// Another process holds the lock, and the caller should try again.
    struct Locked: Error {}

    static let pageSize = 16_384
    /// How long SQLite waits for a lock before the caller is asked whether to go on waiting.
    private static let busyTimeout = Duration.milliseconds(100)
    /// How long a waiting writer may take to notice its turn: within ``busyTimeout``, SQLite sleeps 25 ms at most.
    static let longestPoll = Duration.milliseconds(30)

    let path: Path
    let defaultFeeds: [FeedKey]
    let clock: any WallClock
    var migrations = Schema.migrations
    /// A listing reads most pages once, and reusing a small cache is faster than touching fresh memory.
    var readCacheKilobytes = 1000

    var log: Path { path + "-wal" }
    var lockFile: Path { path + ".lock" }
    /// A rebuilt library that is whole, and has yet to take the place of the damaged one.
    var replacement: Path { path + ".salvaged" }

    var exists: Bool { path.exists || replacement.exists }

    /// Changes with every commit.
    var version: String { "\(path.status?.version ?? "") \(log.status?.version ?? "")" }

    /// A writer holds the lock file while it waits. If that cannot be opened, the next write says why.
    var hasWaitingWriter: Bool { (try? lock(.exclusive).release()) == nil }

    func lock(_ mode: FileLock.Mode) throws -> FileLock {
        try path.parent.createDirectory()
        guard let lock = try FileLock(lockFile, mode: mode) else { throw Locked() }
        return lock
    }

    func openForWriting() throws -> OpenLibrary {
        try makeSureItExists()
        let library = try connect()
        if try format(of: library.connection) < migrations.count { try migrate(library.connection) }
        // Changed pages wait in the cache until the commit, so a writer wants a large one.
        try library.connection.execute("PRAGMA cache_size = -10000; PRAGMA synchronous = NORMAL")
        try library.connection.execute("PRAGMA journal_size_limit = 32000000; PRAGMA secure_delete = FAST")
        return library
    }

    /// Reading works where writing cannot: in a read-only folder, on a full disk, or behind a stopped writer.
    func openForReading() throws -> OpenLibrary {
        try makeSureItExists()
        let library = try connectForReading()
        if try format(of: library.connection) < migrations.count {
            do {
                try migrate(library.connection)
            } catch {
                // A fault of the migration itself fails again here, and the next write reports any other.
                return try migratedCopy(of: library.connection)
            }
        }
        try library.connection.execute("PRAGMA cache_size = -\(readCacheKilobytes)")
        return library
    }

    /// The library's format, which is one that this program can use or migrate.
    @discardableResult
    func format(of connection: Connection) throws -> Int {
        let format = try connection.integer("PRAGMA user_version") ?? 0
        guard format > 0 else { throw AggError.damagedLibrary(path, "it is not an agg library") }
        guard format <= migrations.count else { throw AggError.newerLibrary(path, format: format) }
        return format
    }

    /// Builds a library aside and then moves it to `destination`, so that no process ever sees half of one.
    func build(at destination: Path, filling fill: (Transaction) throws -> Void) throws {
        let draft = path + ".new"
        // One that was interrupted may have left these.
        for suffix in ["-journal", "-wal", "-shm"] { try (draft + suffix).remove() }
        try draft.write([])
        do {
            try write(draft, filling: fill)
            try draft.move(to: destination)
        } catch {
            try draft.remove()
            throw error
        }
    }

    private func write(_ draft: Path, filling fill: (Transaction) throws -> Void) throws {
        let connection = try Connection(file: draft)
        try connection.execute("PRAGMA journal_mode = OFF; PRAGMA page_size = \(Self.pageSize)")
        try connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
        try connection.write {
            try connection.execute(migrations.map(\.script).joined() + "PRAGMA user_version = \(migrations.count)")
            let transaction = Transaction(database: connection, now: clock.now)
            try transaction.choices.subscribeByDefault(to: defaultFeeds)
            try fill(transaction)
        }
        try connection.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
    }

    private func makeSureItExists() throws {
        if replacement.exists || !path.exists {
            let lock = try lock(.exclusive)
            if replacement.exists { _ = try Rebuild(file: self).swap() }
            if !path.exists { try build(at: path) { _ in } }
            lock.release()
        }
        // SQLite would take an emptied file for a new database.
        guard path.status?.size != 0 else { throw AggError.damagedLibrary(path, "it is empty") }
    }

    private func connect() throws -> OpenLibrary {
        let inode = path.inode
        let connection = try Connection(file: path)
        connection.setBusyTimeout(Self.busyTimeout)
        try connection.execute("PRAGMA temp_store = MEMORY")
        // The first read makes the log's side files, which is what fails on a full disk.
        try format(of: connection)
        return OpenLibrary(connection, validity: .whileInode(inode))
    }

    private func connectForReading() throws -> OpenLibrary {
        let isWritable = path.isWritable && path.parent.isWritable
        guard isWritable || log.exists else { return try connectFrozen() }
        do {
            return try connect()
        } catch let error as SQLiteError where error.kind == .noSpace || error.kind == .notWritable {
            let logHoldsCommits = log.status?.size ?? 0 > 0
            if logHoldsCommits { throw error }
            return try connectFrozen()
        }
    }

    private func connectFrozen() throws -> OpenLibrary {
        let validity = OpenLibrary.Validity.whileVersion(version)
        let connection = try Connection(frozen: path)
        try connection.execute("PRAGMA temp_store = MEMORY")
        return OpenLibrary(connection, validity: validity)
    }

    private func migrate(_ connection: Connection) throws {
        let lock = try lock(.exclusive)
        // Another process may have migrated it since it was opened.
        let found = try format(of: connection)
        if found < migrations.count {
            try backUp(connection, as: path + ".format-\(found).backup")
            // A backup that has been put back is not in this mode.
            try connection.execute("PRAGMA journal_mode = WAL")
            try makeShrinkable(connection)
            try applyMigrations(to: connection)
        }
        lock.release()
    }

    /// A file that began in format 1 cannot give space back until it has been written afresh.
    private func makeShrinkable(_ connection: Connection) throws {
        guard try connection.integer("PRAGMA auto_vacuum") == 0 else { return }
        do {
            try connection.rewrite()
        } catch let error as SQLiteError where error.kind == .noSpace {
            // It works as it is, and compacting it later does the same.
        }
        try connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    private func backUp(_ connection: Connection, as backup: Path) throws {
        try backup.write([])
        do {
            try connection.run("VACUUM INTO \(backup.description)")
        } catch {
            try backup.remove()
            throw error
        }
    }

    private func migratedCopy(of connection: Connection) throws -> OpenLibrary {
        let validity = OpenLibrary.Validity.whileVersion(version)
        let copy = try connection.temporaryCopy()
        try applyMigrations(to: copy)
        return OpenLibrary(copy, validity: validity)
    }

    private func applyMigrations(to connection: Connection) throws {
        for step in try format(of: connection)..<migrations.count {
            try connection.write {
                try migrations[step].apply(to: connection)
                try connection.execute("PRAGMA user_version = \(step + 1)")
            }
        }
    }
}
