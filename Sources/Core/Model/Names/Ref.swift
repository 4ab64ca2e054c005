import AggKit

/// An item's short handle. It is made from a row id that is never reused, so it never changes meaning.
package struct Ref: Sendable, Hashable, CustomStringConvertible {
    // No vowels, so no words; no 0, 1 or l, which are misread. It begins with a letter so that it is not a number.
    private static let letters = Array("bcdfghjkmnpqrstvwxz".utf8)
    private static let symbols = Array("23456789".utf8) + letters

    package let id: Int

    package init(id: Int) { self.id = id }

    package init?(_ text: String) {
        let bytes = text.utf8.map(\.lowercased)
        guard (3...10).contains(bytes.count), let first = Self.letters.firstIndex(of: bytes[0]) else { return nil }
        let digits = bytes.dropFirst().compactMap { Self.symbols.firstIndex(of: $0) }
        guard digits.count == bytes.count - 1 else { return nil }
        id = digits.reduce(0) { $0 * Self.symbols.count + $1 } * Self.letters.count + first
        let hasLeadingZeros = description.utf8.count != bytes.count
        guard !hasLeadingZeros else { return nil }
    }

    package var description: String {
        var digits: [UInt8] = []
        var rest = id / Self.letters.count
        while rest > 0 || digits.count < 2 {
            digits.append(Self.symbols[rest % Self.symbols.count])
            rest /= Self.symbols.count
        }
        return String(decoding: [Self.letters[id % Self.letters.count]] + digits.reversed(), as: UTF8.self)
    }
}
