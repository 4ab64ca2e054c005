import AggKit
import CSQLite
import Platform

/// Owns one SQLite connection and its prepared statements. Not `Sendable`: it stays inside one actor.
final class Connection {
    let file: Path
    let isFrozen: Bool
    private let handle: OpaquePointer
    private var statements: [String: Statement] = [:]

    /// - Parameter isFrozen: Reads the file without locks or side files, as a read-only folder requires.
    init(file: Path, isFrozen: Bool = false) throws {
        (self.file, self.isFrozen) = (file, isFrozen)
        let location = file.description.percentEncoding { $0 == "%" || $0 == "?" || $0 == "#" }
        let flags = (isFrozen ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX
        var opened: OpaquePointer?
        let code = sqlite3_open_v2("file:" + location + (isFrozen ? "?immutable=1" : ""), &opened, flags, nil)
        guard code == SQLITE_OK, let opened else {
            sqlite3_close_v2(opened)
            throw AggError.library(file, code: code, message: String(cString: sqlite3_errstr(code)))
        }
        handle = opened
        sqlite3_busy_timeout(handle, 60_000)
    }

    deinit {
        statements.removeAll()
        sqlite3_close_v2(handle)
    }

    var lastInsertedID: Int { Int(sqlite3_last_insert_rowid(handle)) }

    /// Runs statements that take no parameters.
    func execute(_ script: String) throws {
        let code = sqlite3_exec(handle, script, nil, nil, nil)
        guard code == SQLITE_OK else { throw failure(code) }
    }

    /// Runs one statement and returns how many rows it changed.
    @discardableResult
    func run(_ sql: SQL) throws -> Int {
        try forEach(sql) { _ in }
        return Int(sqlite3_changes(handle))
    }

    func all<Value>(_ sql: SQL, _ read: (inout Row) throws -> Value) throws -> [Value] {
        var values: [Value] = []
        try forEach(sql) { values.append(try read(&$0)) }
        return values
    }

    func first<Value>(_ sql: SQL, _ read: (inout Row) throws -> Value) throws -> Value? { try all(sql, read).first }

    func integer(_ sql: SQL) throws -> Int? { try first(sql) { $0.optionalInteger() } ?? nil }

    func forEach(_ sql: SQL, _ visit: (inout Row) throws -> Void) throws {
        // Taken out of the cache while it runs, so that `visit` may run the same text again.
        let statement = try statements.removeValue(forKey: sql.text) ?? prepare(sql.text)
        defer {
            statement.reset()
            if statements.count > 200 { statements.removeAll() }
            statements[sql.text] = statement
        }
        var code = statement.bind(sql.arguments)
        while code == SQLITE_OK || code == SQLITE_ROW {
            code = sqlite3_step(statement.handle)
            var row = Row(statement: statement.handle)
            if code == SQLITE_ROW { try visit(&row) }
        }
        guard code == SQLITE_DONE else { throw failure(code) }
    }

    /// Runs `work` as one transaction that holds the write lock from the start, so it never has to be retried.
    func write<Value>(_ work: () throws -> Value) throws -> Value {
        // Changed pages wait in the cache until the commit, so a writer wants a large one.
        try transaction("PRAGMA cache_size = -16000; BEGIN IMMEDIATE", work)
    }

    /// Runs `work` on one consistent view of the library.
    func read<Value>(_ work: () throws -> Value) throws -> Value { try transaction("BEGIN", work) }

    private func transaction<Value>(_ opening: String, _ work: () throws -> Value) throws -> Value {
        guard sqlite3_get_autocommit(handle) != 0 else { return try work() }
        try execute(opening)
        do {
            let value = try work()
            try execute("COMMIT")
            return value
        } catch {
            // After some failures SQLite has already rolled back, and then this has nothing to do.
            sqlite3_exec(handle, "ROLLBACK", nil, nil, nil)
            throw error
        }
    }

    private func prepare(_ text: String) throws -> Statement {
        var prepared: OpaquePointer?
        let code = sqlite3_prepare_v2(handle, text, -1, &prepared, nil)
        guard code == SQLITE_OK, let prepared else { throw failure(code) }
        return Statement(handle: prepared)
    }

    private func failure(_ code: Int32) -> AggError {
        .library(file, code: code, message: String(cString: sqlite3_errmsg(handle)))
    }
}

extension AggError {
    static func library(_ file: Path, code: Int32, message: String) -> AggError {
        switch code & 0xFF {
        case SQLITE_CORRUPT, SQLITE_NOTADB: damagedLibrary(file, message)
        case SQLITE_FULL, SQLITE_IOERR:
            AggError(.failed, "Could not write \(file): \(message).", remedy: "Free some disk space and try again.")
        case SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM:
            AggError(.failed, "Could not write \(file): \(message).", remedy: "Check its folder's permissions.")
        case SQLITE_BUSY:
            AggError(.failed, "Another program has kept \(file) locked for a minute.", remedy: "End it and try again.")
        default: AggError(.failed, "The library \(file) failed: \(message).", remedy: "Run `agg doctor`.")
        }
    }

    static func damagedLibrary(_ file: Path, _ detail: String) -> AggError {
        AggError(
            .unreadable, "The library \(file) is damaged (\(detail)) and has been left as it is.",
            remedy: "Run `agg doctor` to salvage your subscriptions and bookmarks.")
    }
}
