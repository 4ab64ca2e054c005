import AggKit

/// Refuses HTML with so many attributes on one element that libxml2 would take minutes and could not be stopped.
///
/// It is ``AttributeLimit`` for HTML, whose attributes need no value and no quotes.
enum HTMLAttributeLimit {
    /// Higher than for XML, since a stray quotation mark turns every word of a long attribute into another.
    static let count = 5000

    static func check(_ html: [UInt8]) throws {
        var position = 0
        while let start = html.find(byte: UInt8(ascii: "<"), from: position) {
            if html.has("<!--", at: start) {
                position = html.find("-->", from: start + 4) ?? html.count
            } else if html[orZero: start + 1].isLetter {
                let end = try endOfTag(at: start, in: html)
                position = endOfRawText(ofTagAt: start, from: end, in: html)
            } else {
                position = start + 1
            }
        }
    }

    private static func endOfTag(at start: Int, in html: [UInt8]) throws -> Int {
        var position = html.skipping(from: start) { !$0.isSpace && $0 != ">" }
        for _ in 0...count {
            position = html.skipping(from: position, while: \.isSpace)
            guard position < html.count, html[position] != ">" else { return position }
            position = endOfAttribute(at: position, in: html)
        }
        throw AggError(
            .unreadable, "An element has more than \(count) attributes.",
            remedy: "No real page has; tell its publisher.")
    }

    private static func endOfAttribute(at start: Int, in html: [UInt8]) -> Int {
        let nameEnd = html.skipping(from: start + 1) { !$0.isSpace && $0 != "=" && $0 != ">" }
        let sign = html.skipping(from: nameEnd, while: \.isSpace)
        guard html[orZero: sign] == "=" else { return sign }
        let value = html.skipping(from: sign + 1, while: \.isSpace)
        let first = html[orZero: value]
        guard first == "\"" || first == "'" else { return html.skipping(from: value) { !$0.isSpace && $0 != ">" } }
        return html.find(byte: first, from: value + 1).map { $0 + 1 } ?? html.count
    }

    /// The text of a script or a style sheet is not markup, whatever it looks like.
    private static func endOfRawText(ofTagAt start: Int, from end: Int, in html: [UInt8]) -> Int {
        if html.has("<script", at: start) { return html.find("</script", from: end) ?? html.count }
        if html.has("<style", at: start) { return html.find("</style", from: end) ?? html.count }
        return end
    }
}

extension Document {
    /// As ``html(_:charset:)``, for a page from any site.
    package static func pageAsWritten(_ bytes: [UInt8], charset: String? = nil) throws -> Element {
        let utf8 = Entities.preparingHTML(TextDecoding.utf8(from: bytes, charset: charset))
        try HTMLAttributeLimit.check(utf8)
        return try SAX.parseHTML(utf8).root
    }
}
