import SQLite

/// One step from a format of the library to the next.
struct Migration: Sendable {
    /// Rewrites stored data in a way that SQL cannot express.
    ///
    /// It reads and writes with its own SQL, not through ``Tables``, which follow the newest format.
    typealias Rewrite = @Sendable (Connection) throws -> Void

    let script: String
    /// They run in order, after the script and in the same transaction.
    let rewrites: [Rewrite]

    init(_ script: String, then rewrites: [Rewrite] = []) {
        self.script = script
        self.rewrites = rewrites
    }

    func apply(to connection: Connection) throws {
        try connection.execute(script)
        for rewrite in rewrites { try rewrite(connection) }
    }
}
