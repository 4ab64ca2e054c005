import AggKit
import FoundationEssentials
import Markup
import Platform
import Support

/// Any RSS, Atom or JSON feed, by its address or in a local file. Its feed ids are the addresses themselves.
package struct WebFeedSource: FeedSource {
    package let descriptor: SourceDescriptor

    package init() {
        var descriptor = SourceDescriptor(
            name: "feed", title: "RSS, Atom and JSON Feed", patterns: WellKnownFeeds.patterns)
        descriptor.feedPrefix = ""
        descriptor.scopesItemsByFeed = true
        self.descriptor = descriptor
    }

    package func feed(for text: String, in context: SourceContext) -> String? { WellKnownFeeds.address(for: text) }

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        if let path = request.feed.removingPrefix("file://") {
            // A file called `100%25.xml` is rarer than an address that escapes a space, but it can exist.
            let file = Path(path).exists ? Path(path) : Path(path.percentDecoded)
            let bytes = try await blocking { try file.read(limit: context.sizeLimit) }
            guard let page = try FeedParser.parse(bytes) else { throw FeedParser.notAFeed(bytes, from: "\(file)") }
            return page
        }
        do {
            let response = try await download(request.feed, validators: request.validators, in: context)
            if let page = try page(from: response) { return page }
            if request.isFirstFetch, let page = try await discover(from: response, asked: request.feed, in: context) {
                return page
            }
            throw FeedParser.notAFeed(response.body, from: "The answer from \(WebAddress(response.url)?.host ?? "")")
        } catch var error as AggError {
            error.remedy = WellKnownFeeds.advice(about: request.feed) ?? error.remedy
            throw error
        }
    }

    private func download(_ url: String, validators: Validators? = nil, in context: SourceContext) async throws
        -> HTTPResponse
    {
        var request = HTTPRequest(url, headers: ["Accept": Self.acceptedTypes])
        request.makeConditional(on: validators)
        request.acceptsPartialBody = true
        let response = try await context.http.send(request)
        return response.status == 304 && validators != nil ? response : try response.requiringSuccess()
    }

    private func page(from response: HTTPResponse) throws -> Page? {
        let parsed =
            response.status == 304
            ? Page(items: []) : try FeedParser.parse(response.body, charset: response.charset, address: response.url)
        guard var page = parsed else { return nil }
        page.isUnchanged = response.status == 304
        // Validators of a cut-off download would keep the rest of it from ever arriving.
        page.validators = page.isCutOff ? nil : response.validators
        page.lifetime = [page.lifetime, response.lifetime].compactMap { $0 }.max()
        page.movedTo = response.permanentURL
        return page
    }

    /// Follows a web page to the feed that it links to or, failing that, to a customary address on its site.
    private func discover(from response: HTTPResponse, asked: String, in context: SourceContext) async throws -> Page? {
        let linked = try FeedDiscovery.feeds(in: response)
        let origin = WebAddress(asked)
        for candidate in linked.isEmpty ? FeedDiscovery.customaryAddresses(near: response.url) : [linked[0]] {
            var address = WebAddress(candidate)
            if address?.authority == origin?.authority, address?.scheme == origin?.scheme {
                address?.credentials = origin?.credentials
            }
            let target = origin?.credentials == nil ? candidate : address?.description ?? candidate
            do {
                guard var page = try page(from: try await download(target, in: context)) else { continue }
                page.canonicalFeed = target
                if linked.count > 1 {
                    page.notice = "The page also offers \(linked.dropFirst().joined(separator: ", "))"
                }
                return page
            } catch let error as AggError where linked.isEmpty && error.kind != .throttled {
                continue  // It was only a guess.
            }
        }
        return nil
    }

    private static let acceptedTypes =
        "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
}

extension HTTPResponse {
    var charset: String? { TextDecoding.charset(inContentType: headers["content-type"]) }

    /// For how many seconds `Cache-Control` or `Expires` says the response stays fresh.
    var lifetime: Double? {
        let directives = (headers["cache-control"] ?? "").lowercased().split(separator: ",")
        let maxAge = directives.lazy.compactMap { String($0).trimmed.removingPrefix("max-age=").flatMap { Int($0) } }
        return maxAge.first.map(Double.init) ?? headers["expires"].flatMap { Date(lenient: $0)?.timeIntervalSinceNow }
    }
}
