import ArticleFinder
import Parsing
import Testing

/// Where a page leads on to.
struct PaginationTests {
    private static let site = "https://notes.example.org"

    @Test(arguments: [
        ("/flood", "<a href=/flood?page=3>3</a><a href=/flood?page=2#top>2</a>", "/flood?page=2"),
        ("/flood/", "<link rel=next href=/flood/2/>", "/flood/2/"),
        ("/flood.html", "<a href=flood_2.html>2</a>", "/flood_2.html"),
        (
            "/t/flood.7/page-4", "<a href=/t/flood.7/page-3>Back</a><a href=/t/flood.7/page-5>On</a>",
            "/t/flood.7/page-5"
        ),
        (
            "/topic.php?t=7&sid=a",
            "<a href='?t=7&start=30'>3</a><a href='?t=7&start=15&view=print'>Print</a><a href='?t=7&start=15'>2</a>",
            "/topic.php?t=7&start=15"
        ),
        (
            "/t/flood/7/5", "<link rel=canonical href=/t/flood/7><link rel=next href=/t/flood/7?page=2>",
            "/t/flood/7?page=2"
        ),
        ("/item?id=7", "<a rel=next href='?id=7&p=2'>More</a>", "/item?id=7&p=2"),
        ("/blog?p=1", "<a rel=next href=?p=2>Next</a>", nil),
        ("/flood", "<link rel=next href=/drought>", nil),
        ("/posts/1", "<a rel=next href=/posts/2>Next</a>", nil),
        ("/flood", "<a href=/flood-2>The sequel</a>", nil),
        ("/flood", "<a href=/flood/comment-page-2>2</a>", nil),
        ("/flood", "<a rel=next href=https://other.example.org/flood?page=2>2</a>", nil),
        ("/topic.php?t=7", "<a href='?t=8&start=15'>2</a>", nil),
        ("/", "<a rel=next href=/page/2>Older</a>", nil),
    ])
    func theNextPageIsOfTheSameDocument(path: String, links: String, next: String?) throws {
        let page = try Document.page(Array(links.utf8))
        #expect(Pagination.next(after: page, at: Self.site + path, pageCount: 1) == next.map { Self.site + $0 })
    }

    @Test(arguments: [
        ("0; url=/new", "", "/new"), ("3;URL='new?a=b'", "It has moved.", "/new?a=b"), ("0, /new", "", "/new"),
        ("300; url=/new", "", nil), ("0", "", nil), ("0; url=/old", "", nil), ("0; url=file:///etc/passwd", "", nil),
        ("0; url=/plain", SamplePage.prose(8), nil),
    ])
    func aPageThatOnlyRedirectsIsFollowed(refresh: String, body: String, target: String?) throws {
        let page = try Document.page(Array("<meta http-equiv=Refresh content=\"\(refresh)\">\(body)".utf8))
        #expect(PageRedirect.target(of: page, at: Self.site + "/old") == target.map { Self.site + $0 })
    }
}
