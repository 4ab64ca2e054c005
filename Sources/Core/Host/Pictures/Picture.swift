import Imaging

/// A picture's file, which is known to decode.
package struct Picture: Sendable {
    package let size: PixelSize
    let file: [UInt8]
}
