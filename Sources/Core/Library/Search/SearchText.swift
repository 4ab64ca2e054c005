import AggKit
import Support

/// Prepares text for FTS5's tokenizer, the same way for what is indexed and what is sought.
enum SearchText {
    /// Folds case and accents, sets each Chinese, Japanese and Korean character apart, so that a phrase search finds
    /// words inside others, and keeps `+` and `#` only at the end of a word, so that C++ and C# are not C.
    static func prepare(_ bytes: [UInt8]) -> String {
        var result: [UInt8] = []
        result.reserveCapacity(bytes.count + 16)
        var position = 0
        while position < bytes.count {
            let start = position
            while position < bytes.count, !needsCare(bytes[position]) { position += 1 }
            result += bytes[start..<position]
            guard position < bytes.count else { break }
            if bytes[position] >= 0x80 {
                let foreign = bytes[position...].prefix { $0 >= 0x80 }
                append(String(decoding: foreign, as: UTF8.self), to: &result)
                position = foreign.endIndex
            } else {
                let signs = bytes[position...].prefix { $0 == "+" || $0 == "#" }
                let endsWord = result.last?.isLetter == true && bytes[signs.endIndex...].first?.isLetter != true
                result += (endsWord ? signs : []) + [0x20]
                position = signs.endIndex
            }
        }
        return String(decoding: result, as: UTF8.self)
    }

    /// `text` as an FTS5 phrase, in which no character has a special meaning.
    static func phrase(_ text: String) -> String {
        let words = prepare(Array(text.utf8)).utf8.map { $0 == "\"" || $0 == 0 ? 0x20 : $0 }
        return "\"" + String(decoding: words, as: UTF8.self) + "\""
    }

    private static func needsCare(_ byte: UInt8) -> Bool { byte == "+" || byte == "#" || byte >= 0x80 }

    private static func append(_ text: String, to result: inout [UInt8]) {
        for scalar in text.unicodeScalars {
            scalar.fold { folded in
                let standsApart = folded.isUnspaced || folded.isRaisedDigit
                if standsApart { result.append(0x20) }
                UTF8.encode(folded) { result.append($0) }
                if standsApart { result.append(0x20) }
            }
        }
    }
}

extension Unicode.Scalar {
    /// Kana, ideographs and Hangul.
    fileprivate var isUnspaced: Bool { (0x3040...0xD7FF).contains(value) }

    /// The mark of a footnote, which the tokenizer would take for the end of its word.
    fileprivate var isRaisedDigit: Bool { self == "¹" || self == "²" || self == "³" || ("⁰"..."⁹").contains(self) }
}
