import AggKit
import Support

/// Where there is no markup for quoting, people begin a line with ">".
enum TypedQuotes {
    private typealias Span = RichText.Span

    /// A line without its signs, and how deeply it is quoted.
    private struct Line {
        let depth: Int
        let spans: [Span]
    }

    private static let deepest = 4

    /// The paragraph, with its quoted lines set apart.
    static func blocks(of paragraph: [RichText.Span]) -> [RichText.Block] {
        let hasSign = paragraph.contains { $0.text?.utf8.contains { $0 == ">" } == true }
        guard hasSign else { return [.paragraph(paragraph)] }
        let lines = lines(of: paragraph).map(unquoting)
        guard lines.contains(where: { $0.depth > 0 }) else { return [.paragraph(paragraph)] }
        return lines.runs { $0.depth == $1.depth }.map { passage in
            let depth = passage[passage.startIndex].depth
            let spans = Array(passage.map(\.spans).joined(separator: [Span(.text("\n"))]))
            return (0..<depth).reduce(.paragraph(spans)) { block, _ in .quote([block]) }
        }
    }

    private static func lines(of paragraph: [Span]) -> [[Span]] {
        var lines: [[Span]] = [[]]
        for span in paragraph {
            guard let text = span.text else {
                lines[lines.count - 1].append(span)
                continue
            }
            for (number, part) in text.split(separator: "\n", omittingEmptySubsequences: false).enumerated() {
                if number > 0 { lines.append([]) }
                guard !part.isEmpty else { continue }
                lines[lines.count - 1].append(span.replacingText(with: String(part)))
            }
        }
        return lines
    }

    private static func unquoting(_ line: [Span]) -> Line {
        guard let first = line.first, let text = first.text, text.hasPrefix(">"), !first.look.contains(.code) else {
            return Line(depth: 0, spans: line)
        }
        let signs = text.prefix { $0 == ">" || $0 == " " }
        let words = text[signs.endIndex...]
        let depth = signs.count { $0 == ">" }
        // Lines such as "> 5 MB", ">= 2", ">_<" and Python's ">>> " may not be quotes, so they keep their sign.
        let beginsWithAmount = words.first.map { $0.isNumber || $0.isCurrencySymbol } == true
        let isComparison = beginsWithAmount || (signs.last == ">" && words.first.map("=_.".contains) == true)
        guard !isComparison, signs != ">>> ", depth <= deepest else { return Line(depth: 0, spans: line) }
        var spans = line
        spans[0].content = .text(String(words))
        return Line(depth: depth, spans: spans)
    }
}
