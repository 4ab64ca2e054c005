import AggKit
import CSQLite
import FoundationEssentials

/// The current row of a statement, read by column name. It is valid only inside the closure that receives it.
package struct Row {
    let statement: Statement

    package func optionalInteger(_ column: StaticString) -> Int? { integer(at: statement.position(of: column)) }
    package func optionalText(_ column: StaticString) -> String? { text(at: statement.position(of: column)) }
    package func integer(_ column: StaticString) -> Int { optionalInteger(column) ?? 0 }
    package func text(_ column: StaticString) -> String { optionalText(column) ?? "" }
    package func flag(_ column: StaticString) -> Bool { integer(column) != 0 }
    package func date(_ column: StaticString) -> Date? { optionalInteger(column).map(Date.init(unixTime:)) }

    package func bytes(_ column: StaticString) -> [UInt8]? {
        let position = statement.position(of: column)
        guard let start = sqlite3_column_blob(statement.handle, position) else { return nil }
        return Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement.handle, position))))
    }

    func integer(at position: Int32) -> Int? {
        guard sqlite3_column_type(statement.handle, position) != SQLITE_NULL else { return nil }
        return Int(sqlite3_column_int64(statement.handle, position))
    }

    func text(at position: Int32) -> String? {
        guard let start = sqlite3_column_text(statement.handle, position) else { return nil }
        let count = Int(sqlite3_column_bytes(statement.handle, position))
        return String(decoding: UnsafeBufferPointer(start: start, count: count), as: UTF8.self)
    }
}
