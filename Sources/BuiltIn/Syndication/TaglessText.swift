import AggKit

/// Protects plain text that stands where a feed may have HTML, so that the `<` of `0<p<1` opens no tag.
enum TaglessText {
    /// The body with each `<` escaped that HTML would wrongly take for a tag. It stays HTML, as it may have entities.
    static func escapingBrackets(in body: Body) -> Body {
        guard body.format == .html else { return body }
        let brackets = Bracket.all(in: body.content)
        // Where tags are paired the writer knows HTML, so only a tag that cannot be whole is text.
        let isHTML = brackets.havePairedTags
        let literal = brackets.filter { (!isHTML || $0.runsIntoNext) && $0.opensTagInHTML && !$0.isEvidentMarkup }
        guard !literal.isEmpty else { return body }

        var bytes: [UInt8] = []
        var rest = body.content.utf8[...]
        for bracket in literal {
            bytes += rest[..<bracket.text.startIndex].dropLast()
            bytes += "&lt;".utf8
            rest = rest[bracket.text.startIndex...]
        }
        bytes += rest
        var escaped = body
        escaped.content = String(decoding: bytes, as: UTF8.self)
        return escaped
    }
}
