import AggKit
import HTTPServer
import Host
import Support

/// Pictures, which reach the browser only through the server.
struct PictureFiles: Handlers {
    static let routes = [get("picture/*/*", picture)]

    /// The widths of the blank images for a late and a missing picture, by which the script recognises them.
    private static let lateWidth = 1
    private static let missingWidth = 2

    /// Allows an SVG its own styles and what is embedded in it, but no script and no request.
    private static let contentPolicy =
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"

    let context: RequestContext

    private func picture() async throws -> RouteResult {
        do {
            return .response(try await response(to: context.links.pictureOrder(at: context.request.target.segments)))
        } catch let error as AggError {
            // A refusal or a fault of the picture's host is no fault of this server.
            let status = error.status == .failed ? .badGateway : error.status
            return .response(ServerResponse(text: "\(error.advisedForWeb)\n", status: status))
        }
    }

    func response(to order: Links.PictureOrder) async throws -> ServerResponse {
        let pictures = context.host.browserPictures
        guard order.purpose != .text else {
            return response(with: try await pictures.picture(at: order.address, for: .text, from: order.provenance))
        }
        switch await context.reader.rowPictures.picture(order, from: pictures) {
        case .ready(let picture): return response(with: picture)
        case .late: return Self.drawing(size: Self.lateWidth)
        case .missing where order.purpose == .icon: return Self.initial(of: WebAddress(order.address)?.site ?? "")
        case .missing: return Self.drawing(size: Self.missingWidth)
        }
    }

    private func response(with picture: BrowserPicture) -> ServerResponse {
        let isOpenedAsPage = context.request.headers["accept"]?.contains("text/html") == true
        var response =
            picture.format == .svg && isOpenedAsPage
            ? Self.page(showing: picture) : ServerResponse(picture.file, type: picture.format.rawValue)
        response.headers["Cache-Control"] = "private, max-age=604800"
        response.headers["Content-Security-Policy"] = Self.contentPolicy
        if picture.format == .svg { response.headers["Vary"] = "Accept" }
        return response
    }

    /// A page around an SVG that is opened by itself.
    ///
    /// As a picture, an SVG can do nothing. As a page it has working links and can connect to other hosts, whatever
    /// its content policy.
    private static func page(showing picture: BrowserPicture) -> ServerResponse {
        let page = """
            <!doctype html><meta name="viewport" content="width=device-width"><title>Picture</title>\
            <img src="\(picture.dataAddress)" alt="" style="max-width: 100%">
            """
        return ServerResponse(text: page, type: "text/html; charset=utf-8")
    }

    /// An icon for a site that has none, in a colour of its own.
    private static func initial(of site: String) -> ServerResponse {
        let hue = StableHash(site).value % 360
        let letter = site.prefix(1).uppercased().escapedForMarkup
        let shapes = """
            <rect width="32" height="32" rx="7" fill="hsl(\(hue) 45% 48%)"/>\
            <text x="16" y="23" text-anchor="middle" font-family="sans-serif" font-size="20" font-weight="600" \
            fill="white">\(letter)</text>
            """
        var response = drawing(size: 32, shapes)
        response.headers["Cache-Control"] = "private, max-age=3600"
        return response
    }

    private static func drawing(size: Int, _ shapes: String = "") -> ServerResponse {
        let frame = #"width="\#(size)" height="\#(size)" viewBox="0 0 \#(size) \#(size)""#
        return ServerResponse(
            text: #"<svg xmlns="http://www.w3.org/2000/svg" \#(frame)>\#(shapes)</svg>"#, type: "image/svg+xml")
    }
}
