import AggKit
import CUnicode

extension String {
    /// The text as a search compares it: in lower case and without accents, in any script.
    package var folded: String {
        var result = UnicodeScalarView()
        for scalar in unicodeScalars { scalar.fold { result.append($0) } }
        return String(result)
    }
}

extension Unicode.Scalar {
    /// Letters that people type without their stroke or ligature, or in another language's form, although Unicode
    /// does not take them apart.
    private static let typedForms: [Unicode.Scalar: String] = [
        "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th",
        "ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "ـ": "",
    ]
    /// No character comes apart into more.
    private static let longestDecomposition = 18

    /// Hands `append` what a search takes the scalar for, which is nothing for an accent or a soft hyphen.
    package func fold(into append: (Unicode.Scalar) -> Void) {
        if isASCII { return append(Unicode.Scalar(UInt8(value).lowercased)) }
        // Kana and Hangul would come apart into other syllables.
        if (0x3040...0xD7FF).contains(value) { return append(self) }
        withUnsafeTemporaryAllocation(of: Int32.self, capacity: Self.longestDecomposition) { parts in
            let count = utf8proc_decompose_char(Int32(value), parts.baseAddress, parts.count, foldingOptions, nil)
            for code in parts.prefix(Swift.max(count, 0)) {
                guard let part = Unicode.Scalar(UInt32(code)), !part.isAccent else { continue }
                if let typed = Self.typedForms[part] { typed.unicodeScalars.forEach(append) } else { append(part) }
            }
        }
    }

    /// Ligatures and wide letters are the plain ones, but ™ and ² are not the end of the word before them.
    private var foldingOptions: utf8proc_option_t {
        let options = UTF8PROC_DECOMPOSE.rawValue | UTF8PROC_CASEFOLD.rawValue | UTF8PROC_IGNORE.rawValue
        let letters = UTF8PROC_CATEGORY_LU.rawValue...UTF8PROC_CATEGORY_LO.rawValue
        let category = utf8proc_category(Int32(value))
        let isLoweredDigit = ("₀"..."₉").contains(self)
        let isOfWord = letters.contains(category.rawValue) || category == UTF8PROC_CATEGORY_ND || isLoweredDigit
        return utf8proc_option_t(rawValue: options | (isOfWord ? UTF8PROC_COMPAT.rawValue : 0))
    }

    /// The combining classes in between are of vowels and the like, without which an Indic or Thai word is another.
    private var isAccent: Bool {
        let combiningClass = utf8proc_get_property(Int32(value)).pointee.combining_class
        return combiningClass == 1 || (10...36).contains(combiningClass) || combiningClass >= 200
    }
}
