import Host
import Imaging

/// What is read from a picture's file outside the sandbox: its format and its orientation.
enum PicturePromises {
    static let seeds = [
        "MM\0*\0\0\0\u{8}\0\u{1}\u{1}\u{12}\0\u{3}\0\0\0\u{1}\0\u{6}\0\0",
        "II*\0\u{8}\0\0\0\u{1}\0\u{12}\u{1}\u{3}\0\u{1}\0\0\0\u{3}\0\0\0",
        "<?xml version='1.0'?><!-- <a> --><!DOCTYPE svg><s:svg/>", "\0\0\0\u{18}ftypmif1\0\0\0\0mif1avif",
    ]

    /// Reads `bytes` as a file, as the content of a JPEG and a PNG, and as the EXIF data in each.
    static func check(_ bytes: [UInt8]) throws -> Bool {
        let jpeg: [UInt8] = [0xFF, 0xD8]
        let png: [UInt8] = [0x89] + Array("PNG\r\n\u{1A}\n".utf8)
        for start in [jpeg, png] { _ = Orientation(of: start + bytes) }
        let exif = Array(bytes.prefix(200))
        let segment: [UInt8] = [0xFF, 0xE1, 0, UInt8(exif.count + 8)] + Array("Exif\0\0".utf8)
        let chunk: [UInt8] = [0, 0, 0, UInt8(exif.count)] + Array("eXIf".utf8)
        let orientation = Orientation(of: jpeg + segment + exif)
        try require(orientation == Orientation(of: png + chunk + exif), "EXIF means the same in either format")
        return orientation != .upright || BrowserPicture(file: bytes) != nil
    }
}
