import AggKit
import Parsing

/// What a title's words say about whether it names a post.
struct Wording {
    private static let callsToAction: Set = [
        "read more", "read on", "more", "continue reading", "continue", "learn more", "read article", "read post",
        "read the full story", "read full article", "view all", "see all", "see more", "permalink", "details",
        "leave a comment", "no comments", "older posts", "newer posts", "weiterlesen", "lire la suite", "leer más",
    ]
    private static let countedThings: WordSet = "comment comments reply replies responses points"

    /// The numbers of the first version in it, such as `v1.4.2`.
    let version: [Int]?
    let isOnlyVersion: Bool
    /// Whether it holds a day's date.
    let isDated: Bool
    let isOnlyDate: Bool
    /// Whether it is what a link says in place of a title, such as "Read more".
    let isCallToAction: Bool
    /// How much it reads like a title: from 0 for a page number to 1 for a sentence or a version.
    let titleScore: Double

    init(_ text: String) {
        let words = text.plainWords
        let hasDigits = text.utf8.contains(where: \.isDigit)
        let dated = hasDigits ? DatedText(text) : nil
        isDated = dated?.day != nil
        version = hasDigits ? text.tokens.prefix(4).lazy.compactMap(Self.version).first : nil
        isOnlyVersion = version != nil && text.tokens.count == 1
        isCallToAction = Self.callsToAction.contains(words.joined(separator: " "))

        let isCount = words.count == 2 && hasDigits && Self.countedThings.contains(words[1])
        isOnlyDate = words.count <= 4 && (isDated || dated?.suggestsDate == true)
        if version != nil {
            titleScore = 1
        } else if isOnlyDate {
            titleScore = 0.4
        } else if isCallToAction || isCount || dated?.isPeriod == true || !text.contains(where: \.isLetter) {
            titleScore = 0
        } else {
            titleScore = Self.titleScore(ofWords: text.tokens.count + Self.unspacedCharacters(in: text) / 2)
        }
    }

    /// Whether it says more than a menu's entry, a label or a person's name does.
    var isWordy: Bool { titleScore > 0.5 }

    var namesRelease: Bool { version != nil || isDated }

    private static func titleScore(ofWords count: Int) -> Double {
        switch count {
        case ...1: 0.15
        case 2: 0.4
        case 3: 0.75
        default: 1
        }
    }

    /// Counts the Thai, Chinese and Japanese characters, since those scripts have no spaces between words.
    private static func unspacedCharacters(in text: String) -> Int {
        text.unicodeScalars.count { (0x0E00...0x0E7F).contains($0.value) || (0x3040...0x9FFF).contains($0.value) }
    }

    private static func version(in word: String) -> [Int]? {
        let start = word.utf8.drop { !$0.isDigit }
        let isPrice = word.utf8.first == UInt8(ascii: "$") || word.utf8.last == UInt8(ascii: "%")
        let digits = String(decoding: start.prefix { $0.isDigit || $0 == "." }, as: UTF8.self)
        let numbers = digits.split(separator: ".").compactMap { Int($0) }
        // No version has such long numbers on both sides of its only dot, but `2603.05485` in a catalogue does.
        let isCatalogueNumber = digits.split(separator: ".").map { $0.count >= 4 } == [true, true]
        let isMarked = word.lowercased() == "v" + digits
        return !isPrice && !isCatalogueNumber && numbers.count >= (isMarked ? 1 : 2) ? numbers : nil
    }
}
