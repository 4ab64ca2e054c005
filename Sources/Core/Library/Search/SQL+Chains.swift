import SQLite
import Support

// SQLite's parser has room for only a few dozen nested parentheses, and a query's own groups need most of them.

extension SQL {
    /// SQLite refuses a chain of a thousand conditions, so a longer one is split.
    private static let longestChain = 32

    /// As ``all(_:)``, with as little nesting as possible.
    static func flatAll(_ conditions: [SQL]) -> SQL { chain(conditions, joinedBy: " AND ") ?? "1" }

    /// As ``any(_:)``, with as little nesting as possible.
    static func flatAny(_ conditions: [SQL]) -> SQL { chain(conditions, joinedBy: " OR ") ?? "0" }

    private static func chain(_ parts: [SQL], joinedBy separator: SQL) -> SQL? {
        guard parts.count > 1 else { return parts.first }
        guard parts.count <= longestChain else {
            let chains = parts.batches(of: longestChain).compactMap { chain($0, joinedBy: separator) }
            return chain(chains, joinedBy: separator)
        }
        let first: SQL = "(\(sql: parts[0]))"
        let joined = parts.dropFirst().reduce(first) { "\(sql: $0)\(sql: separator)(\(sql: $1))" }
        return "(\(sql: joined))"
    }
}
