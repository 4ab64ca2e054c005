/// The EXIF data of a picture, which is laid out as a TIFF file. Only its orientation is read.
struct EXIF {
    private static let orientationTag = 0x112
    private static let entrySize = 12

    private let tiff: ArraySlice<UInt8>

    init?(in file: ArraySlice<UInt8>) {
        guard let tiff = Self.data(inJPEG: file) ?? Self.data(inPNG: file) else { return nil }
        self.tiff = tiff
    }

    var orientation: Int? {
        guard let directory = number(at: 4, size: 4), let count = number(at: directory, size: 2) else { return nil }
        let entries = (0..<count).lazy.map { directory + 2 + $0 * Self.entrySize }
        let entry = entries.first { number(at: $0, size: 2) == Self.orientationTag }
        // An entry is its tag, its type, a count and then its value.
        return entry.flatMap { number(at: $0 + 8, size: 2) }
    }

    private func number(at offset: Int, size: Int) -> Int? {
        let digits = tiff.dropFirst(offset).prefix(size)
        guard digits.count == size else { return nil }
        let isLittleEndian = tiff.starts(with: "II".utf8)
        return isLittleEndian ? Int(bigEndian: digits.reversed()) : Int(bigEndian: digits)
    }

    /// A JPEG's segments are each FF, a marker, and a length that counts itself.
    private static func data(inJPEG file: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        let startOfScan: [UInt8] = [0xFF, 0xDA]
        let application1: [UInt8] = [0xFF, 0xE1]
        let signature = Array("Exif\0\0".utf8)
        guard file.starts(with: [0xFF, 0xD8]) else { return nil }
        var rest = file.dropFirst(2)
        while rest.first == 0xFF, !rest.starts(with: startOfScan) {
            let isPadding = rest.starts(with: [0xFF, 0xFF])
            let segment = rest.prefix(isPadding ? 1 : 2 + Int(bigEndian: rest.dropFirst(2).prefix(2)))
            let content = segment.dropFirst(4)
            if segment.starts(with: application1), content.starts(with: signature) {
                return content.dropFirst(signature.count)
            }
            rest = rest.dropFirst(segment.count)
        }
        return nil
    }

    /// A PNG's chunks are each a length, a name, the content and a checksum. Browsers look only before the pixels.
    private static func data(inPNG file: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        guard file.starts(with: [0x89] + "PNG".utf8) else { return nil }
        var rest = file.dropFirst(8)
        while !rest.isEmpty, !rest.dropFirst(4).starts(with: "IDAT".utf8) {
            let length = Int(bigEndian: rest.prefix(4))
            if rest.dropFirst(4).starts(with: "eXIf".utf8) { return rest.dropFirst(8).prefix(length) }
            rest = rest.dropFirst(length + 12)
        }
        return nil
    }
}

extension Int {
    fileprivate init(bigEndian digits: some Sequence<UInt8>) { self = digits.reduce(0) { $0 << 8 | Int($1) } }
}
