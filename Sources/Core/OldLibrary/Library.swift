import AggKit
import FoundationEssentials
import Glibc
import Platform

/// Everything that `agg` has stored, in one SQLite file that several processes may use at once.
package actor Library {
    private var openConnection: Connection?
    private let executor = BlockingExecutor()

    package nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// Opens the library, creating it with `defaultFeeds` subscribed if there is none and migrating it if it is old.
    package init(file: Path, defaultFeeds: [String] = []) throws {
        try self.init(file: file, defaultFeeds: defaultFeeds, migrations: Schema.migrations)
    }

    init(file: Path, defaultFeeds: [String], migrations: [String]) throws {
        if !file.exists { try Self.create(file, defaultFeeds: defaultFeeds, migrations: migrations) }
        let isFrozen = !(file.isWritable && file.parent.isWritable) && !(file + "-wal").exists
        // SQLite would take an emptied file for a new database.
        guard file.status?.size != 0 else { throw AggError.damagedLibrary(file, "it is empty") }
        let connection = try Connection(file: file, isFrozen: isFrozen)
        try Self.migrate(connection, through: migrations)
        // A listing reads most pages once, and reusing a small cache is faster than touching fresh memory.
        try connection.execute("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -1000; PRAGMA temp_store = MEMORY")
        try connection.execute("PRAGMA journal_size_limit = 32000000")
        openConnection = connection
    }

    /// Folds the write-ahead log into the file. The library cannot be used afterwards.
    package func close() { openConnection = nil }

    var database: Connection {
        get throws {
            guard let openConnection else { throw CancellationError() }
            return openConnection
        }
    }

    /// A number that changes whenever another process changes the library.
    package func outsideVersion() throws -> Int { try database.integer("PRAGMA data_version") ?? 0 }

    /// A small fact that the program keeps for itself.
    package func note(_ key: String) throws -> String? {
        try database.first("SELECT value FROM notes WHERE key = \(key)") { $0.text() }
    }

    package func setNote(_ key: String, to value: String) throws {
        try database.run("INSERT OR REPLACE INTO notes VALUES (\(key), \(value))")
    }

    /// Builds the file aside and links it into place, so that no process ever sees half a library.
    private static func create(_ file: Path, defaultFeeds: [String], migrations: [String]) throws {
        let draft = file + ".new-\(UInt32.random(in: 0...UInt32.max))"
        try draft.write([])
        defer { unlink(draft.description) }
        do {
            let connection = try Connection(file: draft)
            try connection.execute("PRAGMA page_size = \(pageSize); PRAGMA journal_mode = OFF")
            try connection.write {
                try connection.execute(migrations.joined() + "PRAGMA user_version = \(migrations.count)")
                for key in defaultFeeds {
                    // Stamp 0 loses to any real choice, such as a removal on another device.
                    let value = try Subscription(address: key).jsonText()
                    try connection.run("INSERT INTO feeds (key, address, subscribed) VALUES (\(key), \(key), 1)")
                    try connection.run("INSERT INTO choices VALUES ('subscription', \(key), \(value), 0, NULL, NULL)")
                }
            }
            try connection.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
        }
        guard link(draft.description, file.description) != 0, errno != EEXIST else { return }
        // Some file systems have no hard links.
        try (file + ".lock").withLock { _ in if !file.exists { try draft.move(to: file) } }
    }

    static let pageSize = 16_384

    private static func migrate(_ connection: Connection, through migrations: [String]) throws {
        func version() throws -> Int { try connection.integer("PRAGMA user_version") ?? 0 }
        let (found, file) = (try version(), connection.file)
        guard found != migrations.count else { return }
        guard found > 0 else { throw AggError.damagedLibrary(file, "it is not an agg library") }
        guard found < migrations.count else {
            throw AggError(
                .failed, "\(file) was written by a newer agg (format \(found)) and has been left as it is.",
                remedy: "Upgrade agg, or point AGG_HOME at another folder.")
        }
        try (file + ".lock").withLock { _ in
            guard try version() == found else { return }
            let backup = file + ".format-\(found).backup"
            try backup.write([])
            try connection.run("VACUUM INTO \(backup.description)")
            for step in found..<migrations.count {
                try connection.write { try connection.execute(migrations[step] + "PRAGMA user_version = \(step + 1)") }
            }
        }
    }
}
