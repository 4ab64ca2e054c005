import AggKit
import Support

/// One line of styled text. All terminal output passes through this type, which strips control characters.
package struct Line: Sendable, Hashable {
    package struct Run: Sendable, Hashable {
        package fileprivate(set) var text: String
        package var style: Style
        package fileprivate(set) var link: String?
    }

    package private(set) var runs: [Run] = []

    package init() {}

    package init(_ text: String, _ style: Style = .plain, link: String? = nil) { append(text, style, link: link) }

    package mutating func append(_ text: String, _ style: Style = .plain, link: String? = nil) {
        guard !text.isEmpty else { return }
        let text = text.withoutControls
        let link = link?.withoutControls
        if let last = runs.indices.last, runs[last].style == style, runs[last].link == link {
            runs[last].text += text
        } else {
            runs.append(Run(text: text, style: style, link: link))
        }
    }

    package static func + (left: Line, right: Line) -> Line {
        var line = left
        line.runs += right.runs
        return line
    }

    package static func += (left: inout Line, right: Line) { left.runs += right.runs }

    package static func spaces(_ count: Int) -> Line { Line(String(repeating: " ", count: max(count, 0))) }

    /// The non-empty parts with `separator` between them.
    package static func joining(_ parts: [Line?], with separator: Line = Line(" · ", .muted)) -> Line {
        parts.compactMap { $0 }.filter { !$0.isEmpty }.reduce(Line()) { $0.isEmpty ? $1 : $0 + separator + $1 }
    }

    package var isEmpty: Bool { runs.isEmpty }
    package var text: String { runs.map(\.text).joined() }
    package var width: Int { runs.reduce(0) { $0 + $1.text.displayWidth } }

    /// The run that covers that cell, if the line is so long.
    package func run(atCell cell: Int) -> Run? {
        var end = 0
        return runs.first { run in
            end += run.text.displayWidth
            return cell < end
        }
    }

    /// The line cut to `limit` cells, ending in an ellipsis if anything was lost.
    package func truncated(to limit: Int) -> Line {
        guard width > limit else { return self }
        var line = Line()
        var remaining = limit - 1
        for run in runs where limit > 0 {
            let kept = String(run.text.prefix(cells: remaining))
            line.append(kept, run.style, link: run.link)
            remaining -= kept.displayWidth
            guard kept.utf8.count < run.text.utf8.count else { continue }
            line.append("…", run.style, link: run.link)
            break
        }
        return line
    }

    /// The line cut or padded to exactly `width` cells.
    package func fitted(to width: Int, alignsRight: Bool = false) -> Line {
        let line = truncated(to: width)
        let padding = Line.spaces(width - line.width)
        return alignsRight ? padding + line : line + padding
    }

    /// The line at the left of `width` cells and `trailing` at the right. The line gives way if both do not fit.
    package func spread(to width: Int, trailing: Line) -> Line {
        let trailing = trailing.truncated(to: width)
        return trailing.isEmpty
            ? fitted(to: width) : (fitted(to: width - trailing.width - 1) + Line(" ") + trailing).truncated(to: width)
    }

    package func restyled(_ change: (inout Style) -> Void) -> Line {
        var line = self
        for index in line.runs.indices { change(&line.runs[index].style) }
        return line
    }

    /// The line with each occurrence of `words` within a run marked, in any letter case.
    package func highlighting(_ words: String) -> Line {
        let sought = words.lowercased()
        guard !sought.isEmpty else { return self }
        var line = Line()
        for run in runs {
            var rest = run.text[...]
            while let start = rest.indices.first(where: { rest[$0...].prefix(sought.count).lowercased() == sought }) {
                line.append(String(rest[..<start]), run.style, link: run.link)
                line.append(String(rest[start...].prefix(sought.count)), .match, link: run.link)
                rest = rest[start...].dropFirst(sought.count)
            }
            line.append(String(rest), run.style, link: run.link)
        }
        return line
    }

    /// The line with ANSI styles and OSC 8 links.
    package func ansi(_ theme: Theme) -> String {
        var output = ""
        for run in runs {
            let style = run.style
            var codes = theme.color(of: style.ink).map { ";38;5;\($0)" } ?? ""
            if style.isBold { codes += ";1" }
            if style.isItalic { codes += ";3" }
            if style.isReversed { codes += ";7" }
            let text = codes.isEmpty ? run.text : "\u{1B}[\(codes.dropFirst())m\(run.text)\u{1B}[0m"
            let link = run.link.flatMap { WebAddress($0) }?.description.percentEncoding { $0 <= 0x20 || $0 >= 0x7F }
            output += link.map { "\u{1B}]8;;\($0)\u{1B}\\\(text)\u{1B}]8;;\u{1B}\\" } ?? text
        }
        return output
    }
}

extension String {
    fileprivate var withoutControls: String {
        // A quick check of the bytes first. In UTF-8, the non-ASCII controls begin with C2 or E2.
        guard utf8.contains(where: { $0 < 0x20 || $0 == 0x7F || $0 == 0xC2 || $0 == 0xE2 }) else { return self }
        guard unicodeScalars.contains(where: { $0.isControl || $0 == "\u{AD}" }) else { return self }
        var result = UnicodeScalarView()
        for scalar in unicodeScalars where scalar != "\u{AD}" {
            if !scalar.isControl {
                result.append(scalar)
            } else if scalar == "\n" || scalar == "\t" {
                result.append(" ")
            }
        }
        return String(result)
    }
}
