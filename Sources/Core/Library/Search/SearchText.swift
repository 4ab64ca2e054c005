import AggKit

/// Prepares text for FTS5's tokenizer, the same way for what is indexed and what is sought.
enum SearchText {
    /// Sets each Chinese, Japanese and Korean character apart, so that a phrase search finds words inside others,
    /// and keeps `+` and `#` only at the end of a word, so that C++ and C# are not C.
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
                let character = bytes[position...].prefix(3)
                result += isUnspaced(character) ? [0x20] + character + [0x20] : Array(character)
                position += character.count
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
        "\"" + prepare(text.utf8.map { $0 == "\"" || $0 == 0 ? 0x20 : $0 }) + "\""
    }

    private static func needsCare(_ byte: UInt8) -> Bool { byte == "+" || byte == "#" || (0xE3...0xED).contains(byte) }

    /// Kana, ideographs and Hangul: U+3040 to U+D7FF.
    private static func isUnspaced(_ character: ArraySlice<UInt8>) -> Bool { !character.starts(with: [0xE3, 0x80]) }
}
