import AggKit

/// Reads the lengths of HTML and CSS as pixels on a phone's screen.
package enum Length {
    private static let pixelsPerUnit: [String: Double] = [
        "": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6,
        "em": 16, "rem": 16, "ic": 16, "lh": 20, "rlh": 20, "cap": 11, "ex": 8, "ch": 8,
    ]
    /// Every other unit is a hundredth of the screen or of a container.
    private static let pixelsPerPercent: Double = 4

    /// The value of `width` or `height`. A browser reads its digits, and no unit but `%`.
    package static func pixels(inAttribute text: String) -> Double? {
        let digits = text.trimmed.prefix { $0.isNumber || $0 == "." }
        let isPercentage = text.trimmed[digits.endIndex...].hasPrefix("%")
        return Double(digits).map { isPercentage ? $0 * pixelsPerPercent : $0 }
    }

    /// A CSS length in pixels. For a formula such as `calc()` it is an upper bound, or `nil` if that is unknown.
    package static func pixels(inStyle text: String) -> Double? {
        guard let (function, _) = text.cut(at: "(") else { return pixels(inDimension: text[...]) }
        let terms = text.split { "(), ".contains($0) }.filter {
            !["calc", "min", "max", "clamp", "+", "-"].contains($0)
        }
        let lengths = terms.compactMap(pixels(inDimension:))
        guard lengths.count == terms.count else { return nil }
        let isPlainMinimum = function == "min" && text.count { $0 == "(" } == 1 && !text.contains(" + ")
        return isPlainMinimum ? lengths.min() : lengths.map(abs).reduce(0, +)
    }

    /// A number or a percentage, as `opacity` and `scale` take.
    package static func factor(in text: String) -> Double? {
        text.hasSuffix("%") ? Double(text.dropLast()).map { $0 / 100 } : Double(text)
    }

    private static func pixels(inDimension text: Substring) -> Double? {
        let unit = text.suffix(text.reversed().prefix { $0.isLetter || $0 == "%" }.count)
        return Double(text[..<unit.startIndex]).map { $0 * (pixelsPerUnit[String(unit)] ?? pixelsPerPercent) }
    }
}
