import AggKit
import Parsing

/// A picture's file in a format that a browser shows.
package struct BrowserPicture: Sendable {
    package enum Format: String, Sendable {
        case png = "image/png"
        case jpeg = "image/jpeg"
        case gif = "image/gif"
        case webp = "image/webp"
        case avif = "image/avif"
        case heic = "image/heic"
        case jpegXL = "image/jxl"
        case bmp = "image/bmp"
        case icon = "image/x-icon"
        case svg = "image/svg+xml"

        /// Whether the picture program can decode it.
        var isScalable: Bool { [.png, .jpeg, .gif, .webp].contains(self) }
    }

    package let file: [UInt8]
    package let format: Format

    /// Detects the format from the first bytes, since sites mislabel pictures and send web pages for missing ones.
    package init?(file: [UInt8]) {
        guard let format = Self.format(of: file) else { return nil }
        self.file = file
        self.format = format
    }

    /// The file as a `data:` address.
    package var dataAddress: String { DataURL(type: format.rawValue, bytes: file).text }

    private static func format(of file: [UInt8]) -> Format? {
        if file.starts(with: [0x89] + "PNG".utf8) { return .png }
        if file.starts(with: [0xFF, 0xD8, 0xFF]) { return .jpeg }
        if file.starts(with: "GIF8".utf8) { return .gif }
        if file.dropFirst(8).starts(with: "WEBP".utf8) { return .webp }
        if file.dropFirst(4).starts(with: "ftyp".utf8) { return format(byBrandsOf: file) }
        if file.starts(with: [0xFF, 0x0A]) || file.dropFirst(4).starts(with: "JXL ".utf8) { return .jpegXL }
        if file.starts(with: "BM".utf8), file.dropFirst(6).starts(with: [0, 0, 0, 0]) { return .bmp }
        if file.starts(with: [0, 0, 1, 0]) { return .icon }
        return hasSVGRoot(file) ? .svg : nil
    }

    /// The format of an ISO media file, whose first box lists the formats that it conforms to.
    private static func format(byBrandsOf file: [UInt8]) -> Format? {
        let box = file.prefix(Int(file[3]))
        let brands = stride(from: 8, to: box.count, by: 4).map { String(decoding: box[$0...].prefix(4), as: UTF8.self) }
        if brands.contains("avif") || brands.contains("avis") { return .avif }
        return brands.contains("heic") || brands.contains("heix") ? .heic : nil
    }

    /// Whether the first element is an `svg`, however long the declarations and comments before it.
    private static func hasSVGRoot(_ file: [UInt8]) -> Bool {
        var position = 0
        while let start = file.find("<", from: position) {
            let tag = file[(start + 1)...]
            if tag.first?.isLetter == true {
                let name = tag.prefix { $0.isAlphanumeric || $0 == ":" }
                return name.split(separator: UInt8(ascii: ":")).last?.elementsEqual("svg".utf8) == true
            }
            position = tag.starts(with: "!--".utf8) ? file.find("-->", from: start) ?? file.count : start + 1
        }
        return false
    }
}
