import AggKit

extension HTTPResponse {
    /// The response with U+FFFD in place of what no JSON decoder reads: bytes that are not UTF-8, and escapes for half
    /// of a surrogate pair. Servers pass on both from publishers.
    var withValidUnicode: HTTPResponse {
        var response = self
        response.body = Array(text.utf8)
        response.body.replaceLoneSurrogates()
        return response
    }
}

extension [UInt8] {
    private static let escapeLength = 6
    private static let highSurrogates = 0xD800...0xDBFF
    private static let lowSurrogates = 0xDC00...0xDFFF

    fileprivate mutating func replaceLoneSurrogates() {
        var position = 0
        while position < count, let start = self[position...].firstIndex(of: UInt8(ascii: "\\")) {
            guard let unit = escapedUnit(at: start) else {
                position = start + 2
                continue
            }
            position = start + Self.escapeLength
            let isHigh = Self.highSurrogates.contains(unit)
            if isHigh, let next = escapedUnit(at: position), Self.lowSurrogates.contains(next) {
                position += Self.escapeLength
            } else if isHigh || Self.lowSurrogates.contains(unit) {
                replaceSubrange(start..<position, with: #"\ufffd"#.utf8)
            }
        }
    }

    /// The UTF-16 unit of the `\uXXXX` that begins at `start`, if one does.
    private func escapedUnit(at start: Int) -> Int? {
        let end = start + Self.escapeLength
        guard end <= count, self[start] == UInt8(ascii: "\\"), self[start + 1] == UInt8(ascii: "u") else { return nil }
        return Int(String(decoding: self[(start + 2)..<end], as: UTF8.self), radix: 16)
    }
}

/// A field that counts as absent if it has another type than expected, such as `"author": false`.
@propertyWrapper
struct Lenient<Value: Decodable>: Decodable {
    let wrappedValue: Value?

    fileprivate init(value: Value?) { wrappedValue = value }

    init(from decoder: any Decoder) { wrappedValue = try? decoder.singleValueContainer().decode(Value.self) }
}

extension KeyedDecodingContainer {
    /// A synthesized decoder picks this overload, so that the key may be missing too.
    func decode<Value>(_ type: Lenient<Value>.Type, forKey key: Key) throws -> Lenient<Value> {
        try decodeIfPresent(type, forKey: key) ?? Lenient(value: nil)
    }
}
