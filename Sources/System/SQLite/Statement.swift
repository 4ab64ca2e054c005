import CSQLite

/// Owns one prepared statement.
final class Statement {
    let handle: OpaquePointer

    private lazy var positions: [String: Int32] = {
        var positions: [String: Int32] = [:]
        for position in 0..<sqlite3_column_count(handle) {
            positions[String(cString: sqlite3_column_name(handle, position))] = position
        }
        return positions
    }()

    init(handle: OpaquePointer) { self.handle = handle }

    deinit { sqlite3_finalize(handle) }

    func bind(_ arguments: [SQL.Value]) -> Int32 {
        for (offset, argument) in arguments.enumerated() {
            let code = bind(argument, at: Int32(offset + 1))
            guard code == SQLITE_OK else { return code }
        }
        return SQLITE_OK
    }

    func reset() { sqlite3_reset(handle) }

    func position(of column: String) -> Int32 {
        guard let position = positions[column] else { preconditionFailure("The query has no column \(column).") }
        return position
    }

    private func bind(_ argument: SQL.Value, at index: Int32) -> Int32 {
        switch argument {
        case .null: return sqlite3_bind_null(handle, index)
        case .integer(let value): return sqlite3_bind_int64(handle, index, Int64(value))
        case .text(var text): return text.withUTF8 { agg_bind_text(handle, index, $0.baseAddress, Int32($0.count)) }
        }
    }
}
