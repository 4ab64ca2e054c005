extension UInt8 {
    @inlinable package var isSpace: Bool { self == 0x20 || (self >= 0x09 && self <= 0x0D) }
    @inlinable package var isDigit: Bool { self &- 0x30 < 10 }
    @inlinable package var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
    @inlinable package var isAlphanumeric: Bool { isDigit || isLetter }
    @inlinable package var lowercased: UInt8 { isLetter ? self | 0x20 : self }

    /// Lets byte code compare with a literal: `byte == "<"`.
    @inlinable package static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) == scalar.value }
    @inlinable package static func != (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) != scalar.value }
}

extension String {
    /// The string itself, or `nil` when it holds nothing but white space.
    public var nonBlank: String? { utf8.allSatisfy(\.isSpace) ? nil : self }

    /// The string with `&`, `<`, `>` and `"` escaped, fit for HTML or XML text and attributes.
    public var escapedForMarkup: String {
        var result: [UInt8] = []
        result.reserveCapacity(utf8.count)
        for byte in utf8 {
            switch Unicode.Scalar(byte) {
            case "&": result += "&amp;".utf8
            case "<": result += "&lt;".utf8
            case ">": result += "&gt;".utf8
            case "\"": result += "&quot;".utf8
            default: result.append(byte)
            }
        }
        return String(decoding: result, as: UTF8.self)
    }

    /// The rest of the string after `prefix`, or `nil` when it does not begin so.
    public func removingPrefix(_ prefix: String) -> String? {
        utf8.starts(with: prefix.utf8) ? String(decoding: utf8.dropFirst(prefix.utf8.count), as: UTF8.self) : nil
    }

    /// The parts before and after the first `separator`, which must be ASCII, or `nil` when there is none.
    public func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
        guard let index = utf8.firstIndex(where: { $0 == separator }) else { return nil }
        return (String(Substring(utf8[..<index])), String(Substring(utf8[utf8.index(after: index)...])))
    }

    /// The string without leading and trailing ASCII white space.
    package var trimmed: String {
        guard let first = utf8.firstIndex(where: { !$0.isSpace }), let last = utf8.lastIndex(where: { !$0.isSpace })
        else { return "" }
        if first == utf8.startIndex, utf8.index(after: last) == utf8.endIndex { return self }
        return String(Substring(utf8[first...last]))
    }

    /// The string as one safe line: white space collapsed and trimmed, control characters removed.
    package var singleLine: String {
        var isClean = true
        var previous: UInt8 = 0x20
        for byte in utf8 {
            // C2 and E2 begin the non-ASCII controls and spaces.
            if byte < 0x20 || byte == 0x7F || byte == 0xC2 || byte == 0xE2 || (byte == 0x20 && previous == 0x20) {
                isClean = false
                break
            }
            previous = byte
        }
        if isClean, previous != 0x20 { return self }
        var result: [UInt8] = []
        result.reserveCapacity(utf8.count)
        var needsSpace = false
        for scalar in unicodeScalars {
            if scalar.isCollapsibleSpace {
                needsSpace = !result.isEmpty
            } else if !scalar.isControl {
                if needsSpace { result.append(0x20) }
                needsSpace = false
                if scalar.isASCII { result.append(UInt8(scalar.value)) } else { result += scalar.utf8 }
            }
        }
        return String(decoding: result, as: UTF8.self)
    }

    /// The lines of the string, whichever of LF, CRLF and CR ends them.
    package var lines: [String] {
        split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }.map(String.init)
    }

    /// The string cut to about `limit` characters, at a word if one is near, with an ellipsis.
    package func shortened(to limit: Int) -> String {
        guard let end = index(startIndex, offsetBy: limit, limitedBy: endIndex), end < endIndex else { return self }
        let space = self[..<end].suffix(limit / 3).lastIndex(of: " ")
        return self[..<(space ?? end)] + "…"
    }
}

extension Unicode.Scalar {
    /// Whether the scalar could drive a terminal or reorder the text around it.
    @inlinable package var isControl: Bool {
        value < 0x20 || (0x7F...0x9F).contains(value) || (0x202A...0x202E).contains(value)
            || (0x2066...0x2069).contains(value) || value == 0x2028 || value == 0x2029
    }

    fileprivate var isCollapsibleSpace: Bool {
        value == 0x20 || (0x09...0x0D).contains(value) || value == 0xA0 || value == 0x85 || value == 0x2028
            || value == 0x2029
    }
}

extension Int {
    /// The number with its noun: `1 item`, `2 items`.
    package func counting(_ noun: String, plural: String? = nil) -> String {
        "\(self) \(self == 1 ? noun : plural ?? noun + "s")"
    }
}
