import AggKit
import Support

/// Prepares text for FTS5's tokenizer, the same way for what is indexed and what is sought.
enum SearchText {
    /// The start of a private-use plane, whose characters the tokenizer takes for letters.
    private static let privatePlane: UInt32 = 0xF0000

    /// Folds case and accents, sets apart each letter of a script without spaces, so that a phrase search finds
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
                if folded.isUnspacedMark { return attach(folded, to: &result) }
                let standsApart = folded.isOfUnspacedScript || folded.isRaisedDigit
                if standsApart { result.append(0x20) }
                UTF8.encode(folded) { result.append($0) }
                if standsApart { result.append(0x20) }
            }
        }
    }

    /// Joins a mark to its letter, in disguise. The tokenizer would drop it, and so take Thai "rice" for "news".
    private static func attach(_ mark: Unicode.Scalar, to result: inout [UInt8]) {
        if result.last == 0x20 { result.removeLast() }
        UTF8.encode(Unicode.Scalar(privatePlane + mark.value) ?? mark) { result.append($0) }
        result.append(0x20)
    }
}

extension Unicode.Scalar {
    /// The mark of a footnote, which the tokenizer would take for the end of its word.
    fileprivate var isRaisedDigit: Bool { self == "¹" || self == "²" || self == "³" || ("⁰"..."⁹").contains(self) }
}
