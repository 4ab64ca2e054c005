import AggKit
import Parsing

/// Knows by its file name a picture that only stands in for another, such as `blank.gif`.
enum PlaceholderName {
    /// These count anywhere in a name.
    private static let sureSigns = ["placeholder", "spacer", "lazyload", "lqip", "blurred"]
    /// A photo can be of these things, as in `pixel-art.png`. So they count only in a GIF, or with no other word.
    private static let everydayWords: WordSet = "blank empty transparent pixel 1x1 lazy load loading grey gray"

    static func matches(_ address: String) -> Bool {
        let fileName = WebAddress(address)?.segments.last?.lowercased() ?? ""
        if sureSigns.contains(where: { fileName.contains($0) }) { return true }
        let words = (fileName.cut(at: ".")?.before ?? fileName).plainWords
        guard everydayWords.contains(anyOf: words) else { return false }
        return fileName.hasSuffix(".gif") || words.allSatisfy { everydayWords.contains($0) || isSize($0) }
    }

    /// Whether a word is such as `300x200`.
    private static func isSize(_ word: String) -> Bool { word.split(separator: "x").compactMap { Int($0) }.count == 2 }
}
