import AggKit
import ArticleFinder
import Markup
import Parsing
import Testing

struct DrawingTests {
    @Test func anArticleKeepsItsDrawingsWholeAndLosesItsIcons() throws {
        let prose = String(
            repeating: "<p>The weir held the river back through a wet spring, and the mill ran on.</p>", count: 4)
        let chart = """
            <svg width=400 height=200><title>Flow</title><style>path{stroke:teal}</style><path d='M0 0L400 200'/>\
            <text>April</text></svg>
            """
        let icon = "<svg width=16 height=16><title>Share</title><path d='M0 0h9v9z'/></svg>"
        let page = try Document.page(Array("<article>\(prose)<div>\(chart)</div><p>\(icon)</p>\(prose)</article>".utf8))
        let body = try #require(Article(page: page, address: "https://a.example/").body)
        #expect(RichText(body).media == RichText(.html(chart)).media)
        #expect(RichText(body).media.map(\.description) == ["Flow"] && !body.content.contains("Share"))
    }
}
