import AggKit

extension String {
    /// How many terminal cells the text takes.
    package var displayWidth: Int { isASCII ? utf8.count : reduce(0) { $0 + $1.displayWidth } }

    package var isASCII: Bool { utf8.allSatisfy { $0 < 0x80 } }

    /// The longest beginning of the text that fits in `width` cells.
    func prefix(cells width: Int) -> Substring {
        var remaining = width
        return prefix { character in
            remaining -= character.displayWidth
            return remaining >= 0
        }
    }
}

extension Character {
    /// Two cells for East Asian wide characters and emoji, none for a lone mark, otherwise one.
    package var displayWidth: Int {
        guard let first = unicodeScalars.first, first.value >= 0x300 || utf8.count > 2 else { return 1 }
        if first.properties.isEmojiPresentation || unicodeScalars.contains("\u{FE0F}") && first.properties.isEmoji {
            return 2
        }
        return Swift.min(unicodeScalars.reduce(0) { $0 + $1.cells }, 2)
    }
}

extension Unicode.Scalar {
    fileprivate var cells: Int {
        switch value {
        case 0x2010...0x2027: return 1
        case 0x1160...0x11FF, 0x3099...0x309A: return 0
        case 0x1100...0x115F, 0x2E80...0x303E, 0x3041...0x33FF, 0x3400...0x4DBF, 0x4E00...0xA4CF, 0xA960...0xA97F,
            0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFE10...0xFE19, 0xFE30...0xFE6F, 0xFF01...0xFF60, 0xFFE0...0xFFE6,
            0x1F200...0x1F2FF, 0x20000...0x3FFFD:
            return 2
        default: return [.nonspacingMark, .enclosingMark, .format].contains(properties.generalCategory) ? 0 : 1
        }
    }
}
