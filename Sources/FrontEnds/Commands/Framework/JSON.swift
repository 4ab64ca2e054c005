import AggKit
import FoundationEssentials
import Model
import Support

/// A value to print for `--json`. Unlike `Codable` it keeps keys in order and writes `null` for what is missing.
enum JSON {
    case null
    case literal(String)
    case string(String)
    case array([JSON])
    case object([(String, JSON)])

    init(_ value: String?) { self = value.map(JSON.string) ?? .null }
    init(_ value: Int?) { self = value.map { .literal(String($0)) } ?? .null }
    init(_ value: Bool) { self = .literal(value ? "true" : "false") }
    init(_ value: Date?) { self.init(value?.iso8601Text) }
    init(_ key: ItemKey?) { self.init(key?.description) }
    init(_ key: FeedKey) { self.init(key.description) }
    init(_ values: [String]) { self = .array(values.map(JSON.string)) }

    /// The object with more keys.
    func adding(_ more: [(String, JSON)]) -> JSON {
        guard case .object(let fields) = self else { return self }
        return .object(fields + more)
    }

    var text: String {
        var bytes: [UInt8] = []
        write(to: &bytes)
        return String(decoding: bytes, as: UTF8.self)
    }

    private func write(to bytes: inout [UInt8]) {
        switch self {
        case .null: bytes += "null".utf8
        case .literal(let text): bytes += text.utf8
        case .string(let text): Self.write(text, to: &bytes)
        case .array(let elements):
            bytes += "[".utf8
            for (index, element) in elements.enumerated() {
                if index > 0 { bytes += ",\n".utf8 }
                element.write(to: &bytes)
            }
            bytes += "]".utf8
        case .object(let fields):
            bytes += "{".utf8
            for (index, (key, value)) in fields.enumerated() {
                if index > 0 { bytes += ", ".utf8 }
                Self.write(key, to: &bytes)
                bytes += ": ".utf8
                value.write(to: &bytes)
            }
            bytes += "}".utf8
        }
    }

    /// Escapes every control character, not only those that JSON requires, since this too may reach a terminal.
    private static func write(_ text: String, to bytes: inout [UInt8]) {
        bytes.append(0x22)
        for scalar in text.unicodeScalars {
            switch scalar {
            case "\"", "\\": bytes += [0x5C, UInt8(scalar.value)]
            case "\n": bytes += #"\n"#.utf8
            case _ where scalar.isControl:
                bytes += (#"\u"# + String(0x10000 + scalar.value, radix: 16).dropFirst()).utf8
            case _ where scalar.isASCII: bytes.append(UInt8(scalar.value))
            default: bytes += scalar.utf8
            }
        }
        bytes.append(0x22)
    }
}

extension JSON: ExpressibleByDictionaryLiteral {
    init(dictionaryLiteral fields: (String, JSON)...) { self = .object(fields) }
}
