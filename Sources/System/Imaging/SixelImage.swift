/// A sixel picture, kept as its bands so that any stretch of it can be shown while it scrolls.
package struct SixelImage: Sendable {
    /// The pixels that one band is high.
    package static let bandHeight = 6

    private static let escape: UInt8 = 0x1B
    private static let printable: ClosedRange<UInt8> = 0x21...0x7E
    private static let digits = UInt8(ascii: "0")...UInt8(ascii: "9")

    private let width: Int
    private let palette: String
    private let bands: [String]

    /// Takes apart a whole escape sequence.
    init?(_ sequence: [UInt8], width: Int) {
        guard let start = sequence.firstIndex(of: UInt8(ascii: "#")) else { return nil }
        let content = sequence[start...].prefix { $0 != Self.escape }
        guard content.allSatisfy(Self.printable.contains) else { return nil }
        // Only the definitions of colours have semicolons.
        guard let lastSemicolon = content.lastIndex(of: UInt8(ascii: ";")) else { return nil }
        let pixels = content[(lastSemicolon + 1)...].drop(while: Self.digits.contains)
        self.width = width
        palette = String(decoding: content[..<pixels.startIndex], as: UTF8.self)
        bands = pixels.split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false).map {
            String(decoding: $0, as: UTF8.self)
        }
    }

    /// The escape sequence that draws, at the cursor, as many whole bands as fit in those rows of pixels.
    package func sequence(forPixelRows rows: Range<Int>) -> String {
        let shown = bands.dropFirst(rows.lowerBound / Self.bandHeight).prefix(rows.count / Self.bandHeight)
        guard !shown.isEmpty else { return "" }
        let dimensions = "\"1;1;\(width);\(shown.count * Self.bandHeight)"
        return "\u{1B}P0;1;0q" + dimensions + palette + shown.joined(separator: "-") + "\u{1B}\\"
    }
}
