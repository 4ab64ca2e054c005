import Glibc

/// Bytes that have been converted to UTF-8 from the encoding that is stated for them. Nothing is guessed.
package struct DecodedText: Sendable {
    package private(set) var utf8: [UInt8] = []
    /// Whether some bytes did not fit the encoding, and became U+FFFD.
    package private(set) var hasInvalidBytes = false
    package let encoding: Encoding

    /// Reads text with no label of its own, such as JSON: by its byte order mark or `charset`, or else as UTF-8.
    package init(_ bytes: [UInt8], charset: String? = nil) {
        self.init(bytes, stated: charset.flatMap(Encoding.init(label:)))
    }

    /// Reads XML by its byte order mark, its declaration or the `charset` of its response, or else as UTF-8.
    package init(xml bytes: [UInt8], charset: String? = nil) {
        self.init(bytes, stated: Encoding(declaredInXML: bytes) ?? charset.flatMap(Encoding.init(label:)))
    }

    /// Reads HTML by its byte order mark, the `charset` of its response or its `<meta>`, or else as UTF-8.
    package init(html bytes: [UInt8], charset: String? = nil) {
        self.init(bytes, stated: charset.flatMap(Encoding.init(label:)) ?? Encoding(declaredInHTML: bytes))
    }

    private init(_ bytes: [UInt8], stated: Encoding?) {
        let mark = Encoding.byteOrderMarks.first { bytes.starts(with: $0.bytes) }
        let content = mark.map { Array(bytes.dropFirst($0.bytes.count)) } ?? bytes
        encoding = mark?.encoding ?? stated ?? .utf8
        if encoding == .utf8 { validate(content) } else { convert(content) }
    }

    /// Tells the user why letters are missing, if any are.
    package var notice: String? {
        guard hasInvalidBytes else { return nil }
        return "Some bytes are not valid \(encoding.name), so they show as \u{FFFD}. "
            + "The publisher may have stated the wrong encoding, or none."
    }

    private mutating func validate(_ bytes: [UInt8]) {
        do {
            _ = try UTF8Span(validating: bytes.span)
            utf8 = bytes
        } catch {
            hasInvalidBytes = true
            utf8 = Array(String(decoding: bytes, as: UTF8.self).utf8)
        }
    }

    private mutating func convert(_ bytes: [UInt8]) {
        let converter = iconv_open("UTF-8", encoding.name)
        defer { iconv_close(converter) }
        var bytes = bytes
        bytes.withUnsafeMutableBytes { bytes in
            var input = bytes.assumingMemoryBound(to: CChar.self).baseAddress
            var inputLeft = bytes.count
            withUnsafeTemporaryAllocation(of: CChar.self, capacity: 65_536) { chunk in
                while inputLeft > 0 {
                    var output = chunk.baseAddress
                    var outputLeft = chunk.count
                    let isStuck = iconv(converter, &input, &inputLeft, &output, &outputLeft) == -1 && errno != E2BIG
                    utf8 += UnsafeRawBufferPointer(chunk).prefix(chunk.count - outputLeft)
                    guard isStuck else { continue }
                    hasInvalidBytes = true
                    utf8 += "\u{FFFD}".utf8
                    let skipped = min(encoding.unitSize, inputLeft)
                    input = input?.advanced(by: skipped)
                    inputLeft -= skipped
                }
            }
        }
    }
}
