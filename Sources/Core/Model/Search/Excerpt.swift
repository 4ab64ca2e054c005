import AggKit
import Support

/// The stretch of an item's text in which a search matched.
package struct Excerpt: Sendable, Hashable {
    package private(set) var before: String
    package let match: String
    package let after: String
    /// The comment that it is from, if it is not from the item itself.
    package private(set) var comment: ItemKey?

    /// Finds the words in the text of a comment, and names its author before them.
    package init?(of query: Query, in text: String, of entry: StoredThread.Entry) {
        self.init(of: query, in: text)
        before = "\(entry.comment.author?.singleLine ?? "A comment") (\(entry.key)): " + before
        comment = entry.key
    }

    /// Finds the first of the query's words in `text`, ignoring case and accents as the index does.
    package init?(of query: Query, in text: String) {
        let scalars = Array(text.unicodeScalars)
        let folded = Folded(scalars)
        let ranges = query.soughtTexts.lazy.compactMap { sought in
            let words = Folded(Array(sought.text.unicodeScalars))
            return Self.range(of: words.scalars, in: folded.scalars, isPrefix: sought.isPrefix)
        }
        guard let found = ranges.first else { return nil }
        let end = folded.origins[found.upperBound...].first ?? scalars.count
        let range = folded.origins[found.lowerBound]..<end
        func string(_ part: ArraySlice<Unicode.Scalar>) -> String { String(String.UnicodeScalarView(part)) }
        let lead = scalars[..<range.lowerBound].suffix(30)
        let start = lead.startIndex == 0 ? 0 : lead.firstIndex(of: " ").map { $0 + 1 } ?? lead.startIndex
        before = (start == 0 ? "" : "…") + string(lead[start...])
        match = string(scalars[range])
        let rest = scalars[range.upperBound...].prefix(200)
        after = string(rest) + (rest.endIndex == scalars.count ? "" : "…")
    }

    private static func range(of sought: [Unicode.Scalar], in text: [Unicode.Scalar], isPrefix: Bool) -> Range<Int>? {
        func isBoundary(_ index: Int) -> Bool {
            index == 0 || index == text.count
                || [text[index - 1], text[index]].contains { $0 == " " || $0.value >= 0x3040 }
        }
        let words = sought.split(separator: " ")
        guard let first = words.first?.first else { return nil }
        candidates: for start in text.indices where text[start] == first && isBoundary(start) {
            var end = start
            for word in words {
                while end < text.count, text[end] == " " { end += 1 }
                guard text[end...].starts(with: word) else { continue candidates }
                end += word.count
            }
            while isPrefix, !isBoundary(end) { end += 1 }
            if isBoundary(end) { return start..<end }
        }
        return nil
    }
}

/// A text as a search compares it, with a space for all that is no part of a word.
private struct Folded {
    private(set) var scalars: [Unicode.Scalar] = []
    /// Where in the text each of the scalars came from.
    private(set) var origins: [Int] = []

    init(_ text: [Unicode.Scalar]) {
        scalars.reserveCapacity(text.count)
        origins.reserveCapacity(text.count)
        for (origin, scalar) in text.enumerated() {
            // Most of any text is already folded, and a search folds thirty whole texts.
            if ("a"..."z").contains(scalar) || scalar == " " {
                append(scalar, from: origin)
            } else {
                scalar.fold { append(Self.isOfWord($0) ? $0 : " ", from: origin) }
            }
        }
    }

    private mutating func append(_ scalar: Unicode.Scalar, from origin: Int) {
        scalars.append(scalar)
        origins.append(origin)
    }

    private static func isOfWord(_ scalar: Unicode.Scalar) -> Bool {
        if scalar.isASCII { return UInt8(scalar.value).isAlphanumeric || scalar == "+" }
        // Typographic punctuation is by far the commonest of the rest, and properties are slow to look up.
        return !(0x2000...0x206F).contains(scalar.value) && scalar.properties.isAlphabetic
    }
}
