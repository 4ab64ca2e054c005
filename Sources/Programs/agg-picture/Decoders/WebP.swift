import AggKit
import CPictures

enum WebP {
    /// Uses the decoder for animations, which reads still pictures too.
    static func decode(_ file: [UInt8]) throws -> Raster {
        var width: Int32 = 0
        var height: Int32 = 0
        guard WebPGetInfo(file, file.count, &width, &height) != 0 else { throw AggError.damaged("WebP") }
        var raster = try Raster(width: Int(width), height: Int(height))
        try file.withUnsafeBufferPointer { file in
            var data = WebPData(bytes: file.baseAddress, size: file.count)
            guard let decoder = WebPAnimDecoderNew(&data, nil) else { throw AggError.damaged("WebP") }
            defer { WebPAnimDecoderDelete(decoder) }
            var canvas = WebPAnimInfo()
            WebPAnimDecoderGetInfo(decoder, &canvas)
            guard canvas.canvas_width == width, canvas.canvas_height == height else { throw AggError.damaged("WebP") }
            var frame: UnsafeMutablePointer<UInt8>?
            var time: Int32 = 0
            guard WebPAnimDecoderGetNext(decoder, &frame, &time) != 0 else { throw AggError.damaged("WebP") }
            raster.bytes = Array(UnsafeBufferPointer(start: frame, count: raster.bytes.count))
        }
        return raster
    }
}
