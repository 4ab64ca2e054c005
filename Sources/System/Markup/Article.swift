import AggKit
import Support

/// The main text of a web page, without its menus, comments and advertisements.
package struct Article: Sendable {
    package let title: String?
    package let author: String?
    /// `nil` when the page has no article.
    package let body: Body?

    /// - Parameter address: Where the page was found, after any redirects. The body's links and pictures are made
    ///   absolute against it, or against the page's `<base>`.
    package init(page: Element, address: String? = nil) {
        func meta(_ name: String) -> String? {
            page.first("meta") { ($0["property"] ?? $0["name"]) == name }?["content"]?.singleLine.nonBlank
        }
        title = meta("og:title") ?? (page.first("title") ?? page.first("h1"))?.text.singleLine.nonBlank
        author = meta("author")
        let base = address.map { LinkBase(of: page, at: $0) }
        // Names such as "sidebar" usually mark clutter, but some sites put them on the article's own wrapper.
        let strict = ArticleFinder(page: page, trustsNames: true).find(base: base)
        let lenient = strict.length < 500 ? ArticleFinder(page: page, trustsNames: false).find(base: base) : strict
        let best = lenient.length > strict.length * 2 ? lenient : strict
        body = best.length < 140 ? nil : .html(best.html)
    }
}
