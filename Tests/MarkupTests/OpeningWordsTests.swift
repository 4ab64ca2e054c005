import AggKit
import Markup
import Testing

struct OpeningWordsTests {
    private func words(_ html: String, title: String = "Title") -> String? {
        OpeningWords.of(Item(id: "1", title: title, url: "https://a.example/kiln", body: .html(html)))
    }

    @Test(arguments: [
        (
            "<h2>Intro</h2><p>The kiln is <em>hot</em>.</p><pre>code</pre><ul><li>Wait.</li></ul>",
            "The kiln is hot. Wait."
        ),
        ("<figure><img src='https://a.example/k.png'><figcaption>A kiln</figcaption></figure><p>Hot.</p>", "Hot."),
        ("<p>Title</p><p>Hot.</p><p><a href='https://a.example/'>Read more</a></p>", "Hot."),
        ("<ul><li><a href='#glaze'>The glaze</a></li></ul><p>Hot.</p><h2 id='glaze'>Glaze</h2>", "Hot."),
        ("<p>Hot.</p><p><a href='/more'>Read more</a></p>", "Hot."),
        ("<p>...</p>", nil),
        ("<p>Titles matter.</p>", "Titles matter."),
        ("<p><a href='https://a.example/'>Comments</a></p>", nil),
    ])
    func onlyProseIsTaken(html: String, expected: String?) { #expect(words(html) == expected) }

    @Test(arguments: [
        "<p><b>CW: endings</b></p><p>SECRET</p>",
        "<p>cw: endings<br>SECRET</p>",
        "<p>Seen it?<br>CW: endings<br>SECRET</p>",
        "<p>[CW: endings]</p><p>SECRET</p>",
        "<h3>Content warning</h3><p>SECRET</p>",
        "<p><strong>Inhaltswarnung:</strong> Enden</p><hr><p>SECRET</p>",
        "<p>Seen it?</p><details><summary>The end</summary><p>SECRET</p></details>",
        "<p>It was <span class='md-spoiler-text'>SECRET</span> all along.</p>",
        "<p>Seen it?</p><p>Spoilers ahead: SECRET</p>",
        "<p>Seen it?</p><blockquote><p>CW: endings</p><p>SECRET</p></blockquote>",
    ])
    func nothingIsTakenFromBehindAWarning(html: String) { #expect(words(html)?.contains("SECRET") != true) }

    @Test(arguments: [1, 50, 1000])
    func aTableOfContentsIsLeftOutHoweverFarItsTargetsAre(paragraphs: Int) {
        let entries = (1...12).map { "<li><a href='#part-\($0)'>The firing of kiln \($0)</a></li>" }
        let prose = String(repeating: "<p>Clay dries slowly in the shade.</p>", count: paragraphs)
        let parts = (1...12).map { "<h2 id='part-\($0)'>Kiln</h2>" }
        #expect(words("<ul>\(entries.joined())</ul>" + prose + parts.joined())?.hasPrefix("Clay dries") == true)
    }

    @Test func aSpoilerInMarkdownIsLeftOut() {
        let body = Body("Seen it?\n\n::: spoiler The end\nSECRET\n:::", format: .markdown)
        #expect(OpeningWords.of(Item(id: "1", title: "Title", body: body)) == "Seen it?")
    }

    @Test(arguments: ["CW: endings", "[Spoilers] The last episode", "Filtered: television", "A film (NSFW)"])
    func aWarningInTheTitleCoversTheWholeText(title: String) { #expect(words("<p>SECRET</p>", title: title) == nil) }

    @Test func aTitleThatWasCutFromTheTextIsCarriedOn() {
        #expect(words("<p>The kiln is hot today.</p>", title: "The kiln is h…") == "…hot today.")
    }

    @Test func aLongTextIsCutAndWordsAreFoundAfterMuchMarkup() throws {
        let markup = String(repeating: "<div class='frame'></div>", count: 100)
        let line = try #require(words(markup + String(repeating: "<p>Clay dries slowly.</p>", count: 50_000)))
        #expect(line.hasPrefix("Clay dries slowly. Clay") && line.hasSuffix("…") && line.count <= 161)
    }
}
