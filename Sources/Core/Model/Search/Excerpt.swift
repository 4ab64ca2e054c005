import AggKit
import Support

/// The stretch of an item's text in which a search matched.
package struct Excerpt: Sendable, Hashable {
    /// A run of text, which either is one of the words that were sought or has none of them.
    package struct Part: Sendable, Hashable {
        package let text: String
        package let isMatch: Bool
    }

    /// How many characters are kept before a match, after the first, and after a later one.
    private static let leadLength = 30
    private static let restLength = 200
    private static let laterRestLength = 40
    /// How many more stretches are shown, for words that are not near the first.
    private static let mostLaterStretches = 3

    package private(set) var before: String
    package let match: String
    package let after: String
    /// The comment that it is from, if it is not from the item itself.
    package private(set) var comment: ItemKey?
    /// The stretches around the words that the first stretch lacks.
    private var later: [String] = []
    private let query: Query

    /// Finds the words in the text of a comment, and names its author before them.
    package init?(of query: Query, in text: String, of entry: StoredThread.Entry) {
        self.init(of: query, in: text)
        before = "\(entry.comment.author?.singleLine ?? "A comment") (\(entry.key)): " + before
        comment = entry.key
    }

    /// Finds the query's words in `text`, ignoring case and accents as the index does.
    package init?(of query: Query, in text: String) {
        let folded = Folded(text)
        let found = query.soughtTexts.compactMap { folded.firstRange(of: $0) }
        guard let first = found.first else { return nil }
        self.query = query
        let stretch = Stretch(around: first, in: text, lead: Self.leadLength, rest: Self.restLength)
        before = stretch.before
        match = stretch.match
        after = stretch.after
        var shown = [stretch.range]
        for range in found where later.count < Self.mostLaterStretches {
            guard !shown.contains(where: { range.clamped(to: $0) == range }) else { continue }
            let further = Stretch(around: range, in: text, lead: Self.leadLength, rest: Self.laterRestLength)
            later.append(further.before + further.match + further.after)
            shown.append(further.range)
        }
    }

    /// All that it shows, on one line.
    package var text: String { ([before + match + after] + later).joined(separator: " ").replacing("… …", with: " … ") }

    /// Splits a text, such as ``text`` or the item's title, at each of the words that were sought.
    package func parts(of text: String) -> [Part] {
        let folded = Folded(text)
        let matches = query.soughtTexts.flatMap(folded.ranges(of:)).sorted { $0.lowerBound < $1.lowerBound }
        var parts: [Part] = []
        var position = text.startIndex
        for match in matches where match.lowerBound >= position {
            parts.append(Part(text: String(text.unicodeScalars[position..<match.lowerBound]), isMatch: false))
            parts.append(Part(text: String(text.unicodeScalars[match]), isMatch: true))
            position = match.upperBound
        }
        parts.append(Part(text: String(text.unicodeScalars[position...]), isMatch: false))
        return parts.filter { !$0.text.isEmpty }
    }
}

/// A match with the words around it, and an ellipsis where the text goes on.
private struct Stretch {
    let before: String
    let match: String
    let after: String
    let range: Range<String.Index>

    init(around found: Range<String.Index>, in text: String, lead leadLength: Int, rest restLength: Int) {
        let scalars = text.unicodeScalars
        let lead = scalars[..<found.lowerBound].suffix(leadLength)
        let isWholeLead = lead.startIndex == scalars.startIndex
        let afterFirstSpace = lead.firstIndex(of: " ").map(lead.index(after:)) ?? lead.startIndex
        let start = isWholeLead ? lead.startIndex : afterFirstSpace
        let rest = scalars[found.upperBound...].prefix(restLength)
        before = (isWholeLead ? "" : "…") + String(lead[start...])
        match = String(scalars[found])
        after = String(rest) + (rest.endIndex == scalars.endIndex ? "" : "…")
        range = start..<rest.endIndex
    }
}

extension Folded {
    func firstRange(of sought: Query.Sought) -> Range<String.Index>? {
        Self.range(of: Folded(sought.text).scalars, in: scalars, from: 0, isPrefix: sought.isPrefix).map(original)
    }

    func ranges(of sought: Query.Sought) -> [Range<String.Index>] {
        let words = Folded(sought.text).scalars
        var found: [Range<Int>] = []
        while let range = Self.range(
            of: words, in: scalars, from: found.last?.upperBound ?? 0, isPrefix: sought.isPrefix)
        {
            found.append(range)
        }
        return found.map(original)
    }

    /// The part of the text that some of the scalars came from.
    private func original(_ range: Range<Int>) -> Range<String.Index> {
        let start = text.utf8.index(text.startIndex, offsetBy: origins[range.lowerBound])
        let end = text.utf8.index(text.startIndex, offsetBy: origins[range.upperBound])
        return start..<end
    }

    private static func range(
        of sought: [Unicode.Scalar], in text: [Unicode.Scalar], from position: Int, isPrefix: Bool
    ) -> Range<Int>? {
        func isBoundary(_ index: Int) -> Bool {
            if index == 0 || index == text.count { return true }
            if text[index].isUnspacedMark { return false }
            return [text[index - 1], text[index]].contains { $0 == " " || $0.isOfUnspacedScript }
        }
        let words = sought.split(separator: " ")
        guard let first = words.first?.first else { return nil }
        candidates: for start in position..<text.count where text[start] == first && isBoundary(start) {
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
    let text: String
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
        self.text = text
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
