import AggKit
import FoundationEssentials
import HTTPServer
import Support
import WebAssets

/// The headers by which the server and its script stay in step. Their counterparts are in connection.js and outbox.js.
enum ScriptHeaders {
    /// Changes with each release and with any script or style. A page of another version replaces itself.
    static let version = aggVersion + "-" + Asset.version

    /// When the user made a change, which may have waited in the browser. It is by the server's clock.
    static func timeOfChange(in request: ServerRequest) -> Date? {
        guard let milliseconds = request.headers["agg-made"].flatMap({ Int($0) }), milliseconds > 0 else { return nil }
        // Half a millisecond more, so that rounding down gives the same number back.
        return Date(timeIntervalSince1970: (Double(milliseconds) + 0.5) / 1000)
    }

    /// Marks a response as this server's, which tells it from a proxy's error page, and adds the server's time.
    static func stamp(_ response: ServerResponse, at time: Date) -> ServerResponse {
        var stamped = response
        stamped.headers["Agg-Version"] = version
        stamped.headers["Agg-Time"] = String(Int(time.timeIntervalSince1970 * 1000))
        return stamped
    }
}
