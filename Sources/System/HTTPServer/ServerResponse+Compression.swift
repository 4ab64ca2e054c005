import AggKit
import CZlib

extension ServerResponse {
    /// A smaller body gains too little.
    private static let leastWorthCompressing = 300
    /// The largest window, and 16 more to ask for gzip's wrapper.
    private static let gzipWindowBits: Int32 = 15 + 16
    private static let usualMemoryLevel: Int32 = 8

    /// Whether a browser may keep the response and never ask again.
    package var isKeptForGood: Bool { headers["Cache-Control"]?.contains("immutable") == true }

    /// The response with its text compressed, if the client takes that.
    func compressed(for request: ServerRequest) -> ServerResponse {
        let encodings = (request.headers["accept-encoding"] ?? "").split(separator: ",").map { String($0).trimmed }
        let isText = headers["Content-Type"]?.hasSuffix("charset=utf-8") == true
        guard isText, body.count >= Self.leastWorthCompressing, encodings.contains("gzip") else { return self }
        // A file that browsers keep for good is seldom asked for, so it is worth the time to make it smaller.
        guard let packed = Self.gzipped(body, level: isKeptForGood ? Z_BEST_COMPRESSION : Z_BEST_SPEED) else {
            return self
        }
        var response = self
        response.body = packed
        response.headers["Content-Encoding"] = "gzip"
        response.headers["Vary"] = (headers["Vary"].map { $0 + ", " } ?? "") + "Accept-Encoding"
        return response
    }

    private static func gzipped(_ bytes: [UInt8], level: Int32) -> [UInt8]? {
        var stream = z_stream()
        // zlib remembers where the stream is, so it must not move between the calls.
        return withUnsafeMutablePointer(to: &stream) { stream in
            let started = deflateInit2_(
                stream, level, Z_DEFLATED, gzipWindowBits, usualMemoryLevel, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
                Int32(MemoryLayout<z_stream>.size))
            guard started == Z_OK else { return nil }
            defer { deflateEnd(stream) }
            var packed = [UInt8](repeating: 0, count: Int(deflateBound(stream, uLong(bytes.count))))
            let result = bytes.withUnsafeBufferPointer { input in
                packed.withUnsafeMutableBufferPointer { output in
                    stream.pointee.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
                    stream.pointee.avail_in = uInt(input.count)
                    stream.pointee.next_out = output.baseAddress
                    stream.pointee.avail_out = uInt(output.count)
                    return deflate(stream, Z_FINISH)
                }
            }
            return result == Z_STREAM_END ? Array(packed.prefix(Int(stream.pointee.total_out))) : nil
        }
    }
}
