import AggKit
import StandIn

extension Publishers {
    /// Puts up the page that a ``Post`` with that title links to, as an article that has `word` in it.
    func publishPage(_ title: String, about word: String) {
        let paragraph = "<p>" + String(repeating: "The ferry left at dawn, with a hold full of \(word). ", count: 12)
        let page = "<title>\(title)</title><body><article>\(paragraph)\(paragraph)</article>"
        network.answer(Post(title).link) { _ in .ok(page, headers: ["Content-Type": "text/html"]) }
    }

    func failPage(_ title: String, status: Int) {
        network.answer(Post(title).link) { _ in HTTPResponse(url: "", status: status, headers: [:]) }
    }

    /// Publishes a feed whose items are given as XML.
    func publish(_ name: String, xml items: String...) {
        answer(name) { _ in .ok("<rss><channel><title>\(name)</title>\(items.joined())</channel></rss>") }
    }
}
