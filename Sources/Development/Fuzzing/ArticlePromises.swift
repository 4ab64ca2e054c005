import AggKit
import ArticleFinder
import Markup
import Parsing

/// What must hold for whatever a link leads to: a page, plain text, Markdown or the layout of a PDF.
enum ArticlePromises {
    static let seeds = [
        """
        <script type=application/ld+json>{"@graph":[{"@type":"QAPage","articleBody":"<p>a</p>"}]}</script><h1>Title</h1>\
        <div class=post><a href=/u/ann>ann</a><time datetime=2026-03-01T10:00>now</time><p class=text itemprop=text>One.</div>\
        <div class=post>In reply to <a href=/u/a>a</a><dl><dt>ben</dl>1 May 2026 10:15<p class=text itemprop=text>Two.</div>
        """,
        "<meta http-equiv=refresh content=\"0;url='/b'\"><a rel=next href=/flood/2>2</a><a href=?page=2&start=9>On</a>",
        "---\ntitle: 'a'\n---\n# b\n\n> c https://example.org/(d).\n1   2\n\n<img src=e>",
        """
        <html><page height="90"><block><line><word xMin="1" yMin="1" xMax="30" yMax="11">Words-</word>\
        <word xMin="50" yMin="0" xMax="53" yMax="5">2</word></line><line><word xMin="1" yMin="13" xMax="30" yMax="23">more</word>\
        </line></block><block><line><word xMin="70" yMin="13" xMax="75" yMax="23">1</word></line></block></page></html>
        """,
    ]

    private static let address = "https://example.org/flood"

    /// Returns whether any of the readers found an article.
    static func check(_ bytes: [UInt8]) throws -> Bool {
        let text = String(decoding: bytes, as: UTF8.self)
        let page = try Document.page(bytes)
        let targets = [
            PageRedirect.target(of: page, at: address), Pagination.next(after: page, at: address, pageCount: 1),
        ]
        try require(targets.compactMap(\.self).allSatisfy { WebAddress($0) != nil }, "A page leads only to the web")

        let articles = [
            Article(page: page, address: address), Article(plainText: text),
            try Article(markdown: text, address: address),
            try? Article(pdfLayout: bytes, address: address, pageLimit: 2),
        ]
        let bodies = articles.compactMap { $0?.body }
        for body in bodies {
            try require(RichText(body).plainText.filter { $0 != "\n" }.isInert, "An article has no controls")
        }
        return !bodies.isEmpty
    }
}
