import AggKit
import ArticleFinder
import Testing

/// An article begins where its author began, and nothing else passes for it.
struct OpeningTests {
    private static let prose = SamplePage.prose(20)
    private static let line = "Wanted, a meadow that can take the river"

    @Test(arguments: [
        ("<h2 class=post-subtitle>\(line)</h2>", ""), ("<div class=standfirst><p>\(line)</p></div>", ""),
        ("<p class=byline>Ann</p><p class=x1>\(line)</p>", "<meta name=description content='\(line)'>"),
    ])
    func theSubtitleIsKept(subtitle: String, head: String) throws {
        let page = try SamplePage(
            "<article><header><h1>Flood</h1>\(subtitle)</header><div>\(Self.prose)</div></article>", head: head)
        #expect(page.article.body?.content.split(separator: "Wanted").count == 2)
    }

    @Test(arguments: [
        "<p class=summary>by Stray Writer, 3 May 2026</p>",
        "<figure><p class=description>Stray, a picture of the meadow</p></figure>",
        "<div class=newsletter><p class=intro>Stray, and a letter every week</p></div>",
        "<p>Stray, six minutes to read</p>",
    ])
    func otherLinesUnderTheHeadlineAreNot(line: String) throws {
        let page = try SamplePage("<article><header><h1>Flood</h1>\(line)</header><div>\(Self.prose)</div></article>")
        #expect(page.has("Well") && !page.has("Stray"))
    }

    @Test(arguments: [
        "<div class=a><h2>Method</h2><div class=b>\(prose)</div></div>",
        "<div><table>\("<tr><td>1<td>2<td>Well. \(SamplePage.sentence)<td>4" * 40)</table></div>",
    ])
    func anIntroductionBeforeALongerPartIsKept(rest: String) throws {
        let opening =
            "<section class=c>\(SamplePage.prose(2, "Wanted"))</section><div class=share><a href=/s>Stray</a></div>"
        let page = try SamplePage("<main><h1>Flood</h1>\(opening)\(rest)</main>")
        #expect(page.has("Wanted") && page.has("Well") && !page.has("Stray"))
    }

    @Test(arguments: [
        "<div class=side>\(prose)</div><main><h1>Flood</h1><img src=a.png></main>",
        "<main><h1>Flood</h1></main><div class=left-sidebar>\(prose)</div>",
        "<h1>One moment</h1><div><p>Checking your browser. \(SamplePage.sentence * 2)</p></div>",
        "<article><h1>Back soon</h1><p>We are closed for maintenance. \(SamplePage.sentence * 2)</p></article>",
        "<div><p>We and our partners use cookies. \(SamplePage.sentence * 9)</p><button>Agree</button></div>",
    ])
    func aSidebarOrANoticeIsNoArticle(body: String) throws {
        #expect(try SamplePage(body).article.body == nil)
    }

    @Test(arguments: [
        "<article><h1>Flood</h1><p>The lock is closed for maintenance. \(SamplePage.sentence * 2)</p></article>",
        "<h1>Flood</h1><button>Menu</button><div><p>Well, cookies need consent. \(SamplePage.sentence * 3)</p></div>",
        "<h1>Fixing Access denied</h1><div><p>\(SamplePage.sentence * 3)</p></div>",
        "<h1>Flood</h1><div><p>Enable JavaScript, they say.</p>\(prose)</div>",
    ])
    func anArticleMayBeAboutSuchThings(body: String) throws {
        #expect(try SamplePage(body).has("meadow"))
    }

    @Test func anInvitationIsLeftOutWhereverItFramesTheText() throws {
        let above = "<p>Stray. <a href=https://list.example.com/>Sign up</a> for our newsletter.</p>"
        let below = "<p>Follow Stray on <a href=https://social.example.com/>Facebook</a>.</p>"
        let own = "<p>Wanted. I read it in <a href=https://list.example.com/>a newsletter</a>.</p>"
        let page = try SamplePage("<article>\(above)\(Self.prose)\(below)\(own)\(SamplePage.prose(1))</article>")
        #expect(page.has("Wanted") && !page.has("Stray"))
    }

    @Test func anotherArticlesStructuredDataIsNotRead() throws {
        let data = #"{"headline":"A dry year","articleBody":"Stray. \#(SamplePage.sentence * 9)"}"#
        let head = "<title>Flood</title><script type=application/ld+json>\(data)</script>"
        #expect(try SamplePage("<article>\(SamplePage.prose(1))</article>", head: head).has("Well"))
    }

    @Test func textThatIsStreamedInIsRead() throws {
        let page = try SamplePage(
            "<div hidden id=S:0><h1>Flood</h1></div><div hidden id=S:1>\(Self.prose)</div><div hidden>Stray</div>")
        #expect(page.has("Well") && !page.has("Stray"))
    }

    @Test(arguments: [
        (#"A &amp; B <i\n\n"#, "<p>A &amp; B &lt;i</p><p>The river"),
        ("<p><a href=/more>A</a></p>", #"<a href="https://notes.example.org/more">"#),
    ])
    func textThatIsOnlyInStructuredDataIsRead(start: String, html: String) throws {
        let data = #"[{"@type":"NewsArticle","articleBody":"\#(start)\#(SamplePage.sentence * 3)"}]"#
        let head = "<script type=application/ld+json>\(data)</script>"
        #expect(try SamplePage("<div id=app></div>", head: head).has(html))
        #expect(try SamplePage("<article>\(Self.prose)</article>", head: head).has("Well"))
    }

    @Test(arguments: [
        "<div class=gallery><div><span>Image 2 of 5</span><figure><img src=a.png></figure></div></div>",
        "<a class=read-more-box href=/other>Image of another story</a>",
    ])
    func controlsAmidTheTextAreLeftOut(control: String) throws {
        #expect(try !SamplePage(amid: control).has("Image"))
    }
}
