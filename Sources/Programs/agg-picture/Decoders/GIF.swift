import AggKit
import CPictures
import Imaging

/// Reads only as far as the first frame, since the library's own loop would hold every frame of an animation.
struct GIF {
    private let decoder: UnsafeMutablePointer<GifFileType>

    static func decode(_ file: [UInt8]) throws -> Raster {
        var unread = file[...]
        return try withUnsafeMutablePointer(to: &unread) { unread in
            guard let decoder = DGifOpen(unread, supplyBytes, nil) else { throw AggError.damaged("GIF") }
            defer { DGifCloseFile(decoder, nil) }
            return try GIF(decoder: decoder).firstFrame()
        }
    }

    private func firstFrame() throws -> Raster {
        var control = GraphicsControlBlock()
        control.TransparentColor = NO_TRANSPARENT_COLOR
        while true {
            var record = UNDEFINED_RECORD_TYPE
            try check(DGifGetRecordType(decoder, &record))
            switch record {
            case EXTENSION_RECORD_TYPE: try readExtension(into: &control)
            case IMAGE_DESC_RECORD_TYPE: return try readFrame(clearIndex: Int(control.TransparentColor))
            default: throw AggError.damaged("GIF")
            }
        }
    }

    private func readExtension(into control: inout GraphicsControlBlock) throws {
        var code: Int32 = 0
        var block: UnsafeMutablePointer<GifByteType>?
        try check(DGifGetExtension(decoder, &code, &block))
        if code == GRAPHICS_EXT_FUNC_CODE, let block {
            try check(DGifExtensionToGCB(Int(block[0]), block + 1, &control))
        }
        while block != nil { try check(DGifGetExtensionNext(decoder, &block)) }
    }

    private func readFrame(clearIndex: Int) throws -> Raster {
        try check(DGifGetImageDesc(decoder))
        let frame = decoder.pointee.Image
        guard let map = (frame.ColorMap ?? decoder.pointee.SColorMap)?.pointee else { throw AggError.damaged("GIF") }
        let colors = UnsafeBufferPointer(start: map.Colors, count: Int(map.ColorCount))
        var raster = try Raster(width: Int(frame.Width), height: Int(frame.Height))
        var indexes = [GifPixelType](repeating: 0, count: raster.size.width)
        for row in Self.rowOrder(height: raster.size.height, isInterlaced: frame.Interlace) {
            try check(DGifGetLine(decoder, &indexes, frame.Width))
            for column in indexes.indices {
                let index = Int(indexes[column])
                guard index != clearIndex, index < colors.count else { continue }
                let start = row * raster.bytesPerRow + column * Raster.bytesPerPixel
                raster.bytes[start] = colors[index].Red
                raster.bytes[start + 1] = colors[index].Green
                raster.bytes[start + 2] = colors[index].Blue
                raster.bytes[start + 3] = .max
            }
        }
        return raster
    }

    private static func rowOrder(height: Int, isInterlaced: Bool) -> [Int] {
        let passes: [(first: Int, step: Int)] = isInterlaced ? [(0, 8), (4, 8), (2, 4), (1, 2)] : [(0, 1)]
        return passes.flatMap { stride(from: $0.first, to: height, by: $0.step) }
    }

    private func check(_ status: Int32) throws {
        guard status == GIF_OK else { throw AggError.damaged("GIF") }
    }
}

private func supplyBytes(
    to decoder: UnsafeMutablePointer<GifFileType>?, buffer: UnsafeMutablePointer<GifByteType>?, count: Int32
) -> Int32 {
    guard let unread = decoder?.pointee.UserData?.assumingMemoryBound(to: ArraySlice<UInt8>.self) else { return 0 }
    let destination = UnsafeMutableBufferPointer(start: buffer, count: Int(count))
    let supplied = destination.update(fromContentsOf: unread.pointee.prefix(destination.count))
    unread.pointee = unread.pointee.dropFirst(supplied)
    return Int32(supplied)
}
