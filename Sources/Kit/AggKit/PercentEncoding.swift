extension String {
    /// The string with everything but letters, digits and `-._~` percent-encoded.
    public var percentEncoded: String { percentEncoding { !$0.isAlphanumeric && !"-._~".utf8.contains($0) } }

    package func percentEncoding(where needsEncoding: (UInt8) -> Bool) -> String {
        guard utf8.contains(where: needsEncoding) else { return self }
        let digits = Array("0123456789ABCDEF".utf8)
        let bytes = utf8.flatMap { needsEncoding($0) ? [0x25, digits[Int($0 >> 4)], digits[Int($0 & 15)]] : [$0] }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// The string with its percent escapes decoded. A `%` that begins no escape is kept.
    public var percentDecoded: String { String(decoding: percentDecodedBytes(keeping: ""), as: UTF8.self) }

    /// Escapes of the `reserved` characters stay escapes, in lower case.
    package func percentDecodedBytes(keeping reserved: String) -> [UInt8] {
        var result: [UInt8] = []
        var rest = Array(utf8)[...]
        while let byte = rest.popFirst() {
            if byte == "%", rest.count >= 2, rest.prefix(2).allSatisfy(\.isAlphanumeric),
                let value = UInt8(String(decoding: rest.prefix(2), as: UTF8.self), radix: 16)
            {
                result += reserved.utf8.contains(value) ? [byte] + rest.prefix(2).map(\.lowercased) : [value]
                rest = rest.dropFirst(2)
            } else {
                result.append(byte)
            }
        }
        return result
    }
}
