import AggKit
import Markup
import Parsing
import Testing

/// Which pictures and drawings a text has, and where they come from.
struct MediaTests {
    private static let curve = "<path d='M0 90L60 20L300 70' fill=none stroke=teal />"
    private static let blot = "<path d='M0 0h9v9z'/>"

    private func media(_ html: String) -> [RichText.Media] { RichText(.html(html), base: "https://a.example/").media }

    /// The start of a PNG, as far as its size.
    private static func png(side: UInt8) -> String {
        let start: [UInt8] = [0x89] + Array("PNG\r\n\u{1A}\n\0\0\0\rIHDR".utf8)
        return DataURL(type: "image/png", bytes: start + [0, 0, 0, side, 0, 0, 0, side, 8]).text
    }

    /// The file that a browser gets for a drawing with this content.
    private func file(drawing content: String) throws -> String {
        let svg = "<svg width=300 height=100>\(Self.curve)\(content)</svg>"
        let address = try #require(media(svg).first?.embedded?.address)
        return String(decoding: try #require(DataURL(address)).bytes, as: UTF8.self)
    }

    @Test(arguments: [
        "<img src=grey.gif data-srcset='small.jpg 300w, real.jpg 900w'>",
        "<img src=blurred.jpg srcset='small.jpg 300w, real.jpg 1600w, vast.jpg 6000w'>",
        "<img src=real.jpg srcset='real.jpg 300w, large.jpg 900w'>", "<img src=real.jpg srcset='dense.jpg 2x'>",
        "<img data-src=spacer.gif srcset=blank.gif data-lazy-srcset='real.jpg 2x'>",
        "<picture><source data-srcset='real.jpg 900w'><img src=grey.gif></picture>",
        "<picture><source srcset=other.avif><img src=real.jpg></picture>",
        "<img src='\(png(side: 200))' data-src=real.jpg>",
        "<img src='\(png(side: 200))'><noscript><img src=real.jpg></noscript>",
    ])
    func aPlaceholderGivesWayToTheRealPicture(html: String) {
        #expect(media(html).map(\.drawableAddress) == ["https://a.example/real.jpg"])
    }

    @Test(arguments: [
        "<img src=real.jpg width=900 srcset='thumb.jpg 150w'>",
        "<img src=https://a.example/real.jpg srcset='/moved/wide.jpg 1000w'>",
        "<picture><source type=image/jxl data-srcset=rare.jxl><img src=real.jpg></picture>",
        "<picture><source media='(max-width: 20em)' data-srcset=crop.jpg><img src=real.jpg></picture>",
        "<picture><source media=print srcset=crop.jpg><source srcset=real.jpg><img src=blank-40x30.png></picture>",
    ])
    func aRealPictureIsNotSwappedForAWorseOne(html: String) {
        #expect(media(html).map(\.drawableAddress) == ["https://a.example/real.jpg"])
    }

    @Test(arguments: ["pixel-art-castle.png", "lazy-river.jpg", "loading-bay-2.jpg"])
    func anEverydayWordMakesNoPlaceholder(name: String) {
        let html = "<img src=thumb.jpg data-src=\(name) srcset='tiny.jpg 30w'>"
        #expect(media(html).map(\.drawableAddress) == ["https://a.example/" + name])
    }

    @Test(arguments: [
        ("class=no-lazy data-zoom=big.png", true), ("class=lazyload", true), ("class=lazyload data-big=big.png", false),
    ])
    func aLazyDataPictureIsKeptUnlessItNamesAnother(attributes: String, isKept: Bool) {
        #expect(media("<img \(attributes) src='\(Self.png(side: 200))'>").count == (isKept ? 1 : 0))
    }

    @Test func aDataPictureIsKnownByItsBytes() {
        let address = Self.png(side: 200)
        let untyped = address.replacing("image/png", with: "application/octet-stream")
        #expect(media("<img src='\(untyped)'>").map(\.drawableAddress) == [address])
    }

    @Test(arguments: [(320, 1), (20, 0)])
    func aPlainShapeInADataAddressIsKeptIfItsPictureIsWide(width: Int, count: Int) {
        let svg = "<svg viewBox='0 0 90 90'>\(Self.blot)</svg>"
        #expect(media("<img width=\(width) src='data:image/svg+xml,\(svg.percentEncoded)'>").count == count)
    }

    @Test func aPictureInADataAddressIsKeptHoweverItIsWrapped() {
        let address = Self.png(side: 200)
        let wrapped = address.replacing("base64,iVBO", with: "BASE64,iV\n BO").replacing("=", with: "")
        for written in [address, wrapped] {
            #expect(media("<img src='\(written)'>").map(\.drawableAddress) == [address])
        }
    }

    @Test(arguments: [
        png(side: 1), png(side: 16), "data:text/html,<p>a", "data:image/png;base64,*", "data:image/png,",
        "data:image/svg+xml,%3Csvg viewBox=%220 0 800 600%22%3E%3C/svg%3E",
    ])
    func aDataAddressThatShowsNothingLeavesItsDescription(address: String) {
        #expect(media("<img src='\(address)'>").isEmpty)
        #expect(media("<img src='\(address)' alt=Rain>").map(\.embedded) == [nil])
    }

    @Test(arguments: [
        "<svg width=300 height=100>\(curve)</svg>", "<svg viewBox='0 0 300 300'>\(curve)</svg>",
        "<svg width=120 height=120><circle r=50 /></svg>", "<svg><text>Inlet</text></svg>",
        "<svg width=4.1ex height=2ex>\(blot)</svg>", "<figure><svg viewBox='0 0 512 512'>\(blot)</svg></figure>",
        "<svg width=100% viewBox='0 0 640 480'>\(String(repeating: blot, count: 6))</svg>",
        "<svg width=2in height=1in>\(curve)</svg>", "<svg width=3cm height=3cm>\(curve)</svg>",
        "<svg width=100% height=40><text>Tides</text></svg>", "<svg width=50 height=18><text>a + b</text></svg>",
        "<svg width=360 height=300><title>Yield</title>\(blot)</svg>",
        "<svg width=360 height=300 aria-label=Yield>\(blot)</svg>",
    ])
    func aDrawingIsKept(html: String) {
        #expect(media(html).map(\.kind) == [.drawing] && media(html).first?.embedded != nil)
    }

    @Test(arguments: [
        "<svg viewBox='0 0 24 24'>\(curve)</svg>", "<svg width=16 height=16 viewBox='0 0 900 900'>\(curve)</svg>",
        "<svg style='height: 1em' viewBox='0 0 900 300'>\(curve)</svg>", "<svg viewBox='0 0 448 512'>\(blot)</svg>",
        "<svg viewBox='0 0 1440 200'>\(blot)</svg>", "<svg class=siteLogo width=300 height=100>\(curve)</svg>",
        "<i class=icon><svg width=300 height=100>\(curve)</svg></i>", "<svg><use href=#star /></svg>",
        "<svg aria-hidden=true width=300 height=100>\(curve)</svg>",
        "<svg width=4mm height=4mm><title>Share</title>\(curve)</svg>",
        "<a href=/><svg width=300 height=100>\(curve)</svg></a>",
        "<svg width=300 height=100><symbol id=s><text>a</text></symbol></svg>",
    ])
    func anIconStaysOut(html: String) { #expect(RichText(.html(html)).blocks.isEmpty) }

    @Test func aFormulaWhoseGlyphsAreElsewhereIsOnlyDescribed() {
        let glyphs = "<svg><defs><path id=n d='M0 0h9v9z'/></defs></svg>"
        let found = media(glyphs + "<svg height=3ex aria-label=Half><use href=#n /><rect/><use href=#n /></svg>")
        #expect(found.map(\.description) == ["Half"])
        #expect(found.map(\.embedded) == [nil])
    }

    @Test func aDrawingOfOnlyARemotePictureLinksToIt() throws {
        let drawing = try #require(media("<svg width=400 height=400><image xlink:href=barn.jpg /></svg>").first)
        #expect(drawing.address == "https://a.example/barn.jpg")
        #expect(drawing.embedded == nil && drawing.drawableAddress == nil)
    }

    @Test(arguments: [
        ("<g stroke='var(--ink)' />", "var(--ink, currentColor)"), ("<g fill='var(--ink, red)' />", "var(--ink, red)"),
        ("<style>g{stroke:var(--a,var(--b))}</style>", "var(--a,var(--b, currentColor))}"),
    ])
    func aColorOfThePageFallsBackToThatOfText(content: String, expected: String) throws {
        #expect(try file(drawing: content).contains(expected))
    }

    @Test func aDrawingKeepsItsGradientsStylesAndLabels() throws {
        let file = try file(
            drawing: """
                <linearGradient id=g gradientUnits=userSpaceOnUse /><style>g > a{fill:url("#g")}</style>\
                <use xlink:href=#g /><a href=/x><text>1 &lt; 2</text></a>\
                <foreignObject><div>Pump<br><font>one</font></div></foreignObject>
                """)
        let parts = [
            #"<linearGradient gradientUnits="userSpaceOnUse" id="g">"#, "g &gt; a{fill:url(&quot;#g&quot;)}",
            ##"<use href="#g">"##, "<g><text>1 &lt; 2</text></g>",
            #"<foreignObject><div xmlns="http://www.w3.org/1999/xhtml">Pump<br></br><span>one</span></div>"#,
        ]
        for part in parts { #expect(file.contains(part)) }
    }

    @Test(arguments: [
        "<script>away()</script>", "<g onload=away() ONCLICK=away() />", "<image href=//away.example/a />",
        "<use href=//away.example/a#b />", "<a href=javascript:away()>a</a>", "<set attributeName=href to=//away />",
        "<g xml:base=//away.example/ />", "<filter><feImage href=//away.example/a /></filter>",
        "<image href='data:image/svg+xml,away' />",
        "<foreignObject><iframe src=//away.example/></iframe><img src=//away.example/></foreignObject>",
        "<foreignObject><table background=//away.example/></table><script>away()</script></foreignObject>",
    ])
    func aDrawingLosesWhatCouldRunOrFetch(content: String) throws {
        #expect(try !file(drawing: content).contains("away"))
    }

    @Test(arguments: [
        ("<g fill='URL( //b.example/#p)' />", "URL-off("), ("<style>@import 'x';</style>", "@import-off"),
        ("<g style='cursor:u\\rl(x)' />", "url-off("), ("<style>g{mask:ur<g/>l(x)}</style>", "url-off("),
        ("<style>g{mask:ur&#xFFFE;l(x)}</style>", "(x)"),
        ("<g style='mask:-webkit-image-set(\"#a\" 1x, \"x\" 2x)' />", "image-set-off("),
    ])
    func aStyleCannotNameAFile(content: String, expected: String) throws {
        let file = try file(drawing: content)
        #expect(file.contains(expected) && !file.lowercased().contains("url("))
    }

    @Test func anSVGInADataAddressIsWrittenAfresh() throws {
        let svg = "<?xml version='1.0'?><svg width='300' height='100' onload='away()'>\(Self.curve)</svg>"
        let picture = try #require(media("<img src='data:image/svg+xml;utf8,\(svg.percentEncoded)'>").first)
        let bytes = try #require(picture.embedded.flatMap { DataURL($0.address) }).bytes
        let file = String(decoding: bytes, as: UTF8.self)
        #expect(file.contains("teal") && !file.contains("away") && picture.drawableAddress == nil)
    }
}
