import Markup
import Support

extension RichText {
    private static let wordsPerMinute = 230.0
    /// For Chinese, Japanese and Korean, where a character is a syllable or a word.
    private static let syllablesPerMinute = 450.0
    /// For alphabets that put no space between words, such as Thai.
    private static let lettersPerMinute = 900.0
    private static let firstSyllable: Unicode.Scalar = "\u{3040}"

    /// About how long the text takes to read, or `nil` if that is under a minute.
    package var readingMinutes: Int? {
        let minutes = spans.compactMap(\.text).map(Self.minutes(toRead:)).reduce(0, +)
        return minutes < 1 ? nil : Int(minutes.rounded())
    }

    private static func minutes(toRead text: String) -> Double {
        var minutes = 0.0
        var isInWord = false
        for scalar in text.unicodeScalars {
            if scalar.isOfUnspacedScript {
                minutes += 1 / (scalar < firstSyllable ? lettersPerMinute : syllablesPerMinute)
                isInWord = false
            } else if scalar.properties.isWhitespace {
                isInWord = false
            } else if !isInWord, scalar.properties.isAlphabetic || ("0"..."9").contains(scalar) {
                minutes += 1 / wordsPerMinute
                isInWord = true
            }
        }
        return minutes
    }
}
