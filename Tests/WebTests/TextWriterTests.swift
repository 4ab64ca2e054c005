import AggKit
import Hypertext
import Markup
import Parsing
import Testing

struct TextWriterTests {
    private func written(_ html: String, addresses: TextWriter.Addresses = TextWriter.Addresses()) -> String {
        let text = RichText(Body(html, format: .html), base: "https://a.example/")
        let markup = TextWriter.html(of: text, scope: "t", addresses: addresses).text
        return markup.split(separator: " dir=\"auto\"").joined()
    }

    @Test(arguments: [
        ("2<sup>64</sup> is <s>not</s> H<sub>2</sub>O", "<p>2<sup>64</sup> is <del>not</del> H<sub>2</sub>O</p>"),
        ("<p onclick=x style=color:red>&lt;b&gt;<script>x</script>", "<p>&lt;b&gt;</p>"),
        (
            "<a href=/x>a <b>b</b></a>",
            #"<p><a href="https://a.example/x" target="_blank">a <strong>b</strong></a></p>"#
        ),
        ("<a href='java\tscript:x'>a</a> <a href='data:text/html,x'>b</a>", "<p>a b</p>"),
        ("<a href='/lo\nng'>a</a>", #"<p><a href="https://a.example/long" target="_blank">a</a></p>"#),
        ("<h4>a</h4><h6>b</h6><h1>c</h1>", "<h2>a</h2><h3>b</h3><h2>c</h2>"),
        ("<pre>a\n  b</pre>", "<pre tabindex=\"0\"><code>a\n  b</code></pre>"),
        (
            "<ol type=a start=2><li>x</ol>",
            #"<div class="labelled"><span class="marker">b.</span><div><p>x</p></div></div>"#
        ),
        ("<ol reversed><li>x<li>y</ol>", #"<ol><li value="2"><p>x</p></li><li value="1"><p>y</p></li></ol>"#),
        ("<ul><li>1. שלום</ul>", #"<ul dir="rtl"><li><p>1. שלום</p></li></ul>"#),
        ("<ruby>山<rt>やま</rt></ruby>", "<p><ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby></p>"),
    ])
    func aTextIsWrittenAfresh(html: String, expected: String) { #expect(written(html) == expected) }

    @Test func cellsKeepTheirSpans() {
        let table = written("<table><tr><th colspan=2>a<tr><td rowspan=2>b<td>c<tr><td>d</table>")
        #expect(table.contains(#"<th colspan="2"><p>a</p></th>"#) && table.contains(#"<td rowspan="2"><p>b</p></td>"#))
    }

    @Test func limitsStandOverASumAndAnExponentBesideItsBase() {
        let sum = written(
            "<math><munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><msup><mi>x</mi><mn>2</mn></msup>")
        #expect(sum.contains("<munderover><mo>∑</mo>") && sum.contains("<msup><mi>x</mi><mn>2</mn></msup>"))
    }

    @Test(arguments: ["<sup><a href=#fn1>1</a></sup>", "<a href=#fn1><sup>1</sup></a>", "<a href=#fn1>[1]</a>"])
    func aFootnoteMarkIsRaisedOnce(mark: String) throws {
        let page = try Document.fragment(written("Rye\(mark)<p id=fn1>Or spelt."))
        #expect(page.all("sup").map(\.text) == ["[1]"])
    }

    @Test(arguments: [
        ("<a href=#x>Go</a><details><summary id=x>There</summary>Folded</details>", ["#t-place-1"]),
        ("<h3><a href=#x>Go</a></h3><h2 id=x>There</h2>", ["#t-place-1"]),
        ("<h2 id=x>There</h2><h3><a href=#x>Back</a></h3>", ["#t-place-1"]),
        ("<section id=x> <h2><a href=#x>Here</a></h2></section>", []),
    ])
    func aLinkReachesASummaryOrAnotherHeading(html: String, links: [String]) throws {
        #expect(try Document.fragment(written(html)).values(of: "href", in: "a") == links)
    }

    @Test func aFootnoteAndItsReferenceLeadToEachOther() throws {
        let text = "a<sup><a href=#fn1>1</a></sup><ol><li id=fn1>note <a href=#r>↩</a></ol>"
        let page = try Document.fragment(written(text))
        let ids = try page.values(of: "id", in: "[id]")
        #expect(ids.count == 2)
        #expect(try page.values(of: "href", in: "a") == ids.reversed().map { "#" + $0 })
    }

    @Test(arguments: [
        ("<p dir=rtl>Ubuntu Server LTS שוחרר</p>", "rtl"), ("<div style=direction:rtl><p>Ubuntu 26.04</div>", "rtl"),
        ("<p>Firefox متصفح حر وسريع</p>", "rtl"), ("<p>שלום is a greeting and a farewell</p>", nil),
        ("<div dir=ltr><p>جربت متصفح Firefox أمس</div>", nil), ("<p>شرح Raspberry Pi Zero Two</p>", nil),
        ("<p dir=ltr>Sing שלום עליכם חברים</p>", nil), ("<div dir=ltr><p>שלום עליכם</div>", nil),
        ("<p>The word سلام means peace</p>", nil), ("<p>שוחרר Ubuntu Server</p>", nil),
        ("<p><code>git commit --amend</code> משנה הכול</p>", "rtl"), ("<div dir=rtl><p dir=auto>Hello</div>", nil),
        ("<table><tr dir=rtl><td>One<td dir=ltr>Two<tr><td>1<td>2</table>", "rtl"),
    ])
    func aParagraphRunsAsItsAuthorSaysOrAsMostOfItsWords(html: String, direction: String?) throws {
        let paragraph = try #require(Document.fragment(written(html)).first("p"))
        #expect(paragraph["dir"] == direction)
    }

    @Test(arguments: [
        "<a href=#x>Go</a><h2 id=x>There</h2>", "<a href=#x>Go</a><a name=x></a><p>&nbsp;</p><ul><li>There</ul>",
        "<section id=x><h3><b>There</b></h3></section><a href='https://a.example/#x'>Go</a>",
        "<a href=#caf%C3%A9>Go</a><p>Not here. <span id=café>There</span>",
        "<a href=#x>Go</a><h2><a id=user-content-x href=#x></a>There</h2>", "<a href=#x>Go</a><pre id=x>There</pre>",
        "<a href=#x>Go</a><table><tr><th>a<th>b<tr id=x><td>There<td>c</table>",
        "<a href=#x>Go</a><blockquote><p>Before</p><a id=x></a></blockquote>There",
    ])
    func aLinkWithinATextLeadsToItsPlace(html: String) throws {
        let page = try Document.fragment(written(html))
        #expect(try page.values(of: "href", in: "a") == ["#t-place-1"])
        #expect(try page.values(of: "id", in: "[id]") == ["t-place-1"])
        let place = try #require(page.first(withClass: "anchor"))
        #expect(page.documentText(in: place.textRange.lowerBound..<page.textRange.upperBound).hasPrefix("There"))
    }

    @Test(arguments: [
        ("<a href=#gone>Go</a>", []), ("<a href=#x>Go</a><p id=x></p>", []), ("<h2 id=x><a href=#x>Go</a></h2>", []),
        ("<a href=/#gone>Go</a>", ["https://a.example/#gone"]),
        ("<a href=/other#x>Go</a><p id=x>Here", ["https://a.example/other#x"]),
    ])
    func aLinkToAPlaceThatTheTextLacksIsLeftAsItWas(html: String, links: [String]) throws {
        #expect(try Document.fragment(written(html)).values(of: "href", in: "a") == links)
    }

    @Test func aDrawingIsAPictureOrElseItsDescription() {
        let drawing = "<svg><title>A valve</title><text>In</text></svg>"
        #expect(written(drawing).hasPrefix(#"<p><img src="data:image/svg+xml;base64,"#))
        var addresses = TextWriter.Addresses()
        addresses.showsEmbeddedPictures = false
        #expect(written(drawing, addresses: addresses).contains("[drawing: A valve]"))
    }

    @Test func aFileIsPlayedFromItsPlaceAndAnEmbeddedPageIsALink() {
        var addresses = TextWriter.Addresses()
        addresses.playbackPositions = ["https://a.example/e.mp3": 42]
        let text = written(
            "<audio src=e.mp3></audio><iframe src=https://b.example/embed></iframe>", addresses: addresses)
        #expect(text.contains(#"<audio src="https://a.example/e.mp3#t=42" controls preload="none""#))
        #expect(text.contains(#"<a href="https://b.example/embed""#) && !text.contains("iframe"))
    }

    @Test func aPictureThatIsNotToBeFetchedLeavesItsDescription() {
        var addresses = TextWriter.Addresses()
        addresses.picture = { _ in nil }
        let text = written("<img src=c.png alt='A chart'>", addresses: addresses)
        #expect(text.contains("[image: A chart]") && !text.contains("<img"))
    }
}
