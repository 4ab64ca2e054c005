/// One character cell of a picture: a block character, in two colours of the 256-colour palette.
package struct BlockCell: Sendable, Hashable {
    /// Unicode's Block Elements: halves, quarters and eighths.
    package static let shapes: ClosedRange<UInt32> = 0x2580...0x259F
    private static let fullBlock: UInt32 = 0x2588
    private static let byteCount = 3

    /// The place of its character among ``shapes``. Any number beyond them is a space.
    private let shape: UInt8
    package let foreground: UInt8
    package let background: UInt8

    package var bytes: [UInt8] { [shape, foreground, background] }

    package var character: Character {
        let value = Self.shapes.lowerBound + UInt32(shape)
        guard Self.shapes.contains(value), let scalar = Unicode.Scalar(value) else { return " " }
        return Character(scalar)
    }

    /// The cells whose ``bytes`` these are, or `nil` unless they fill `size` exactly.
    static func rows(in bytes: [UInt8], size: PixelSize) -> [[BlockCell]]? {
        guard bytes.count == size.width * size.height * byteCount else { return nil }
        return (0..<size.height).map { row in
            (0..<size.width).map { column in
                let start = (row * size.width + column) * byteCount
                return BlockCell(shape: bytes[start], foreground: bytes[start + 1], background: bytes[start + 2])
            }
        }
    }
}

extension BlockCell {
    package init(codePoint: UInt32, foreground: UInt8, background: UInt8) {
        // In many fonts a full block leaves gaps between lines, where a coloured space does not.
        let isSolid = codePoint == Self.fullBlock
        let shape = Self.shapes.contains(codePoint) && !isSolid ? UInt8(codePoint - Self.shapes.lowerBound) : .max
        self.init(shape: shape, foreground: foreground, background: isSolid ? foreground : background)
    }
}
