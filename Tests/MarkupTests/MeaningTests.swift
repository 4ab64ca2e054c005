import AggKit
import Markup
import Testing

/// What markup says, its plain text says too.
struct MeaningTests {
    private func text(_ html: String) -> String { RichText(.html(html)).plainText }

    @Test(arguments: [
        ("3<sup>40</sup> = 1.2×10<sup>19</sup>", "3⁴⁰ = 1.2×10¹⁹"),
        ("CO<sub>2</sub> and x<sub>max</sub>", "CO₂ and x_max"),
        ("e<sup>a + b</sup>", "e^(a + b)"), ("a<sup>k</sup>b", "a^(k)b"), ("2<sup>2<sup>k</sup></sup>", "2^(2^k)"),
        ("2<sup>2<sup>n</sup></sup>", "2^(2ⁿ)"),
        ("the <math><msup><mi>g</mi><mi>k</mi></msup></math>th", "the g^(k)th"),
        ("the 4<sup>th</sup>, Acme<sup>®</sup>", "the 4th, Acme®"), ("m<sup>2 </sup>each", "m² each"),
        ("5<span style='vertical-align: super'>3</span>", "5³"),
    ])
    func scriptsStandApart(html: String, expected: String) { #expect(text(html) == expected) }

    @Test(arguments: [
        ("It is <del>cheap </del><ins>dear</ins>.", "It is [struck: cheap] [inserted: dear]."),
        ("a<ins><iframe src=https://ads.example/></iframe></ins>", "a"),
        ("<strike>a <b>b</b> c</strike>", "[struck: a b c]"),
        ("<s><p>One</p><p>Two</p></s>", "[struck: One]\n\n[struck: Two]"),
        ("<span style='TEXT-DECORATION: underline line-through'>$9</span> $5", "[struck: $9] $5"),
        (
            "<table><tr><th>a<th>b<tr style=text-decoration:line-through><td>1<td>2</table>",
            "a | b\n[struck: 1] | [struck: 2]"
        ),
    ])
    func editsAreMarked(html: String, expected: String) { #expect(text(html) == expected) }

    @Test(arguments: [
        "In 1990<sup id=r><a href=#n>7</a></sup>.<ol><li id=n>Or so. <a href=#r>↩︎</a></ol>",
        "In 1990<a href='https://example.org/p#fn7' class=footnote-ref><sup>7</sup></a>.<p id=fn7>Or so.",
        "In 1990<a href=#_ftn7 name=_ftnref7>[7]</a>.<p><a href=#_ftnref7 name=_ftn7>[7]</a> Or so.",
        """
        In 1990<a class=footnote-anchor id=a7 href=#footnote-7>7</a>.\
        <div class=footnote><a id=footnote-7 href=#a7 class=footnote-number>7</a><div><p>Or so.</div></div>
        """,
    ])
    func aFootnoteIsNoPartOfANumber(html: String) { #expect(text(html) == "In 1990[^7].\n\n[^7] Or so.") }

    @Test(arguments: [
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mrow><mn>2</mn><mi>b</mi></mrow></mfrac>", "(a + 1)/(2b)"),
        ("<mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>", "3(1/2)"),
        ("<mfrac><mn>1</mn><mfrac><mi>x</mi><mi>y</mi></mfrac></mfrac>", "1/(x/y)"),
        ("<msup><mfrac><mi>x</mi><mi>y</mi></mfrac><mn>2</mn></msup>", "(x/y)²"),
        ("<mo>−</mo><mi>b</mi><mo>±</mo><msqrt><mi>d</mi><mo>−</mo><mn>4</mn></msqrt>", "−b ± √(d − 4)"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot>", "³√x"),
        (
            "<munderover><mo>∑</mo><mrow><mi>k</mi><mo>=</mo><mn>0</mn></mrow><mi>n</mi></munderover><msub><mi>a</mi><mi>k</mi></msub>",
            "∑_(k = 0)ⁿ a_k"
        ),
        ("<mi>sin</mi><mo>&#x2061;</mo><mi>x</mi>", "sin x"),
        ("<mo>(</mo><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac><mo>)</mo>", "(n choose k)"),
        (
            "<mo>[</mo><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr><mtr><mtd><mn>3</mn></mtd><mtd><mn>4</mn></mtd></mtr></mtable><mo>]</mo>",
            "[1, 2; 3, 4]"
        ),
        ("<mover><mi>x</mi><mo>¯</mo></mover>", "x\u{304}"),
    ])
    func aFormulaReadsAsOneWouldTypeIt(math: String, expected: String) {
        #expect(text("<math>\(math)</math>") == expected)
    }

    @Test(arguments: [
        "<span class=katex><span class=katex-mathml><math><semantics><mi>z</mi><annotation>z</annotation></semantics></math></span><span class=katex-html>z</span></span>",
        "<span class=mwe-math-element><span style=display:none><math><mi>z</mi></math></span><img src=//example.org/z alt=z></span>",
        "<mjx-container><mjx-math>z</mjx-math><mjx-assistive-mml><math><mi>z</mi></math></mjx-assistive-mml></mjx-container>",
        "<span class=MathJax><nobr>z</nobr><span><math><mi>z</mi></math></span></span><script type=math/tex>z</script>",
        "<span class=katex><span class=katex-html aria-hidden=true>z</span></span>", "<script type=math/tex>z</script>",
        "<img class=latex src=//example.org/z alt=z>",
    ])
    func aFormulaAppearsOnce(html: String) { #expect(text(html) == "z") }

    @Test(arguments: [
        ("<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp>川<rt>かわ</rt></ruby>へ", "山(やま)川(かわ)へ"),
        ("a<p hidden>b</p><span style='DISPLAY: none !important'>c</span><i style=visibility:hidden>d</i>", "a"),
        ("<q>No</q>, she said", "“No”, she said"),
        (
            "<ol type=a start=2><li>x<li value=27>y</ol><ol reversed type=I><li>x<li>y</ol>",
            "b. x\n\naa. y\n\nII. x\n\nI. y"
        ),
        ("<ul><li>a</li><ul><li>b</ul><li><input type=checkbox checked>c</ul>", "• a\n\n  • b\n\n• ☑ c"),
        ("<h2>Tides <a href=#tides>¶</a></h2>", "Tides"),
        ("&gt; theirs<br>mine", "> theirs\n\nmine"), ("&gt;5 kg is heavy", ">5 kg is heavy"),
    ])
    func smallThingsKeepTheirSense(html: String, expected: String) { #expect(text(html) == expected) }

    @Test(arguments: [
        ("<div style='white-space: pre-line'>a  b\n  c</div>", "a b\nc"),
        ("<p style=white-space:pre-wrap>a\n  b\n\nc</p>", "a\n  b\n\nc"), ("<p>a\nb</p>", "a b"),
        ("Chapters:\n00:00 Hello\n12:30 Bees\n\nThanks", "Chapters:\n00:00 Hello\n12:30 Bees\n\nThanks"),
        (
            "A sentence that an editor wrapped because it was too\nlong for it.",
            "A sentence that an editor wrapped because it was too long for it."
        ),
        ("<pre>\nab\tc\n\n<b>d</b><br>e</pre>", "ab      c\n\nd\ne"), ("<pre><div>a</div><div> b</div></pre>", "a\n b"),
        ("<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>", "a\nb"),
    ])
    func linesBreakWhereTheAuthorBrokeThem(html: String, expected: String) { #expect(text(html) == expected) }

    @Test func plainTextKeepsItsLayoutAndGainsLinks() {
        let note = "Steps:\n  1. <mix>\r\n  2. see (https://example.org/a_(b)), or https://example.org/c."
        let text = RichText(.text(note))
        #expect(text.plainText == note.replacing("\r\n", with: "\n"))
        #expect(text.spans.compactMap(\.link) == ["https://example.org/a_(b)", "https://example.org/c"])
    }

    @Test(arguments: [
        ("<tr><td>a<td>b<td>c<tr><td>1<td><td>3<tr><td><td>2<td>", "a | b | c\n1 |  | 3\n| 2 |"),
        ("<tr><th rowspan=2>a<th colspan=2>b<tr><td>1<td>2", "a | b |\na | 1 | 2"),
        ("<tfoot><tr><td>z<td>9</tfoot><tr><td>a<td>1<tr hidden><td>b<td>2", "a | 1\nz | 9"),
        ("<tr><td><h2>Menu</h2><td><p>One<p>Two", "Menu\n\nOne\n\nTwo"), ("<tr><td>a<tr><td>b", "a\n\nb"),
        ("<tr><td><table><tr><td>a<td>b</table><td>c", "a | b\n\nc"),
    ])
    func aCellKeepsItsColumnUnlessTheTableIsForLayout(rows: String, expected: String) {
        #expect(text("<table>\(rows)</table>") == expected)
    }

    @Test(arguments: [
        "<video src='//example.org/v'/>Kept", "<audio src='//example.org/a' />Kept",
        "<object data='//example.org/o'/>Kept",
        "<s/>Kept", "<a href='//example.org/'/>Kept", "<template>Kept", "<select>Kept", "<dialog>Kept",
    ])
    func anEmptyElementTakesNothingAfterIt(html: String) {
        #expect(RichText(.html(html)).spans.last == RichText(.html("Kept")).spans.last)
    }

    @Test func aSlashAtTheEndOfAnAddressClosesNothing() {
        #expect(RichText(.html("<a href=https://example.org/>Home</a>")).spans.map(\.link) == ["https://example.org/"])
    }

    @Test(arguments: [
        "<table><tr><th>Load<th>Fee<tr><td>&gt; half<td>9</table>", "<ul><li>&gt; half</ul>", "<h2>&gt; half</h2>",
        "<p>&gt; 10 kg",
    ])
    func aComparisonIsNoQuotation(html: String) {
        #expect(RichText(.html(html)).spans.contains { $0.text?.hasPrefix(">") == true })
    }

    @Test(arguments: [
        ("2<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cups", "2(1/2) cups"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>x", "(1/2)x"),
        ("<math><mn>2</mn><mrow><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>+</mo><mi>x</mi></mrow></math>", "2(1/2) + x"),
        ("<math><mi>a</mi><mroot><mi>x</mi><mn>3</mn></mroot></math>", "a(³√x)"),
        ("<script type=math/tex>a</script> <script type=math/tex>b</script>", "a b"),
        ("<span class=MathJax_Preview>a</span><script type=math/tex>a</script>", "a"),
    ])
    func aFormulaKeepsApartFromItsNeighbours(html: String, expected: String) { #expect(text(html) == expected) }

    @Test(arguments: [
        ("a<math style=display:none><mi>x</mi></math><span class=katex hidden><math><mi>y</mi></math></span>", "a"),
        ("<ruby>山<span hidden>x</span><rt>やま</rt></ruby>", "山(やま)"),
        ("<ruby><del>川</del>山<rt>やま</rt></ruby>", "[struck: 川]山(やま)"),
        ("<table><tr><th>a<th>b<th>c<tr><td>1<td style=visibility:hidden>2<td>3</table>", "a | b | c\n1 |  | 3"),
        ("<pre>pin <span style='user-select: all'>4711</span></pre>", "pin 4711"),
        (
            "In this episode we talk about bees, wasps and hornets,\n00:00 Hello",
            "In this episode we talk about bees, wasps and hornets,\n00:00 Hello"
        ),
        ("<pre><span class=ln>1</span>let a\n<span style='user-select:none'> 2</span>let b</pre>", "let a\nlet b"),
        ("<p>See <a href='https://example.org/act#s3'>§</a> 3", "See § 3"),
        (
            "A sentence with <b>bold words</b> that an editor wrapped at the\nRiver Avon.",
            "A sentence with bold words that an editor wrapped at the River Avon."
        ),
    ])
    func onlyWhatABrowserHidesIsLeftOut(html: String, expected: String) { #expect(text(html) == expected) }

    @Test func aTableOfTicksKeepsItsColumns() {
        let rows = ["Oak", "Ash"].map { "<tr><td>\($0)<td><img src=//example.org/tick alt=yes>" }
        guard case .table(let table)? = RichText(.html("<table>\(rows.joined())</table>")).blocks.first else {
            Issue.record("It was taken for layout.")
            return
        }
        #expect(table.columnCount == 2)
    }

    @Test func aTitleKeepsItsExponent() {
        #expect(
            PlainText.line(of: Body("Why 2<sup>10</sup> is <s>not</s> odd", format: .html))
                == "Why 2¹⁰ is [struck: not] odd")
    }

    @Test func anInlineTagInCapitalsLeavesItsWordWhole() {
        #expect(PlainText.line(of: Body("<B>H</B>ello<BR>there", format: .html)) == "Hello there")
    }
}
