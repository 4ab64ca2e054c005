import AggKit
import Parsing

/// Joins the printed lines of a PDF into headings, paragraphs and listings, across columns and pages.
struct PrintedFlow {
    /// A heading or a listing as HTML, or the lines of a paragraph.
    private struct Part {
        var html = ""
        var lines: [(line: PrintedLine, followsBreak: Bool)] = []
    }

    private static let longestHeading = 200
    /// A line that has this share of the usual width has run to the margin.
    private static let fullLineShare = 0.8
    private static let bullets: Set<Character> = ["•", "◦", "▪", "∗"]

    /// The size of most of the text.
    private let textHeight: Double
    /// The width of the line that the average word stands in.
    private let columnWidth: Double
    /// The words that the document writes with a hyphen, in lower case.
    private let compounds: Set<String>
    private var parts: [Part] = []
    /// The paragraph that a column ended in the middle of. Footnotes and captions may come before its rest.
    private var unfinished: Int?

    init(for blocks: [PrintedBlock]) {
        let words = blocks.flatMap(\.words)
        textHeight = words.map(\.height).median
        columnWidth = blocks.flatMap(\.lines).flatMap { repeatElement($0.width, count: $0.words.count) }.median
        compounds = Set(words.filter { $0.text.dropLast().contains("-") }.map { Self.spelling(of: $0.text) })
    }

    var html: String { parts.map { $0.lines.isEmpty ? $0.html : paragraph(of: $0) }.joined() }

    func isHeading(_ block: PrintedBlock) -> Bool {
        let hasWord = block.words.contains { $0.text.count(where: \.isLetter) > 2 }
        return block.isLarger(than: textHeight) && hasWord && block.text.count <= Self.longestHeading
    }

    mutating func add(_ block: PrintedBlock) {
        if isHeading(block) {
            parts.append(Part(html: "<h2>\(block.text.escapedForMarkup)</h2>"))
            unfinished = nil
        } else if block.isLaidOut {
            parts.append(Part(html: "<pre>\(block.listing.escapedForMarkup)</pre>"))
        } else {
            addParagraphs(of: block)
        }
    }

    private mutating func addParagraphs(of block: PrintedBlock) {
        let isRunningText = abs(block.height - textHeight) < textHeight / 20
        let start = block.lines[0].first.text.first
        let followsDirectly = unfinished == parts.count - 1 && start?.isLetter == true
        let resumes = isRunningText && (start?.isLowercase == true || followsDirectly)
        var current = (resumes ? unfinished : nil) ?? beginParagraph()
        let left = block.left
        let right = block.right
        var previous: PrintedLine?
        for line in block.lines {
            let followsBreak = previous.map { Self.isBrokenOnPurpose($0, before: line, margin: right) } ?? false
            let isIndented = line.first.left > left + line.height / 2
            if followsBreak, isIndented || previous?.endsSentence == true { current = beginParagraph() }
            parts[current].lines.append((line, followsBreak))
            previous = line
        }
        guard isRunningText, let last = previous else { return }
        let isCutOff = last.width >= Self.fullLineShare * columnWidth && !last.endsSentence
        unfinished = isCutOff ? current : nil
    }

    private mutating func beginParagraph() -> Int {
        parts.append(Part())
        return parts.count - 1
    }

    /// Whether the line ends though the next word would have fitted, or either is an entry of a list.
    private static func isBrokenOnPurpose(_ line: PrintedLine, before next: PrintedLine, margin: Double) -> Bool {
        let hasRoom = line.last.right + line.height + next.first.width < margin
        let isInContents = line.text.contains(". . . . .")
        return hasRoom || isInContents || next.first.text.first.map(bullets.contains) == true
    }

    private func paragraph(of part: Part) -> String {
        var html = ""
        for (entry, next) in zip(part.lines, part.lines.dropFirst()) {
            html += entry.line.html(goesOn: !next.followsBreak)
            let lastWord = entry.line.last.text
            if next.followsBreak {
                html += "<br>"
            } else if html.hasSuffix("-"), lastWord.count > 1 {
                if isSplitWord(lastWord, next.line.first.text) { html.removeLast() }
            } else if lastWord.unicodeScalars.last?.properties.isIdeographic != true {
                html += " "
            }
        }
        return "<p>\(html)\(part.lines.last?.line.html(goesOn: false) ?? "")</p>"
    }

    /// Whether the hyphen between the two is there only because the line ended.
    private func isSplitWord(_ start: String, _ end: String) -> Bool {
        let isBetweenLetters = start.dropLast().last?.isLetter == true && end.first?.isLowercase == true
        return isBetweenLetters && !compounds.contains(Self.spelling(of: start + end))
    }

    private static func spelling(of word: String) -> String { word.lowercased().filter { $0.isLetter || $0 == "-" } }
}
