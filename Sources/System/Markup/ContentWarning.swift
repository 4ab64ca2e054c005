import AggKit
import Parsing
import Support

/// Finds what an author has put behind a content warning or a spoiler, so that a list does not show it.
package enum ContentWarning {
    /// How a title or a line begins if it warns of what follows, in lower case.
    private static let prefixes: [StaticString] = [
        "cw:", "tw:", "content warning", "content note", "trigger warning", "filtered:",
    ]
    /// Words in a title or a category that warn of the whole text.
    private static let labels = ["spoiler", "nsfw"]

    /// Whether the item's title or one of its categories warns of its whole text.
    package static func covers(_ item: Item) -> Bool {
        let names = ([item.title ?? ""] + item.categories).map { $0.lowercased() }
        return names.contains { name in begins(name) || labels.contains { name.contains($0) } }
    }

    /// The words of a body on one line, as far as its first warning or up to its first folded section.
    ///
    /// - Returns: `nil` if it has neither.
    package static func uncoveredWords(of body: Body) -> String? {
        let html = PlainText.html(of: body)
        let bytes = html ?? Array(body.content.utf8)
        let lowercased = bytes.map(\.lowercased)
        // Few bodies have a warning, and the others need not be parsed.
        let signs = prefixes + ["spoiler", "<details", "<hr"]
        guard signs.contains(where: { lowercased.find($0, from: 0) != nil }) else { return nil }

        let fold = html == nil ? nil : firstFold(in: lowercased)
        let unfolded = String(decoding: bytes.prefix(fold ?? bytes.count), as: UTF8.self)
        let text = RichText(Body(unfolded, format: html == nil ? .text : .html))
        if let warning = warningAboveRule(in: text.blocks) { return warning }
        var shown = ""
        for line in text.plainText.lines {
            if let warning = warning(in: line) { return (shown + warning).singleLine }
            shown += line + " "
        }
        return fold == nil ? nil : shown.singleLine.nonBlank.map { $0 + "…" } ?? ""
    }

    /// Whether the text begins with a warning.
    private static func begins(_ text: String) -> Bool {
        let start = text.prefix(20).lowercased()
        return prefixes.contains { start.hasPrefix($0.description) }
    }

    /// The part of the line that is a warning. After "Spoiler:" comes the spoiler itself, and not its subject.
    static func warning(in line: String) -> String? {
        let words = String(line.drop { !$0.isLetter })
        if words.prefix(7).lowercased() == "spoiler" { return String(line.prefix { $0 != ":" }) }
        return begins(words) ? line : nil
    }

    /// Mastodon's feeds word a warning in the author's language: a label with a colon, the subject, and then a rule.
    private static func warningAboveRule(in blocks: [RichText.Block]) -> String? {
        guard blocks.dropFirst().first == .rule, case .paragraph(let spans) = blocks[0] else { return nil }
        let words = spans.compactMap(\.text)
        guard words.count > 1, let sign = words[0].trimmed.last, ":：".contains(sign) else { return nil }
        return words.joined().singleLine
    }

    /// Where the first `details` element begins, or the first that is named or classed as a spoiler.
    private static func firstFold(in html: [UInt8]) -> Int? {
        var position = 0
        while let start = html.find("<", from: position), let end = html.find(">", from: start) {
            let tag = Array(html[start..<end])
            let isNamed = tag.starts(with: "<details".utf8) || tag.starts(with: "<spoiler".utf8)
            if isNamed || hasSpoilerClass(tag) { return start }
            position = end
        }
        return nil
    }

    private static func hasSpoilerClass(_ tag: [UInt8]) -> Bool {
        guard let start = tag.find("class=", from: 0) else { return false }
        let nextAttribute = tag.find("=", from: start + "class=".utf8.count)
        return tag.find("spoiler", from: start, before: nextAttribute ?? tag.count) != nil
    }
}
