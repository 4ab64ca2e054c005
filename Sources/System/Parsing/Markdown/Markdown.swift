import AggKit
import CParsers
import Glibc
import Synchronization

/// Markdown as Lemmy writes it: CommonMark without raw HTML, and with tables, strikethrough, footnotes, bare
/// addresses, spoilers, superscripts, subscripts and ruby.
package enum Markdown {
    /// Tables are off if a line has more columns. cmark takes quadratic time on a row, and cannot be stopped.
    private static let mostColumns = 200

    /// The character references decoded so far, since each takes a parse. HTML has about 2,000 of them.
    private static let characters = Mutex<[String: String]>([:])

    /// Returns `nil` if the text is too tangled for cmark to finish.
    package static func html(from text: String) -> [UInt8]? {
        // The only raw HTML left in the source is that of our own spoilers.
        render(MarkdownSource.prepared(text)).map(LemmyInlines.written(into:))
    }

    /// As ``html(from:)``, for a document such as a README: with its raw HTML, and without Lemmy's additions.
    package static func html(fromDocument text: String) -> [UInt8]? { render(Array(text.utf8)) }

    private static func render(_ source: [UInt8]) -> [UInt8]? {
        let readsTables = source.split(separator: 0x0A).allSatisfy { $0.count { $0 == "|" } <= mostColumns }
        return ParseBudget.spend(on: source) { budget, start in
            agg_render_markdown(budget, start, source.count, readsTables).map {
                Array(UnsafeRawBufferPointer(start: $0, count: strlen($0)))
            }
        }
    }

    /// The name of an HTML5 character reference, decoded. CommonMark requires them all, so cmark has the table.
    static func character(named name: String) -> String? {
        if let known = characters.withLock({ $0[name] }) { return known }
        let reference = "&\(name);"
        guard let document = cmark_parse_document(reference, reference.utf8.count, 0) else { return nil }
        defer { cmark_node_free(document) }
        let literal = cmark_node_get_literal(cmark_node_first_child(cmark_node_first_child(document)))
        guard let character = literal.map({ String(cString: $0) }), character != reference else { return nil }
        characters.withLock { $0[name] = character }
        return character
    }
}
