import AggKit
import Support

/// The stretch of an item's text in which a search matched.
package struct Excerpt: Sendable, Hashable {
    /// How many characters are kept before the match, and after it.
    private static let leadLength = 30
    private static let restLength = 200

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
        let folded = Folded(text)
        let ranges = query.soughtTexts.lazy.compactMap { sought in
            Self.range(of: Folded(sought.text).scalars, in: folded.scalars, isPrefix: sought.isPrefix)
        }
        guard let found = ranges.first else { return nil }
        let scalars = text.unicodeScalars
        let matchStart = text.utf8.index(text.startIndex, offsetBy: folded.origins[found.lowerBound])
        let matchEnd = text.utf8.index(text.startIndex, offsetBy: folded.origins[found.upperBound])

        let lead = scalars[..<matchStart].suffix(Self.leadLength)
        let isWholeLead = lead.startIndex == scalars.startIndex
        let afterFirstSpace = lead.firstIndex(of: " ").map(lead.index(after:)) ?? lead.startIndex
        before = isWholeLead ? String(lead) : "…" + String(lead[afterFirstSpace...])
        match = String(scalars[matchStart..<matchEnd])
        let rest = scalars[matchEnd...].prefix(Self.restLength)
        after = String(rest) + (rest.endIndex == scalars.endIndex ? "" : "…")
    }

    private static func range(of sought: [Unicode.Scalar], in text: [Unicode.Scalar], isPrefix: Bool) -> Range<Int>? {
        func isBoundary(_ index: Int) -> Bool {
            if index == 0 || index == text.count { return true }
            if text[index].isUnspacedMark { return false }
            return [text[index - 1], text[index]].contains { $0 == " " || $0.isOfUnspacedScript }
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
    let scalars: [Unicode.Scalar]
    /// The byte of the text that each of the scalars came from, and then the text's end. Offsets are far quicker to
    /// keep than indices.
    let origins: [Int]

    init(_ text: String) {
        var scalars: [Unicode.Scalar] = []
        var origins: [Int] = []
        var origin = 0
        scalars.reserveCapacity(text.utf8.count)
        origins.reserveCapacity(text.utf8.count + 1)
        for scalar in text.unicodeScalars {
            // Most of any text is ASCII, and a search folds thirty whole texts.
            if scalar.isASCII {
                scalars.append(Self.isOfWord(scalar) ? Unicode.Scalar(UInt8(scalar.value).lowercased) : " ")
                origins.append(origin)
            } else {
                let parts = Self.parts(of: scalar)
                scalars += parts
                origins += repeatElement(origin, count: parts.count)
            }
            origin += UTF8.width(scalar)
        }
        origins.append(origin)
        self.scalars = scalars
        self.origins = origins
    }

    private static func parts(of scalar: Unicode.Scalar) -> [Unicode.Scalar] {
        var parts: [Unicode.Scalar] = []
        scalar.fold { parts.append(isOfWord($0) ? $0 : " ") }
        return parts
    }

    private static func isOfWord(_ scalar: Unicode.Scalar) -> Bool {
        if scalar.isASCII { return UInt8(scalar.value).isAlphanumeric || scalar == "+" }
        // Typographic punctuation is by far the commonest of the rest, and properties are slow to look up.
        if (0x2000...0x206F).contains(scalar.value) { return false }
        return scalar.properties.isAlphabetic || scalar.isUnspacedMark
    }
}
