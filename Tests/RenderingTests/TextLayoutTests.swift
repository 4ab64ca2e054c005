import AggKit
import Markup
import Rendering
import StandIn
import Testing

struct TextLayoutTests {
    private func screen(_ html: String, width: Int = 60, for destination: TextLayout.Destination = .terminal) -> String
    {
        var layout = TextLayout(width: width, destination: destination)
        return layout.lines(of: RichText(.html(html), base: "https://example.org/")).map(\.text).joined(separator: "\n")
    }

    private let prices = """
        <table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Monthly<th>Yearly\
        <tr><td rowspan=2>茶 club<td><td>90<tr><td>12<td>1,200<tr><td colspan=3>Ask us</table>
        """

    @Test func columnsLineUpThroughEmptyCellsSpansAndWideCharacters() {
        #expect(
            screen(prices) == """
                Plan    │ Price
                        │ Monthly │ Yearly
                ────────┼─────────┼───────
                茶 club │         │     90
                茶 club │      12 │  1,200
                Ask us
                """)
    }

    @Test func aTableThatIsTooWideBecomesLabelledRows() {
        #expect(
            screen(prices, width: 24) == """
                Plan: 茶 club
                Price, Monthly:
                Price, Yearly: 90

                Plan: 茶 club
                Price, Monthly: 12
                Price, Yearly: 1,200

                Ask us
                """)
    }

    @Test func longCellsWrapInTheirColumns() {
        let html = "<table><tr><th>Key<th>Does<tr><td>a<td>one two three four five six<tr><td>b<td>seven</table>"
        #expect(
            screen(html, width: 22) == """
                Key │ Does
                ────┼─────────────────
                a   │ one two three
                    │ four five six
                ┈┈┈┈┼┈┈┈┈┈┈┈┈┈┈┈┈┈┈┈┈┈
                b   │ seven
                """)
    }

    @Test func aTableGivesUpItsColumnsRatherThanBreakAName() {
        let name = "document.getElementsByClassName"
        #expect(
            screen("<table><tr><th>Old<th>New<tr><td>\(name)<td>\(name)</table>", width: 60)
                == "Old: \(name)\nNew: \(name)")
    }

    @Test func aBrokenLineOfCodeSaysSoAndAPipeGetsItWhole() {
        #expect(screen("<pre>0123456789abc\nd</pre>", width: 12) == "  0123456789\n↪ abc\n  d")
        #expect(screen("<pre>0123456789abc</pre>", width: 12, for: .pipe) == "  0123456789abc")
    }

    @Test func linksFootnotesAndTheAuthorsOwnNumbersLookDifferent() {
        #expect(
            screen("See [1], <a href=a>this</a><sup><a href=#fn1>1</a></sup>")
                == "See [1], this{1}[^1]\n\n{1} https://example.org/a")
    }

    @Test func aPictureHasItsHoverTextAndCaption() {
        let html =
            "<figure><a href=big.png><img src=a.png alt=Owl title='Who?'></a><figcaption>At dusk</figcaption></figure>"
        #expect(screen(html) == "[image: Owl][1] “Who?”\nAt dusk\n\n[1] https://example.org/big.png")
    }

    @Test(arguments: [
        ("<img src=data:, data-lazy-src=x>", "image"), ("<img src=blank.gif srcset='s 1x, x 2x'>", "image"),
        ("<picture><source srcset='x 900w, s 90w'><img></picture>", "image"),
        ("<img data-src=x><noscript><img src=x></noscript>", "image"), ("<img src=x><img src=t height=1>", "image"),
        ("<audio><source src=x><source src=y>Your browser is old.</audio>", "audio"),
        ("<video src=x></video>", "video"),
        ("<iframe data-src=x title=Map><p>No frames</iframe>", "embedded page: Map"),
        ("<embed src=x>", "embedded page"),
        ("<base href=/a/><img src=../x>", "image"),
    ])
    func mediaLeadToTheirRealAddress(html: String, label: String) {
        #expect(screen(html) == "[\(label)][1]\n\n[1] https://example.org/x")
    }

    @Test func aSpoilerCanBeKeptFolded() {
        var layout = TextLayout(width: 40, destination: .reader)
        let text = RichText(.markdown("::: spoiler End\nIt rains.\n:::"))
        #expect(layout.lines(of: text).map(\.text) == ["▾ Spoiler: End", "  It rains."])
        layout.hidesSpoilers = true
        #expect(layout.lines(of: text).map(\.text) == ["▸ Spoiler: End"])
    }

    @Test(arguments: 1...6)
    func anyNestingFitsTheReaderAndLosesNoWord(seed: Int) {
        let tags = [
            "<blockquote>", "</blockquote>", "<ol><li>", "<li>", "</ol>", "<table><tr><th>", "<td>", "<td colspan=2>",
            "<td rowspan=3>", "<tr><td>", "</table>", "<pre>", "</pre>", "<sup>", "</sup>", "<s>", "</s>", "<h2>",
            "<p>",
            "<dl><dd>", "<details><summary>", "</summary>", "<figcaption>", "<br>", "<a href=x>", "</a>",
        ]
        var random = Seeded(seed)
        for _ in 0..<40 {
            let words = (0..<random.number(1...40)).map { String(Character(Unicode.Scalar(0x4E00 + $0) ?? "?")) }
            let html = words.map { random.text(from: tags, count: 0...3) + $0 }.joined()
            var layout = TextLayout(width: random.number(8...90), destination: .reader)
            let text = RichText(.html(html), base: "https://example.org/")
            let lines = layout.lines(of: text)
            #expect(lines.allSatisfy { $0.width <= layout.width }, "\(html)")
            for written in [lines.map(\.text).joined(), text.plainText] {
                #expect(words.filter { !written.contains($0) } == [], "\(html)")
            }
        }
    }
}
