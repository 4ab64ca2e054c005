import AggKit
import Imaging

/// A picture as its decoder leaves it: red, green, blue and opacity for each pixel, row by row.
struct Raster {
    static let bytesPerPixel = 4

    let size: PixelSize
    var bytes: [UInt8]

    /// A transparent picture. Every decoder starts with this, so the limit on pixels is checked before any allocation.
    init(width: Int, height: Int) throws {
        guard width > 0, height > 0 else { throw AggError(.unreadable, "The picture has no pixels.") }
        guard PictureLimits.allows(width: width, height: height) else {
            let limit = PictureLimits.pixels / 1_000_000
            throw AggError(.unreadable, "The picture is \(width)×\(height), over the limit of \(limit) million pixels.")
        }
        size = PixelSize(width: width, height: height)
        bytes = [UInt8](repeating: 0, count: width * height * Self.bytesPerPixel)
    }

    /// Picks the decoder by the first bytes, since servers mislabel pictures. An animation gives its first frame.
    init(decoding file: [UInt8]) throws {
        if file.starts(with: [0xFF, 0xD8]) {
            self = try JPEG.decode(file)
        } else if file.starts(with: [0x89] + "PNG".utf8) {
            self = try PNG.decode(file)
        } else if file.starts(with: "GIF8".utf8) {
            self = try GIF.decode(file)
        } else if file.starts(with: "RIFF".utf8), file.dropFirst(8).starts(with: "WEBP".utf8) {
            self = try WebP.decode(file)
        } else {
            throw AggError(.unreadable, "It is not a JPEG, PNG, GIF or WebP picture.")
        }
    }

    var bytesPerRow: Int { size.width * Self.bytesPerPixel }

    /// The picture as it is meant to be seen.
    func turned(by orientation: Orientation) throws -> Raster {
        guard orientation != .upright else { return self }
        let uprightSize = orientation.turning(size)
        var upright = try Raster(width: uprightSize.width, height: uprightSize.height)
        bytes.withUnsafeBytes { source in
            upright.bytes.withUnsafeMutableBytes { destination in
                for row in 0..<size.height {
                    let y = orientation.reversesRows ? size.height - 1 - row : row
                    for column in 0..<size.width {
                        let x = orientation.reversesColumns ? size.width - 1 - column : column
                        let from = (row * size.width + column) * Self.bytesPerPixel
                        let to =
                            (orientation.isTransposed ? x * size.height + y : y * size.width + x) * Self.bytesPerPixel
                        let pixel = source.loadUnaligned(fromByteOffset: from, as: UInt32.self)
                        destination.storeBytes(of: pixel, toByteOffset: to, as: UInt32.self)
                    }
                }
            }
        }
        return upright
    }
}

extension AggError {
    static func damaged(_ format: String) -> AggError { AggError(.unreadable, "The \(format) picture is damaged.") }

    static let outOfMemory = AggError(.unreadable, "The picture needs too much memory.")
}
