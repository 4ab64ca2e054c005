import AggKit
import Parsing
import Support

/// The first words of an item's text, for a list to show under its title.
///
/// Only the beginning of the body is parsed. Nothing is taken from behind a content warning or a spoiler.
package enum OpeningWords {
    /// In characters, which is enough for two lines of a wide list.
    private static let length = 160
    /// How many bytes are parsed. The second try is for a body that begins with much markup and few words.
    private static let attempts = [1200, 12_000]

    /// - Parameter masking: Hides secrets. It is applied before the words are cut short, which could split one.
    /// - Returns: `nil` if the text says nothing that the title has not.
    package static func of(_ item: Item, masking: (String) -> String = { $0 }) -> String? {
        guard let body = item.body, !ContentWarning.covers(item) else { return nil }
        var line = ""
        for size in attempts {
            let opening = opening(of: body, size: size)
            // Without a base, a relative link would not be known for a link.
            let text = RichText(opening.body, base: body.base ?? item.url)
            let words = paragraphs(in: text.blocks).joined(separator: " ")
            line = removing(item.title ?? "", from: masking(words))
            if line.count >= length || !opening.isCut { break }
        }
        return line.contains(where: \.isLetter) ? line.shortened(to: length) : nil
    }

    /// The body up to `size` bytes, or up to the word "spoiler". Sites mark spoilers up in many ways, but name them so.
    ///
    /// This hides more than ``ContentWarning`` does, since nobody asked for these words and a row can do without them.
    private static func opening(of body: Body, size: Int) -> (body: Body, isCut: Bool) {
        let bytes = Array(body.content.utf8.prefix(size))
        var isCut = body.content.utf8.count > size
        var end = bytes.count
        if let spoiler = bytes.map(\.lowercased).find("spoiler", from: 0) {
            // The tag or the line that has the word goes too.
            let boundary = UInt8(ascii: body.format == .html ? "<" : "\n")
            end = bytes[..<spoiler].lastIndex(of: boundary) ?? 0
            isCut = false
        } else if isCut {
            // Half of a word, an entity or a secret must not be left.
            end = bytes.lastIndex { $0 == " " || $0 == "<" } ?? end
        }
        return (Body(String(decoding: bytes[..<end], as: UTF8.self), format: body.format), isCut)
    }

    /// The prose up to the first warning or rule. Mastodon's feeds put a rule after a warning in any language.
    private static func paragraphs(in blocks: [RichText.Block]) -> [String] {
        var texts: [String] = []
        for block in blocks.flatMap(\.unnested) {
            if block == .rule, !texts.isEmpty { break }
            var part = RichText()
            part.blocks = [block]
            let lines = part.plainText.lines
            let uncovered = lines.prefix { ContentWarning.warning(in: $0) == nil }
            if block.isProse, let text = uncovered.joined(separator: " ").singleLine.nonBlank { texts.append(text) }
            if uncovered.count < lines.count { break }
        }
        return texts
    }

    /// Drops the title from the start of the text. A title that was cut from the text is carried on.
    private static func removing(_ title: String, from text: String) -> String {
        guard title.hasSuffix("…") else {
            let isRepeated = text == title || text.hasPrefix(title + " ")
            return isRepeated ? String(text.dropFirst(title.count)).trimmed : text
        }
        let shown = title.dropLast()
        guard text.hasPrefix(shown) else { return text }
        let wholeWords = shown.lastIndex(of: " ").map { shown[...$0] } ?? shown
        return "…" + String(text.dropFirst(wholeWords.count)).trimmed
    }
}

extension RichText.Block {
    /// The blocks inside a quotation or a list, or else the block itself.
    fileprivate var unnested: [RichText.Block] {
        switch self {
        case .quote(let blocks), .definition(let blocks): blocks.flatMap(\.unnested)
        case .list(let items): items.flatMap(\.blocks).flatMap(\.unnested)
        default: [self]
        }
    }

    /// Whether it is a paragraph that is not mostly links, as "Read more" and a table of contents are.
    fileprivate var isProse: Bool {
        guard case .paragraph(let spans) = self else { return false }
        let total = spans.compactMap(\.text).joined().utf8.count
        let linked = spans.filter { $0.link != nil || $0.linkedAnchor != nil }.compactMap(\.text).joined().utf8.count
        return linked * 2 <= total
    }
}
