import AggKit

/// The way that the lines of a paragraph run.
package enum TextDirection: Sendable {
    case leftToRight, rightToLeft

    /// Hebrew, Arabic and their neighbours, with their presentation forms.
    private static let scriptsFromRight: [ClosedRange<UInt32>] = [0x0590...0x08FF, 0xFB1D...0xFDFF, 0xFE70...0xFEFC]

    /// The direction of `text`, if its first letter does not show it, as when Arabic begins with a product's name.
    package init?(overrulingFirstLetterOf text: String) {
        self.init(overrulingFirstLetterOf: [RichText.Span(.text(text))])
    }

    /// The direction of a paragraph, if its first letter does not show it.
    package init?(overrulingFirstLetterOf spans: [RichText.Span]) {
        self.init(of: spans)
        if self == Self.ofFirstLetter(in: spans) { return nil }
    }

    /// From the right if the author or the first letter says so. Otherwise as the author stated, or as most words run.
    ///
    /// Editors put `dir="ltr"` around everything, and Arabic or Hebrew often has many names in Latin letters. So
    /// neither overrules a first letter from the right.
    init(of spans: [RichText.Span]) {
        let stated = spans.first?.direction
        guard stated != .rightToLeft, spans.contains(where: Self.hasScriptFromRight) else {
            self = stated ?? .leftToRight
            return
        }
        guard Self.ofFirstLetter(in: spans) == .leftToRight else {
            self = .rightToLeft
            return
        }
        let words = Self.directionsOfWords(in: spans)
        let fromLeft = words.count { $0 == .leftToRight }
        let fromRight = words.count - fromLeft
        let isStatedFromLeft = stated == .leftToRight && fromLeft > 0
        self = !isStatedFromLeft && fromRight > fromLeft ? .rightToLeft : .leftToRight
    }

    /// The direction of the first letter, which a browser goes by.
    private init?(ofLetters scalars: some Sequence<Unicode.Scalar>) {
        guard let letter = scalars.first(where: \.properties.isAlphabetic) else { return nil }
        self = Self.isFromRight(letter) ? .rightToLeft : .leftToRight
    }

    private static func ofFirstLetter(in spans: [RichText.Span]) -> TextDirection {
        TextDirection(ofLetters: spans.lazy.compactMap(\.text).flatMap(\.unicodeScalars)) ?? .leftToRight
    }

    /// The direction of each word that has letters. Code does not count, since it is in no language.
    private static func directionsOfWords(in spans: [RichText.Span]) -> [TextDirection] {
        let prose = spans.filter { !$0.look.contains(.code) }.compactMap(\.text)
        let words = prose.flatMap { $0.unicodeScalars.split(whereSeparator: \.properties.isWhitespace) }
        return words.compactMap { TextDirection(ofLetters: $0) }
    }

    private static func hasScriptFromRight(_ span: RichText.Span) -> Bool {
        // Every such letter begins with D6 or a higher byte, so most texts need no decoding.
        guard let text = span.text, text.utf8.contains(where: { $0 >= 0xD6 }) else { return false }
        return text.unicodeScalars.contains(where: isFromRight)
    }

    private static func isFromRight(_ scalar: Unicode.Scalar) -> Bool {
        scriptsFromRight.contains { $0.contains(scalar.value) }
    }
}

extension RichText.Block {
    /// Whether the block as a whole runs from right to left.
    package var runsFromRight: Bool { TextDirection(of: Array(paragraphs.joined())) == .rightToLeft }
}
