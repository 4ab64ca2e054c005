import AggKit
import Parsing
import Support

extension Article {
    /// Reads plain text. Prose is made to flow, so that it fits any screen, while tables and code keep their layout.
    package init(plainText text: String) {
        let lines = text.lines.map { String($0.filter { $0 != "\u{0C}" }) }
        let blocks = lines.split { $0.nonBlank == nil }.map { TextBlock(lines: Array($0)) }
        var html = ""
        var laidOut: [String] = []
        func endLayout() {
            if !laidOut.isEmpty { html += "<pre>\(BareAddresses.html(of: laidOut.joined(separator: "\n\n")))</pre>" }
            laidOut = []
        }
        for block in blocks {
            if block.isProse || (block.isLoneLine && laidOut.isEmpty) {
                endLayout()
                html += "<p>\(BareAddresses.html(of: block.lines.map(\.trimmed).joined(separator: " ")))</p>"
            } else {
                laidOut.append(block.lines.joined(separator: "\n"))
            }
        }
        endLayout()
        self.init(title: nil, sections: html.isEmpty ? [] : [html])
    }
}

/// The lines between two empty ones.
private struct TextBlock {
    /// Nobody wraps prose narrower than this.
    private static let narrowestColumn = 50
    /// A line of prose may end this far short of the margin, beyond the room that the next word needs.
    private static let slack = 8
    private static let layoutMarks = Set("|{}=".unicodeScalars)

    /// What begins a comment in code, or a quotation in mail.
    private static let lineMarks = ["#", "//", "/*", ">"]

    let lines: [String]

    /// Whether it is a single line without layout, such as a heading.
    var isLoneLine: Bool { lines.count == 1 && !hasLayout }

    /// Whether the lines are broken only because they reached the margin.
    var isProse: Bool {
        let margin = lines.map(\.count).max() ?? 0
        let indents = Set(lines.dropFirst().map { $0.prefix(while: \.isWhitespace).count })
        guard margin >= Self.narrowestColumn, indents.count <= 1, !hasLayout else { return false }
        guard lines.count(where: Self.beginsEntry) < 2, isMostlyWords else { return false }
        return zip(lines, lines.dropFirst()).allSatisfy { line, next in
            let nextWord = next.trimmed.prefix { !$0.isWhitespace }
            return line.count + nextWord.count + Self.slack >= margin
        }
    }

    /// Whether the line begins with a bullet or a number, as an entry of a list or a log does.
    private static func beginsEntry(_ line: String) -> Bool {
        !line.trimmed.prefix { !$0.isWhitespace }.contains(where: \.isLetter)
    }

    /// Whether few of its words have digits or punctuation inside, as those of data and code do.
    private var isMostlyWords: Bool {
        let words = lines.flatMap(\.tokens)
        let plain = words.count {
            $0.dropFirst().dropLast(2).allSatisfy { $0.isLetter || !$0.isASCII || "'-".contains($0) }
        }
        return 4 * plain >= 3 * words.count
    }

    private var hasLayout: Bool {
        lines.contains { line in
            let words = line.trimmed.tokens.filter { !$0.contains("://") }
            let hasMarks = words.contains { $0.unicodeScalars.contains(where: Self.layoutMarks.contains) }
            return hasMarks || line.trimmed.contains("   ") || line.trimmed.contains("\t")
                || Self.lineMarks.contains(where: line.trimmed.hasPrefix)
        }
    }
}
