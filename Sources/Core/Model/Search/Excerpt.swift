import AggKit

/// The stretch of an item's text in which a search matched.
package struct Excerpt: Sendable, Hashable {
    package let before: String
    package let match: String
    package let after: String

    /// Finds the first of the query's words in `text`, ignoring case and accents as the index does.
    package init?(of query: Query, in text: String) {
        let scalars = Array(text.unicodeScalars)
        let folded = scalars.map(Self.folded)
        let ranges = query.soughtTexts.lazy.compactMap { sought in
            Self.range(of: sought.text.unicodeScalars.map(Self.folded), in: folded, isPrefix: sought.isPrefix)
        }
        guard let range = ranges.first else { return nil }
        func string(_ part: ArraySlice<Unicode.Scalar>) -> String { String(String.UnicodeScalarView(part)) }
        let lead = scalars[..<range.lowerBound].suffix(30)
        let start = lead.startIndex == 0 ? 0 : lead.firstIndex(of: " ").map { $0 + 1 } ?? lead.startIndex
        before = (start == 0 ? "" : "…") + string(lead[start...])
        match = string(scalars[range])
        after = string(scalars[range.upperBound...].prefix(200))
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

    /// A scalar in lower case and without its accent, or a space for one that is no part of a word.
    private static func folded(_ scalar: Unicode.Scalar) -> Unicode.Scalar {
        if scalar.isASCII {
            let byte = UInt8(scalar.value)
            return byte.isAlphanumeric || byte == "+" ? Unicode.Scalar(byte.lowercased) : " "
        }
        // Typographic punctuation is by far the commonest of the rest, and properties are slow to look up.
        guard !(0x2000...0x206F).contains(scalar.value), scalar.properties.isAlphabetic else { return " " }
        let lower = scalar.properties.lowercaseMapping.unicodeScalars.first ?? scalar
        return unaccented[lower] ?? lower
    }

    private static let unaccented: [Unicode.Scalar: Unicode.Scalar] = {
        let families = "aàáâãäåāăą cçćč dď eèéêëēėęě gğ iìíîïīį nñńň oòóôõöőō rř sśşš tţť uùúûüūůű yýÿ zźżž"
        let pairs = families.split(separator: " ").flatMap { family in
            family.unicodeScalars.dropFirst().map { ($0, family.unicodeScalars.first ?? $0) }
        }
        return Dictionary(pairs) { $1 }
    }()
}
