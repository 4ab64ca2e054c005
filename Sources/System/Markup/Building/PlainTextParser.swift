import Parsing
import Support

/// Reads text that has no markup: its lines and spaces stay, and its addresses become links.
enum PlainTextParser {
    static func blocks(of text: String) -> [RichText.Block] {
        var collector = SpanCollector(format: SpanCollector.Format(spacing: .kept))
        for line in text.lines {
            for piece in BareAddresses.pieces(of: line) {
                collector.format.link = piece.link
                collector.add(piece.text)
            }
            collector.breakLine()
        }
        return collector.takeParagraphs().flatMap(TypedQuotes.blocks(of:))
    }
}
