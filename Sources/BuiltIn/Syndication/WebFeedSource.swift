import AggKit
import Parsing
import Platform
import Support

/// Any RSS, Atom or JSON feed, by its address or in a local file. Its feed ids are the addresses themselves.
package struct WebFeedSource: FeedSource {
    package let descriptor = SourceDescriptor(
        name: "feed", title: "RSS, Atom and JSON Feed", patterns: WellKnownFeeds.patterns, feedPrefix: "",
        scopesItemsByFeed: true)

    package init() {}

    package func feed(for text: String, in context: SourceContext) -> String? { WellKnownFeeds.address(for: text) }

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        if let path = request.feed.removingPrefix("file://") {
            // Try the path as written before decoding it, since a file can be called `100%25.xml`.
            let file = Path(path).exists ? Path(path) : Path(path.percentDecoded)
            let bytes = try await blocking { try file.read(limit: context.sizeLimit) }
            guard let page = try await FeedParser.parseAside(bytes) else {
                throw FeedParser.notAFeed(bytes, from: "\(file)")
            }
            return page
        }
        if let address = request.cursor { return try await furtherPage(at: address, in: context) }
        do {
            let response = try await download(request.feed, validators: request.validators, in: context)
            if let page = try await page(from: response) { return page }
            if request.isFirstFetch, let page = try await discover(from: response, in: context) {
                return page
            }
            guard request.isFirstFetch else { throw Self.notAFeed(response) }
            throw try await RecipeRunner.run(timeout: context.timeout) {
                Self.noFeed(in: response, at: request.feed)
            }
        } catch var error as AggError {
            error.remedy = WellKnownFeeds.advice(about: request.feed) ?? error.remedy
            throw error
        }
    }

    private func furtherPage(at address: String, in context: SourceContext) async throws -> Page {
        var page = try await feed(at: address, in: context)
        // A redirect of this page says nothing about where the feed lives.
        page.movedTo = nil
        return page
    }

    private func download(_ url: String, validators: Validators? = nil, in context: SourceContext) async throws
        -> HTTPResponse
    {
        var request = HTTPRequest(url, headers: ["Accept": Self.acceptedTypes])
        request.makeConditional(on: validators)
        request.acceptsPartialBody = true
        let response = try await context.http.send(request)
        return response.status == 304 && validators != nil ? response : try response.requiringFeedAccess()
    }

    private func page(from response: HTTPResponse) async throws -> Page? {
        let parsed =
            response.status == 304
            ? Page(items: [])
            : try await FeedParser.parseAside(response.body, charset: response.charset, address: response.url)
        guard var page = parsed else { return nil }
        page.isUnchanged = response.status == 304
        // Validators of a cut-off download would keep the rest of it from ever arriving.
        page.validators = page.isCutOff ? nil : response.validators
        page.lifetime = [page.lifetime, response.lifetime].compactMap { $0 }.max()
        page.movedTo = response.permanentURL
        if page.next.flatMap({ WebAddress($0) }) == nil { page.next = nil }
        return page
    }

    /// Follows a web page to the first of its feeds that works or, failing that, to a customary address near it.
    private func discover(from response: HTTPResponse, in context: SourceContext) async throws -> Page? {
        let discovery = try FeedDiscovery(in: response)
        var dead: [(address: String, error: AggError)] = []
        for candidate in discovery.candidates {
            do {
                var page = try await feed(at: candidate, in: context)
                page.canonicalFeed = candidate
                let choice = discovery.notice(onChoosing: candidate, passingOver: dead.map(\.address))
                page.notice = [choice, page.notice].compactMap(\.self).joined(separator: " ").nonBlank
                return page
            } catch let error as AggError where error.kind != .throttled {
                // Report only the feeds that the page links to, and not the addresses that were guessed.
                if discovery.announced.contains(candidate) { dead.append((candidate, error)) }
            }
        }
        guard let first = dead.first else { return nil }
        var error = first.error
        error.problem = "The page's feed, \(first.address), does not work. \(error.problem)"
        throw error
    }

    private func feed(at address: String, in context: SourceContext) async throws -> Page {
        let response = try await download(address, in: context)
        guard let page = try await page(from: response) else { throw Self.notAFeed(response) }
        return page
    }

    /// The error for a page without a feed. If the page lists posts, the error suggests a recipe for them.
    private static func noFeed(in response: HTTPResponse, at address: String) -> AggError {
        var error = notAFeed(response)
        // Errors in finding a list are dropped, because the error to report is that there is no feed.
        guard let parsed = try? ParsedResponse(response),
            let recipe = try? PageRecipe(url: address, selectors: [:]).completed(from: parsed),
            let items = try? recipe.page(from: parsed).items
        else {
            error.remedy = error.remedy ?? "Nothing on it looks like a list of posts."
            return error
        }
        let titles = items.compactMap(\.title).prefix(3).map { "“\($0.shortened(to: 60))”" }
        error.remedy =
            "It lists \(items.count.counting("post")): \(titles.joined(separator: ", "))"
            + (items.count > titles.count ? " and more." : ".")
        error.reason = .listInsteadOfFeed(address: address, flags: recipe.flags)
        return error
    }

    private static func notAFeed(_ response: HTTPResponse) -> AggError {
        FeedParser.notAFeed(response.body, from: "The answer from \(WebAddress(response.url)?.host ?? "")")
    }

    private static let acceptedTypes =
        "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
}

extension HTTPResponse {
    var charset: String? { Encoding.charset(inContentType: headers["content-type"]) }
}
