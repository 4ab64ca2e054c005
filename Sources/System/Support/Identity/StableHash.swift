/// A 64-bit hash that, unlike `Hasher`, is the same in every process and release. Stored ids depend on it.
package struct StableHash {
    package private(set) var value: UInt64 = 0xcbf2_9ce4_8422_2325

    package init(_ parts: String?...) {
        for part in parts { combine(part) }
    }

    package mutating func combine(_ text: String?) {
        var text = text ?? ""
        text.withUTF8 { combine(UnsafeRawBufferPointer($0)) }
    }

    /// Takes eight bytes a step, because every body of every refresh passes through here.
    package mutating func combine(_ bytes: UnsafeRawBufferPointer) {
        var offset = 0
        while offset + 8 <= bytes.count {
            mix(bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self).littleEndian)
            offset += 8
        }
        for byte in bytes[offset...] { mix(UInt64(byte)) }
        mix(UInt64(bytes.count))
    }

    private mutating func mix(_ word: UInt64) {
        let product = (value ^ word).multipliedFullWidth(by: 0x9e37_79b9_7f4a_7c15)
        value = product.high ^ product.low
    }

    /// Sixteen hexadecimal digits.
    package var hex: String {
        let digits = String(value, radix: 16)
        return String(repeating: "0", count: 16 - digits.count) + digits
    }
}
