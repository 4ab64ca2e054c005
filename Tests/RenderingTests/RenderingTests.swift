import AggKit
import FoundationEssentials
import Markup
import Model
import Rendering
import StandIn
import Testing

struct RenderingTests {
    private static let pieces = ["word", "a", " ", " ", "漢字", "😀", "👩‍👩‍👧", "e\u{301}", "https://example.org/a/long/path"]

    @Test(arguments: [("abc", 3), ("漢字", 4), ("👩‍👩‍👧", 2), ("e\u{301}", 1), ("❤️", 2), ("🇯🇵", 2)])
    func measuresCells(text: String, width: Int) { #expect(text.displayWidth == width) }

    @Test(arguments: [
        ("ｱ", 1), ("Ａ", 2), ("한", 2), ("\u{1112}\u{1161}\u{11AB}", 2), ("か\u{3099}", 2), ("का", 2), ("กี", 1),
        ("—…“", 3), ("\u{200B}", 0), ("\u{2329}", 2), ("\u{1B001}", 2), ("\u{17000}", 2), ("\u{2EBF0}", 2),
    ])
    func measuresScriptsAsTerminalsDo(text: String, width: Int) { #expect(text.displayWidth == width) }

    @Test func wrappingFitsAndLosesOnlySpaces() {
        var random = Seeded(7)
        for _ in 0..<1000 {
            let text = random.text(from: Self.pieces, count: 0...30)
            let width = random.number(2...40)
            let line = Line(text, .link) + Line(" end")
            let lines = line.wrapped(to: width)
            #expect(lines.allSatisfy { $0.width <= width })
            #expect(lines.map(\.text).joined().filter { $0 != " " } == line.text.filter { $0 != " " })
            #expect(line.fitted(to: width).width == width)
        }
    }

    @Test(arguments: [20, 60, 80, 160])
    func rowsFitAndLineUp(width: Int) {
        var random = Seeded(width)
        let stories = (0..<50).map { number in
            let item = Item(
                id: "", title: random.text(from: Self.pieces, count: 1...30), url: "https://example.org/",
                published: .now,
                score: number * number * 7, comments: number)
            return StoredItem(
                key: ItemKey(""), feed: FeedLabel(key: FeedKey(""), title: random.pick(["Blog", "東京ノート"])), item: item)
        }
        let layout = RowLayout(
            for: stories, width: width, formatter: StoryFormatter(), isRoomy: false, showsRefs: false)
        let widths = Set(stories.flatMap { layout.lines(for: $0) }.map(\.width))
        #expect(width < RowLayout.narrowestSingleLine ? widths.allSatisfy { $0 <= width } : widths == [width])
    }

    @Test func setsQuotesListsCodeAndNumberedLinks() {
        let html =
            "<p>See <a href=/a>this</a>.<blockquote>one two three four</blockquote><ul><li>item</ul><pre>x = 1</pre>"
        var layout = TextLayout(width: 16, destination: .terminal)
        #expect(
            layout.lines(of: RichText(Body(html, format: .html), base: "https://example.org")).map(\.text) == [
                "See this[1].", "", "│ one two three", "│ four", "", " • item", "", "  x = 1", "",
                "[1] https://example.org/a",
            ])
    }

    @Test func neitherTextNorALinkCanDriveTheTerminal() {
        let line = Line("a\u{1B}[2J\u{9B}", link: "https://example.org/\u{1B}\\\u{7}")
        #expect(line.ansi(.mono) == "\u{1B}]8;;https://example.org/\\\u{1B}\\a[2J\u{1B}]8;;\u{1B}\\")
    }
}
