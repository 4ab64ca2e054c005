extension Unicode.Scalar {
    /// Whether it belongs to a script in which a word may begin at any letter, with no space before it.
    package var isOfUnspacedScript: Bool {
        switch value {
        case 0x0E00...0x0EFF: true  // Thai and Lao
        case 0x1000...0x109F: true  // Myanmar
        case 0x1780...0x17FF: true  // Khmer
        case 0x1950...0x19DF, 0x1A20...0x1AAF: true  // The Tai scripts
        case 0x1B00...0x1B7F: true  // Balinese
        case 0x3040...0xD7FF: true  // Kana, ideographs, Yi, Javanese and Hangul
        case 0x20000...0x3FFFF: true  // Rare ideographs
        default: false
        }
    }

    /// Whether it is a vowel sign or a tone mark of such a script, which belongs to the letter before it.
    package var isUnspacedMark: Bool {
        // Kana and ideographs are common and have no such signs, and properties are slow to look up.
        guard isOfUnspacedScript, !(0x3040...0x9FFF).contains(value) else { return false }
        return properties.generalCategory == .nonspacingMark || properties.generalCategory == .spacingMark
    }
}
