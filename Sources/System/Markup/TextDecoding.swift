import AggKit
import Glibc

/// Turns bytes of unknown or mislabelled encoding into UTF-8.
package enum TextDecoding {
    /// Converts `bytes`, trusting in turn a byte order mark, being valid UTF-8, the document's own declaration and
    /// the `charset` of the response. Bytes that fit none of those are read as Windows-1252.
    package static func utf8(from bytes: [UInt8], charset: String? = nil) -> [UInt8] {
        if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { return mendingUTF8(Array(bytes.dropFirst(3))) }
        if let wide = wideEncoding(of: bytes), let converted = convert(bytes[wide.markLength...], from: wide.name) {
            return converted
        }
        let labels = [declaredEncoding(in: bytes), charset].compactMap { $0.flatMap(legacyEncoding(labelled:)) }
        // ISO-2022-JP is all ASCII bytes, so it passes for UTF-8.
        if labels.first != "iso-2022-jp" {
            guard let invalid = firstInvalidPosition(in: bytes, from: 0) else { return bytes }
            let mayEndInsideACharacter = invalid > bytes.count - 4
            if mayEndInsideACharacter { return mendingUTF8(bytes) }
        }
        return labels.lazy.compactMap { convert(bytes[...], from: $0) }.first ?? mendingUTF8(bytes)
    }

    /// The text of a file as an editor on any system may have saved it.
    package static func text(from bytes: [UInt8]) -> String { String(decoding: utf8(from: bytes), as: UTF8.self) }

    /// The `charset` parameter of a `Content-Type`.
    package static func charset(inContentType type: String?) -> String? {
        type.flatMap { label(after: "charset", in: Array($0.utf8)) }
    }

    /// What Windows-1252 means by a byte, which is also what publishers mean by `&#128;` to `&#159;`.
    static func windows1252(_ byte: UInt8) -> Unicode.Scalar {
        (0x80...0x9F).contains(byte) ? windowsExtras[Int(byte) - 0x80] : Unicode.Scalar(byte)
    }

    private static let windowsExtras = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

    private struct WideEncoding {
        let name: String
        /// How many bytes its byte order mark takes.
        let markLength: Int
    }

    private static func wideEncoding(of bytes: [UInt8]) -> WideEncoding? {
        guard bytes.count >= 2 else { return nil }
        if bytes.starts(with: [0xFF, 0xFE, 0, 0]) { return WideEncoding(name: "UTF-32LE", markLength: 4) }
        if bytes.starts(with: [0, 0, 0xFE, 0xFF]) { return WideEncoding(name: "UTF-32BE", markLength: 4) }
        if bytes.starts(with: [0xFF, 0xFE]) { return WideEncoding(name: "UTF-16LE", markLength: 2) }
        if bytes.starts(with: [0xFE, 0xFF]) { return WideEncoding(name: "UTF-16BE", markLength: 2) }
        switch bytes.prefix(4).map({ $0 == 0 }) {
        case [false, true, false, true]: return WideEncoding(name: "UTF-16LE", markLength: 0)
        case [true, false, true, false]: return WideEncoding(name: "UTF-16BE", markLength: 0)
        default: return nil
        }
    }

    private static func declaredEncoding(in bytes: [UInt8]) -> String? {
        if let start = bytes.find("<?xml", from: 0, before: 2048),
            let end = bytes.find(">", from: start, before: start + 200),
            let label = label(after: "encoding", in: Array(bytes[start..<end]))
        {
            return label
        }
        var position = 0
        while let start = bytes.find("<meta", from: position, before: 8192), let end = bytes.find(">", from: start) {
            if let label = label(after: "charset", in: Array(bytes[start..<end])) { return label }
            position = end
        }
        return nil
    }

    private static func label(after key: StaticString, in bytes: [UInt8]) -> String? {
        guard let found = bytes.indices.first(where: { bytes.has(key, at: $0) }) else { return nil }
        let start = bytes.skipping(from: found + key.utf8CodeUnitCount) { $0.isSpace || "=\"'".utf8.contains($0) }
        let end = bytes.skipping(from: start) { $0.isAlphanumeric || $0 == "-" || $0 == "_" }
        return bytes.string(start..<end).lowercased().nonBlank
    }

    /// The converter for a label, widened as browsers do, or `nil` for a label that the bytes have already belied.
    private static func legacyEncoding(labelled label: String) -> String? {
        switch label.lowercased() {
        case let label where label.hasPrefix("utf") || label.hasSuffix("ascii") || label == "unicode": nil
        case "iso-8859-1", "iso8859-1", "latin1", "latin-1": "windows-1252"
        case "gb2312", "gbk", "x-gbk": "gb18030"
        case "shift_jis", "shift-jis", "sjis", "x-sjis": "cp932"
        case "euc-kr", "ks_c_5601-1987": "cp949"
        case "iso-8859-9": "windows-1254"
        case let label: label
        }
    }

    private static func convert(_ bytes: ArraySlice<UInt8>, from encoding: String) -> [UInt8]? {
        let converter = iconv_open("UTF-8", encoding)
        guard Int(bitPattern: converter) != -1 else { return nil }
        defer { iconv_close(converter) }
        var source = Array(bytes)
        var result: [UInt8] = []
        source.withUnsafeMutableBytes { source in
            var input = source.assumingMemoryBound(to: CChar.self).baseAddress
            var inputLeft = source.count
            withUnsafeTemporaryAllocation(of: CChar.self, capacity: 65_536) { chunk in
                while inputLeft > 0 {
                    var output = chunk.baseAddress
                    var outputLeft = chunk.count
                    let isStuck = iconv(converter, &input, &inputLeft, &output, &outputLeft) == -1 && errno != E2BIG
                    result += UnsafeRawBufferPointer(chunk).prefix(chunk.count - outputLeft)
                    guard isStuck else { continue }
                    result += "\u{FFFD}".utf8
                    let unit = min(encoding.hasPrefix("UTF-16") ? 2 : 1, inputLeft)
                    input = input?.advanced(by: unit)
                    inputLeft -= unit
                }
            }
        }
        return result
    }

    /// Keeps what is UTF-8 and reads each other byte as Windows-1252, since feeds mix the two.
    private static func mendingUTF8(_ bytes: [UInt8]) -> [UInt8] {
        var result: [UInt8] = []
        var position = 0
        while let invalid = firstInvalidPosition(in: bytes, from: position) {
            result += bytes[position..<invalid]
            result += windows1252(bytes[invalid]).utf8
            position = invalid + 1
        }
        return position == 0 ? bytes : result + bytes[position...]
    }

    private static func firstInvalidPosition(in bytes: [UInt8], from start: Int) -> Int? {
        do {
            _ = try UTF8Span(validating: bytes.span.extracting(droppingFirst: start))
            return nil
        } catch {
            return start + error.byteOffsets.lowerBound
        }
    }
}
