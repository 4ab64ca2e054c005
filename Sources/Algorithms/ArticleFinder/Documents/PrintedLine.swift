import AggKit
import Parsing

/// Words that stand side by side in a PDF. There is at least one.
struct PrintedLine {
    private enum Level {
        case normal, raised, lowered
    }

    /// A gap that is narrower than this share of the type's size is no space.
    private static let narrowestSpace = 0.12
    /// A gap that is this many times the type's size parts the cells of a table.
    private static let narrowestCellGap = 1.0
    private static let largestScriptScale = 0.85

    private(set) var words: [PrintedWord]
    /// The size of the type.
    let height: Double
    /// How far down the page it stands.
    let middle: Double

    init?(_ element: Element) { self.init(words: element.children.compactMap(PrintedWord.init)) }

    init?(words: [PrintedWord]) {
        guard let longest = words.max(by: { $0.text.count < $1.text.count }) else { return nil }
        self.words = words
        height = longest.height
        middle = longest.top + height / 2
    }

    var first: PrintedWord { words[0] }

    var last: PrintedWord { words[words.count - 1] }

    var width: Double { last.right - first.left }

    var text: String { words.map(\.text).joined(separator: " ") }

    var endsSentence: Bool { last.text.last.map(".!?:。".contains) ?? false }

    /// The stretches between wide gaps.
    var cells: [PrintedLine] {
        var cells = [[first]]
        for (word, next) in zip(words, words.dropFirst()) {
            if next.left - word.right > Self.narrowestCellGap * height { cells.append([]) }
            cells[cells.count - 1].append(next)
        }
        return cells.compactMap(PrintedLine.init(words:))
    }

    /// The line as one would type it, with `^` before an exponent and `_` before an index.
    var typedText: String {
        written { word, level in
            switch level {
            case .normal: word.text
            case .raised: "^" + word.text
            case .lowered: "_" + word.text
            }
        }
    }

    /// Whether `next` stands to the right on the same row, as a heading does after its number.
    func isContinued(by next: PrintedLine) -> Bool {
        next.first.left >= last.right && abs(next.first.bottom - last.bottom) < height / 3
    }

    mutating func append(_ next: PrintedLine) { words += next.words }

    /// The line with its exponents and indexes, without which 2¹⁰ would read as "2 10".
    ///
    /// - Parameter goesOn: Whether the next line continues it. An address at its end may then be cut, and is no link.
    func html(goesOn: Bool) -> String {
        written { word, level in
            let mayBeCut = goesOn && word.left == last.left
            let text = mayBeCut ? word.text.escapedForMarkup : BareAddresses.html(of: word.text)
            return switch level {
            case .normal: text
            case .raised: "<sup>\(text)</sup>"
            case .lowered: "<sub>\(text)</sub>"
            }
        }
    }

    /// The words as `spell` writes them, with a space wherever the page has one.
    private func written(by spell: (PrintedWord, Level) -> String) -> String {
        var text = ""
        var base = first
        for (number, word) in words.enumerated() {
            if number > 0, word.left - words[number - 1].right > Self.narrowestSpace * height { text += " " }
            let level = Self.level(of: word, beside: base)
            text += spell(word, level)
            if level == .normal { base = word }
        }
        return text
    }

    private static func level(of word: PrintedWord, beside base: PrintedWord) -> Level {
        guard word.height < largestScriptScale * base.height else { return .normal }
        if word.bottom < base.bottom - base.height / 4 { return .raised }
        return word.bottom > base.bottom ? .lowered : .normal
    }
}
