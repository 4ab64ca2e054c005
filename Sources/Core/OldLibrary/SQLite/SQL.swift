import AggKit
import FoundationEssentials

/// A statement and its arguments. An interpolated value becomes a bound parameter, never part of the text.
struct SQL: ExpressibleByStringInterpolation, Sendable {
    enum Value: Sendable {
        case null
        case integer(Int)
        case text(String)
    }

    struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var text = ""
        fileprivate var arguments: [Value] = []

        init(literalCapacity: Int, interpolationCount: Int) {
            text.reserveCapacity(literalCapacity + interpolationCount)
            arguments.reserveCapacity(interpolationCount)
        }

        mutating func appendLiteral(_ literal: String) { text += literal }
        mutating func appendInterpolation(_ value: Int?) { append(value.map(Value.integer)) }
        mutating func appendInterpolation(_ value: String?) { append(value.map(Value.text)) }
        mutating func appendInterpolation(_ value: Bool?) { append(value.map { .integer($0 ? 1 : 0) }) }
        mutating func appendInterpolation(_ value: Date?) { append(value.map { .integer($0.unixTime) }) }

        mutating func appendInterpolation(sql: SQL) {
            text += sql.text
            arguments += sql.arguments
        }

        /// A parenthesised list for `IN`. Integers are safe in the text, and there may be too many to bind.
        mutating func appendInterpolation(list: [Int]) { text += "(\(list.map(String.init).joined(separator: ",")))" }

        private mutating func append(_ value: Value?) {
            text += "?"
            arguments.append(value ?? .null)
        }
    }

    private(set) var text: String
    private(set) var arguments: [Value] = []

    init(stringLiteral text: String) { self.text = text }

    init(stringInterpolation: StringInterpolation) {
        text = stringInterpolation.text
        arguments = stringInterpolation.arguments
    }

    static func all(_ conditions: [SQL]) -> SQL { joining(conditions, with: " AND ") ?? "1" }
    static func any(_ conditions: [SQL]) -> SQL { joining(conditions, with: " OR ") ?? "0" }

    /// Joins halves rather than a chain, which would pass SQLite's limit on depth at a thousand mutes.
    private static func joining(_ parts: [SQL], with separator: SQL) -> SQL? {
        guard parts.count > 1, let left = joining(Array(parts[..<(parts.count / 2)]), with: separator),
            let right = joining(Array(parts[(parts.count / 2)...]), with: separator)
        else { return parts.first }
        return "((\(sql: left))\(sql: separator)(\(sql: right)))"
    }
}
