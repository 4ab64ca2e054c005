import AggKit
import CPictures

enum JPEG {
    static func decode(_ file: [UInt8]) throws -> Raster {
        guard let decoder = tjInitDecompress() else { throw AggError.outOfMemory }
        defer { tjDestroy(decoder) }
        let length = UInt(file.count)
        var width: Int32 = 0
        var height: Int32 = 0
        var subsampling: Int32 = 0
        var colorSpace: Int32 = 0
        // Warnings pass, since the library warns of stray bytes in files that browsers show.
        func check(_ status: Int32) throws {
            let isUsable = status == 0 || tjGetErrorCode(decoder) == TJERR_WARNING.rawValue
            guard isUsable else { throw AggError.damaged("JPEG") }
        }

        try check(tjDecompressHeader3(decoder, file, length, &width, &height, &subsampling, &colorSpace))
        var raster = try Raster(width: Int(width), height: Int(height))
        // The library cannot convert a printer's inks to RGB.
        let isInInks = [TJCS_CMYK, TJCS_YCCK].contains { $0.rawValue == colorSpace }
        let format = (isInInks ? TJPF_CMYK : TJPF_RGBA).rawValue
        try check(tjDecompress2(decoder, file, length, &raster.bytes, width, 0, height, format, TJFLAG_LIMITSCANS))
        if isInInks { convertInksToRGBA(&raster.bytes) }
        return raster
    }

    /// Each ink is stored inverted, as Adobe's programs write it and browsers assume.
    private static func convertInksToRGBA(_ bytes: inout [UInt8]) {
        for start in stride(from: 0, to: bytes.count, by: Raster.bytesPerPixel) {
            let lightness = Int(bytes[start + 3])
            for channel in start..<start + 3 { bytes[channel] = UInt8(Int(bytes[channel]) * lightness / 255) }
            bytes[start + 3] = .max
        }
    }
}
