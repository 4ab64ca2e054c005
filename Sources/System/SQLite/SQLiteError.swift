import CSQLite

/// A failure that SQLite reported.
package struct SQLiteError: Error, CustomStringConvertible {
    package enum Kind: Sendable {
        case damaged, busy, noSpace, notWritable, other
    }

    package let kind: Kind
    package let description: String

    init(code: Int32, message: String) {
        description = message
        kind =
            switch code & 0xFF {
            case SQLITE_CORRUPT, SQLITE_NOTADB: .damaged
            case SQLITE_BUSY: .busy
            case SQLITE_FULL, SQLITE_IOERR: .noSpace
            case SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM: .notWritable
            default: .other
            }
    }
}
