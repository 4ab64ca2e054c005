import AggKit
import Parsing

/// A picture that is written into a text: an inline `svg`, or the `data:` address of an `img`.
package struct EmbeddedPicture: Sendable, Hashable {
    private static let vectorType = "image/svg+xml"
    /// A picture no larger than this either way is an icon, a placeholder or a tracking pixel.
    private static let largestIcon = 32

    /// A `data:` address that runs and fetches nothing, even if it is opened as a page.
    package let address: String
    let isVector: Bool

    /// Fails for a drawing that would be mostly blank, since its parts are kept elsewhere.
    init?(svg: Element) {
        guard SVGWriter.keepsMostParts(of: svg) else { return nil }
        address = DataURL(type: Self.vectorType, bytes: Array(SVGWriter.file(of: svg).utf8)).text
        isVector = true
    }

    /// Fails for a file that is no picture, or that is not worth showing.
    ///
    /// - Parameter width: What its `img` states, in pixels.
    init?(_ file: DataURL, width: Double?) {
        if file.type == Self.vectorType {
            // Markup that cannot be parsed leaves the picture's description.
            let page = try? Document.fragment(String(decoding: file.bytes, as: UTF8.self))
            guard let svg = page?.first("svg"), svg.isDrawing(inPictureOfWidth: width) else { return nil }
            self.init(svg: svg)
        } else {
            guard let raster = file.asRaster, !raster.bytes.isEmpty else { return nil }
            if let side = Self.longestSide(of: raster.bytes), side <= Self.largestIcon { return nil }
            self.init(raster: raster)
        }
    }

    private init(raster file: DataURL) {
        address = file.text
        isVector = false
    }

    /// The longer side in pixels of a PNG or a GIF. Placeholders come in those formats, which state it at a fixed place.
    private static func longestSide(of file: [UInt8]) -> Int? {
        func number(_ digits: some Sequence<UInt8>) -> Int { digits.reduce(0) { $0 << 8 | Int($1) } }
        if file.starts(with: "GIF8".utf8), file.count >= 10 {
            return max(number(file[6..<8].reversed()), number(file[8..<10].reversed()))
        }
        guard file.starts(with: [0x89] + "PNG".utf8), file.count >= 24 else { return nil }
        return max(number(file[16..<20]), number(file[20..<24]))
    }
}

extension DataURL {
    private static let rasterTypes = Set(
        ["png", "apng", "jpeg", "jpg", "gif", "webp", "avif", "bmp"].map { "image/" + $0 })

    /// The file under the type of a picture made of pixels, which a browser never takes for a page, if it is one.
    var asRaster: DataURL? {
        Self.rasterTypes.contains(type) ? self : typeBySignature.map { DataURL(type: $0, bytes: bytes) }
    }

    /// A browser goes by a picture's first bytes, so a page gets away with a type such as `application/octet-stream`.
    private var typeBySignature: String? {
        if bytes.starts(with: [0x89] + "PNG".utf8) { return "image/png" }
        if bytes.starts(with: [0xFF, 0xD8, 0xFF]) { return "image/jpeg" }
        if bytes.starts(with: "GIF8".utf8) { return "image/gif" }
        return bytes.starts(with: "RIFF".utf8) && bytes.dropFirst(8).starts(with: "WEBP".utf8) ? "image/webp" : nil
    }
}
