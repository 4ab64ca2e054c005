import AggKit
import CSQLite
import FoundationEssentials

/// Owns one prepared statement.
final class Statement {
    let handle: OpaquePointer

    init(handle: OpaquePointer) { self.handle = handle }

    deinit { sqlite3_finalize(handle) }

    func bind(_ arguments: [SQL.Value]) -> Int32 {
        for (offset, argument) in arguments.enumerated() {
            let index = Int32(offset + 1)
            let code: Int32
            switch argument {
            case .null: code = sqlite3_bind_null(handle, index)
            case .integer(let value): code = sqlite3_bind_int64(handle, index, Int64(value))
            case .text(var text): code = text.withUTF8 { agg_bind_text(handle, index, $0.baseAddress, Int32($0.count)) }
            }
            guard code == SQLITE_OK else { return code }
        }
        return SQLITE_OK
    }

    func reset() { sqlite3_reset(handle) }
}

/// The current row of a statement. Each call reads the next column.
struct Row {
    let statement: OpaquePointer
    private var column: Int32 = -1

    init(statement: OpaquePointer) { self.statement = statement }

    mutating func optionalInteger() -> Int? {
        column += 1
        return sqlite3_column_type(statement, column) == SQLITE_NULL
            ? nil : Int(sqlite3_column_int64(statement, column))
    }

    mutating func optionalText() -> String? {
        column += 1
        guard let start = sqlite3_column_text(statement, column) else { return nil }
        let bytes = UnsafeBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
        return String(decoding: bytes, as: UTF8.self)
    }

    mutating func integer() -> Int { optionalInteger() ?? 0 }
    mutating func text() -> String { optionalText() ?? "" }
    mutating func flag() -> Bool { integer() != 0 }
    mutating func date() -> Date? { optionalInteger().map(Date.init(unixTime:)) }

    /// Reads two columns: a format, then content.
    mutating func body() -> Body? {
        let format = Body.Format(rawValue: text()) ?? .text
        return optionalText().map { Body($0, format: format) }
    }
}
