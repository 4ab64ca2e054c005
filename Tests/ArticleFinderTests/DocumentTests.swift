import AggKit
import ArticleFinder
import Testing

/// Plain text, Markdown and the layout of a PDF, as articles.
struct DocumentTests {
    private static let address = "https://notes.example.org/docs/flood"

    @Test func wrappedProseFlowsAndLayoutStays() {
        let text = """
            Flood

            The river rose in the night, and by morning the lower meadow was a\r
            lake with a gate <in> it. See https://notes.example.org/a.

            day    level
            1      0.4

            - The gauge was read at dawn, and the reading went into the log
            - The gate was left open, so that the water could find its way
            """
        let html = Article(plainText: text).sections.joined()
        #expect(html.hasPrefix("<p>Flood</p><p>The river rose"))
        #expect(html.contains(#"was a lake with a gate &lt;in&gt; it. See <a href="https://notes.example.org/a">"#))
        #expect(html.contains("<pre>day    level\n1      0.4\n\n- The gauge"))
        #expect(Article(plainText: " \n\n").body == nil)
    }

    @Test(arguments: [
        "// The gate is opened here, before the river has had time to rise\nopen(the_gate_on_the_lower_meadow, at_dawn, and_not_later);",
        "2026-03-01 the gauge was read at dawn and the reading was low\n2026-03-02 the gauge was read at dawn and the reading was high",
        "day,gauge,level,reader,weather,wind,remarks,checked,signed\nMonday,upper,0.4,Ann,fog,none,nothing to report,yes,yes",
        "> The river rose in the night, and by morning it was a lake\nIt did, and the gate stood in the middle of it all day long",
    ])
    func linesOfCodeDataAndMailStayApart(text: String) {
        #expect(Article(plainText: text).sections == ["<pre>\(text.escapedForMarkup)</pre>"])
    }

    @Test func textBetweenRulesIsNoFrontMatter() throws {
        #expect(
            try Article(markdown: "---\nNote: wet\n\n---\nEnd", address: Self.address).sections.joined().contains("wet")
        )
    }

    @Test func headingsAndSumsAtTheEdgeOfEachPageAreKept() throws {
        let pages = (1...3).map { number in
            Self.block("Article \(number)", y: 20, size: 18)
                + Self.block("The gate is to be left open at night.", y: 100)
                + Self.block("Total due: \(number * 70)", y: 750)
        }
        let html = try Self.pdf(pages: pages).sections.joined()
        #expect(html.contains("Article 3") && html.contains("Total due: 140"))
    }

    @Test func markdownKeepsItsHTMLAndLosesItsFrontMatter() throws {
        let text = "---\ntitle: \"High water\"\nauthor: Ann\n---\n<img src=a.png>\n\nSee [this](../b) and 2^3^."
        let article = try Article(markdown: text, address: Self.address)
        let html = article.sections.joined()
        #expect(article.title == "High water" && article.author == "Ann" && !html.contains("Ann"))
        #expect(html.contains(#"src="https://notes.example.org/docs/a.png""#))
        #expect(html.contains(#"<a href="https://notes.example.org/b">this</a> and 2^3^."#))
        #expect(try Article(markdown: "# Flood\n\nWet.", address: Self.address).title == "Flood")
    }

    /// A block as `pdftotext -bbox-layout` prints it. Its letters have uneven widths, as those of prose do.
    private static func block(_ lines: String..., x: Double = 50, y: Double, size: Double = 10) -> String {
        let rows = lines.enumerated().map { number, line in
            let top = y + Double(number) * size * 1.2
            var left = x
            let words = line.split(separator: " ").map { word in
                let right = left + word.reduce(0) { $0 + ($1 < "m" ? 0.4 : 0.6) * size }
                defer { left = right + size / 3 }
                return "<word xMin='\(left)' yMin='\(top)' xMax='\(right)' yMax='\(top + size)'>\(word)</word>"
            }
            return "<line>\(words.joined())</line>"
        }
        return "<block>\(rows.joined())</block>"
    }

    private static func pdf(pages: [String], pageLimit: Int = 10) throws -> Article {
        let layout =
            "<html><body><doc>\(pages.map { "<page height='800'><flow>\($0)</flow></page>" }.joined())</doc></body></html>"
        return try Article(pdfLayout: Array(layout.utf8), address: address, pageLimit: pageLimit)
    }

    @Test func aParagraphOfAPDFRunsOnAcrossItsPages() throws {
        let contents = [
            Self.block("Flood report", y: 60, size: 20)
                + Self.block(
                    "The well-known river rose in the night and by morn-",
                    "ing the lower meadow was one lake with the well-", y: 100),
            Self.block("known gate in the middle of it, as on most years.", y: 100),
            Self.block("What to do", y: 60, size: 14)
                + Self.block("Leave the gate open for the water to pass.", y: 100),
        ]
        let pages = contents.enumerated().map {
            Self.block("River board", y: 20) + $1 + Self.block("\($0 + 1)", y: 700)
        }
        let article = try Self.pdf(pages: pages)
        let html = article.sections.joined()
        #expect(article.title == "Flood report")
        #expect(html.contains("by morning the lower meadow was one lake with the well-known gate in"))
        #expect(html.contains("years.</p><h2>What to do</h2><p>Leave the gate open for the water to pass.</p>"))
        #expect(!html.contains("River board") && !html.contains("continues"))
        #expect(try Self.pdf(pages: pages, pageLimit: 2).sections.last?.contains(Self.address + "#page=3") == true)
    }

    @Test func aTableOfAPDFIsReadByRows() throws {
        let page = Self.block("Day", "Monday", "Friday", y: 100) + Self.block("Level", "0.4", "1.9", x: 150, y: 100)
        let rows = try Self.pdf(pages: [page]).sections.joined().split(separator: "\n")
        #expect(rows.dropFirst().first?.split(separator: " ") == ["Monday", "0.4"])
    }

    @Test func anExponentOfAPDFStaysRaised() throws {
        let words =
            "<word xMin='50' yMin='100' xMax='55' yMax='110'>2</word><word xMin='55' yMin='98' xMax='62' yMax='105'>10</word>"
        let prose = Self.block("That is how many litres came through the gate.", y: 120)
        #expect(
            try Self.pdf(pages: ["<block><line>\(words)</line></block>" + prose]).sections.joined().contains(
                "2<sup>10</sup>"))
    }

    @Test func aPDFWithoutTextHasNoArticle() throws {
        #expect(try Self.pdf(pages: ["", ""]).body == nil)
    }
}
