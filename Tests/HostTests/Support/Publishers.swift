import AggKit
import FoundationEssentials
import StandIn
import Support

/// One item of a test feed. Its title is also its id.
struct Post: Sendable, ExpressibleByStringLiteral {
    let title: String
    var link: String
    var date: Date?
    var text: String?

    init(_ title: String, link: String? = nil, date: Date? = nil, text: String? = nil) {
        self.title = title
        self.link = link ?? "http://posts.test/" + title
        self.date = date
        self.text = text
    }

    init(stringLiteral title: String) { self.init(title) }

    var xml: String {
        let dated = date.map { "<pubDate>\($0.iso8601Text)</pubDate>" } ?? ""
        let described = text.map { "<description>\($0)</description>" } ?? ""
        let named = "<guid isPermaLink=\"false\">\(title)</guid><title>\(title)</title>"
        return "<item>\(named)<link>\(link)</link>\(dated)\(described)</item>"
    }
}

/// Feeds on a fake network, each at `http://NAME.test/feed`.
struct Publishers: Sendable {
    let network = FakeNetwork()

    static func address(of name: String) -> String { "http://\(name).test/feed" }

    static func rss(_ name: String, _ posts: [Post]) -> HTTPResponse {
        .ok("<rss><channel><title>\(name)</title>\(posts.map(\.xml).joined())</channel></rss>")
    }

    func publish(_ name: String, _ posts: [Post]) { answer(name) { _ in Self.rss(name, posts) } }

    func fail(_ name: String, status: Int, headers: [String: String] = [:]) {
        answer(name) { _ in HTTPResponse(url: "", status: status, headers: headers) }
    }

    func move(_ name: String, to other: String) {
        fail(name, status: 301, headers: ["Location": Self.address(of: other)])
    }

    func answer(_ name: String, with handler: @escaping FakeNetwork.Handler) {
        network.answer(Self.address(of: name), with: handler)
    }

    /// Makes the feed's next answers wait until the returned latch is opened.
    func hold(_ name: String, then response: HTTPResponse) -> Latch {
        let latch = Latch()
        answer(name) { _ in
            try await latch.pass()
            return response
        }
        return latch
    }

    func requestCount(_ name: String) -> Int {
        network.requests.count { $0.url.withoutCredentials == Self.address(of: name) }
    }
}

extension HTTPResponse {
    static func ok(_ text: String, headers: [String: String] = [:]) -> HTTPResponse {
        HTTPResponse(url: "", headers: headers, body: Array(text.utf8))
    }
}
