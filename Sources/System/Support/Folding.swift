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
    /// What people type for letters that Unicode does not decompose, such as `l` for `ł` and `ae` for `æ`. Variants of
    /// Arabic letters are unified too, and so are the two apostrophes, since phones type the curly one.
    private static let typedForms: [Unicode.Scalar: String] = [
        "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th",
        "ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "ـ": "",
        "’": "'",
    ]
    /// The most scalars that one character decomposes into.
    private static let longestDecomposition = 18

    /// Passes the scalar's folded form to `append`. An accent or a soft hyphen folds to nothing.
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

    /// Compatibility forms apply to letters and digits only: `ﬁ` becomes `fi`, but `™` and `²` stay as they are.
    private var foldingOptions: utf8proc_option_t {
        let options = UTF8PROC_DECOMPOSE.rawValue | UTF8PROC_CASEFOLD.rawValue | UTF8PROC_IGNORE.rawValue
        let letters = UTF8PROC_CATEGORY_LU.rawValue...UTF8PROC_CATEGORY_LO.rawValue
        let category = utf8proc_category(Int32(value))
        let isLoweredDigit = ("₀"..."₉").contains(self)
        let isOfWord = letters.contains(category.rawValue) || category == UTF8PROC_CATEGORY_ND || isLoweredDigit
        return utf8proc_option_t(rawValue: options | (isOfWord ? UTF8PROC_COMPAT.rawValue : 0))
    }

    /// Whether it is an accent. The other combining classes hold Indic and Thai vowels, which change a word.
    private var isAccent: Bool {
        let combiningClass = utf8proc_get_property(Int32(value)).pointee.combining_class
        return combiningClass == 1 || (10...36).contains(combiningClass) || combiningClass >= 200
    }
}
