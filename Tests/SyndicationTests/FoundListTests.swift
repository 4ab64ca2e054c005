import AggKit
import FoundationEssentials
import Syndication
import Testing

/// What `auto` makes of the ways in which sites set out their posts.
struct FoundListTests {
    struct Post {
        let number: Int
        let title: String
        var link: String { "/posts/\(number)" }
        var day: String { "2026-03-\(20 - number)" }
        var words: String { "March \(20 - number), 2026" }
    }

    struct Layout: Sendable, CustomTestStringConvertible {
        let testDescription: String
        let html: String

        init(_ name: String, _ before: String = "", _ after: String = "", row: (Post) -> String) {
            testDescription = name
            html = before + posts.map(row).joined(separator: "\n") + after
        }
    }

    private static let site = "https://site.test"
    private static let posts = [
        "Why the tide tables were wrong", "Lamps", "A week with the new kiln", "Notes on bread and butter",
        "What mending nets taught me",
    ].enumerated().map(Post.init)
    private static let prose = String(
        repeating: "The harbour was quiet, and there was time to think it over. ", count: 4)
    private static let menu = (1...30).map { "<li><a href=/pages/\($0)>Everything about our topic \($0)</a></li>" }
        .joined()

    private static let layouts = [
        Layout("cards that are links") {
            "<a class='group flex p-4 md:p-6' href=\($0.link)><img src=a.png><div><h3 class=text-lg>\($0.title)</h3>"
                + "<p class=text-sm>\(prose)</p><span class=text-xs>\($0.words)</span></div></a>"
        },
        Layout("cards without headings") {
            "<a class=css-1x9k href=\($0.link)><div class=css-77a>\($0.words)</div><div class=css-8b2>\($0.title)</div></a>"
        },
        Layout("cards under an empty link") {
            "<div class=Card_root__a1B2c><a class=Card_cover__9zZ1q href=\($0.link)></a><h2>\($0.title)</h2>"
                + "<a href=/tags/sea>Sea</a><time datetime=\($0.day)>Lately</time></div>"
        },
        Layout("a class for each post") {
            "<div class='\($0.number % 2 == 0 ? "odd" : "even") post-\($0.number) tag-social entry'>"
                + "<h2><a href=\($0.link)>\($0.title)</a></h2><small>Posted on \($0.words) by Ann</small></div>"
        },
        Layout("whole posts with their own headings and lists") {
            "<div><p>\($0.words)</p><h2><a href=\($0.link)>\($0.title)</a></h2><p>\(prose)</p><h3>Reading</h3><ul>\(menu)</ul></div>"
        },
        Layout("a list for each year", "<h2>2026</h2><ul>", "</ul>") {
            ($0.number == 2 ? "</ul><h2>2025</h2><ul>" : "") + "<li>\($0.day) <a href=\($0.link)>\($0.title)</a></li>"
        },
        Layout("rows of a grid", "<div class=row>", "</div>") {
            ($0.number == 3 ? "</div><div class=row>" : "")
                + "<div class=col-4><h4><a href=\($0.link)>\($0.title)</a></h4><i>\($0.words)</i></div>"
        },
        Layout("a table", "<table><tr><th>Day<th>Title<th>By</tr>", "</table>") {
            "<tr><td>\($0.day)</td><td><a href=\($0.link)>\($0.title)</a></td><td><a href=/author/ann>Ann Lee</a></td></tr>"
        },
        Layout("dates for terms", "<dl>", "</dl>") {
            "<dt>\($0.words)</dt><dd><a href=\($0.link)>\($0.title)</a></dd>"
        },
        Layout("titles for terms", "<dl>", "</dl>") {
            "<dt><a href=\($0.link)>\($0.title)</a></dt><dd>\($0.words)</dd>"
        },
        Layout("catalogue numbers for terms", "<dl>", "</dl>") {
            "<dt><a href=\($0.link)>Report:2603.0141\($0.number)</a> [<a href=/print/\($0.number)>print</a>]</dt>"
                + "<dd><div class=item-title><span>Title:</span> \($0.title)</div><a href=/ann>Ann Lee</a><p>\($0.words)</p></dd>"
        },
        Layout(
            "a widget that fills the main column", "<div role=main><div class=widget>",
            "</div></div><footer>\(menu)</footer>"
        ) {
            "<article><h2><a href=\($0.link)>\($0.title)</a></h2><i>\($0.words)</i></article>"
        },
        Layout("links that are called related") {
            "<article><a class=related href=\($0.link)><div class=title>\($0.title)</div><div>\($0.words)</div></a></article>"
        },
        Layout("bare headings") { "<h2><a href=\($0.link)>\($0.title)</a></h2><p>\($0.words)</p><p>\(prose)</p>" },
        Layout("a link to read more") {
            "<section><h2>\($0.title)</h2><b>\($0.words)</b><p><a href=/x>\(prose)</a></p><a href=\($0.link)>Read more</a></section>"
        },
        Layout("a label for a heading") {
            "<div><h5>News</h5><a href=\($0.link)>\($0.title)</a><p class=summary>On <b>\($0.words)</b></p></div>"
        },
        Layout("a page builder's blocks", "<div class=builder-widget-posts>", "</div>") {
            "<article><h3><a href=\($0.link)>\($0.title)</a></h3><footer>\($0.words)</footer></article>"
        },
        Layout("titles that only a style sheet sets apart") {
            "<div class=p-4><a href=\($0.link)><img src=a.png></a><p class=font-bold>\($0.title)</p><p>\($0.words)</p></div>"
        },
        Layout("excerpts that are links too") {
            "<div><p><a href=\($0.link)>\($0.title)</a></p><p><a href=\($0.link)>\(prose)</a></p><i>\($0.words)</i></div>"
        },
        Layout("a section's name above each headline") {
            "<div><a href=\($0.link)></a><h3><div>Sea</div><span>\($0.title)</span></h3><time datetime=\($0.day)>Now</time></div>"
        },
        Layout("lines with breaks between them", "<p>", "</p>") { "\($0.day) <a href=\($0.link)>\($0.title)</a><br>" },
        Layout(
            "a calendar in the same template", "<div class=news>",
            "</div><div>"
                + (1...3).map {
                    "<div class=entry><a href=/events/\($0)>Open day at the yard</a><i>2027-01-1\($0)</i></div>"
                }.joined() + "</div>"
        ) { "<div class=entry><a href=\($0.link)>\($0.title)</a><i>\($0.day)</i></div>" },
        Layout("a featured post whose date has no name either", "", "</div>") {
            $0.number == 0
                ? "<a href=\($0.link)><p>\($0.words)</p><h2>\($0.title)</h2><p>\(prose)</p></a><div class=cards>"
                : "<a href=\($0.link)><h3>\($0.title)</h3><p>\(prose)</p><div><p>Ann</p><p>\($0.words)</p></div></a>"
        },
        Layout("a featured post", "", "</ul>") {
            $0.number == 0
                ? "<div class=hero><h1><a href=\($0.link)>\($0.title)</a></h1><time>\($0.words)</time></div><ul>"
                : "<li><a href=\($0.link)>\($0.title)</a> <span class=date>\($0.words)</span></li>"
        },
    ]

    private func found(in content: String, head: String = "") throws -> (recipe: PageRecipe, items: [Item])? {
        let html = """
            <!doctype html><html><head>\(head)</head><body><nav><ul>\(Self.menu)</ul></nav>
            <div class=with-sidebar><div id=content>\(content)</div><div class=sidebar><ul>\(Self.menu)</ul></div></div>
            <footer><ul>\(Self.menu)</ul></footer></body></html>
            """
        let response = HTTPResponse(url: Self.site + "/", body: Array(html.utf8))
        let wish = PageRecipe(url: response.url, selectors: [.select: PageRecipe.automatic])
        let parsed = try ParsedResponse(response)
        return try wish.completed(from: parsed).map { ($0, try $0.page(from: parsed).items) }
    }

    @Test(arguments: layouts)
    func thePostsAreFoundAmongLongerMenus(layout: Layout) throws {
        let (recipe, items) = try #require(try found(in: layout.html))
        #expect(items.map(\.title) == Self.posts.map(\.title), "\(recipe.flags)")
        #expect(items.map(\.url) == Self.posts.map { Self.site + $0.link }, "\(recipe.flags)")
        #expect(items.map(\.published) == Self.posts.map { Date(lenient: $0.day) }, "\(recipe.flags)")
    }

    @Test func theSelectorsNameNothingThatOnlyTodaysPostsHave() throws {
        let layout = Layout("") {
            "<div class='post-\($0.number) category-sea css-k2j9 entry'><h2><a href=\($0.link)>\($0.title)</a></h2></div>"
        }
        #expect(try found(in: layout.html)?.recipe.flags == ["--select", "div.entry", "--title", "h2"])
    }

    @Test func aListWithoutANameIsToldByItsLinksRatherThanItsPlace() throws {
        let others = "<ul>" + (1...3).map { "<li><a href=https://tools.test/\($0)>Tool</a></li>" }.joined() + "</ul>"
        let layout = Layout("", others + "<ul>", "</ul>") { "<li><a href=\($0.link)>\($0.title)</a> \($0.day)</li>" }
        #expect(try found(in: layout.html)?.recipe.selectors[.select]?.hasSuffix(#":has(a[href^="/posts/"])"#) == true)
    }

    @Test func aHashIsLeftOutOfAClassAndAHeadingsLevelIsNot() throws {
        let layout = Layout("") {
            "<div class=card-Qnseki><div class=style-h5><a href=\($0.link)>\($0.title)</a></div><i>\($0.day)</i></div>"
        }
        let flags = try #require(try found(in: layout.html)).recipe.flags
        #expect(flags.prefix(4) == ["--select", "div[class*=card-]", "--title", "div.style-h5 a"])
    }

    @Test func aReleaseIsNamedByItsVersionAndNotByAHeadingInItsNotes() throws {
        let versions = ["v2.1.0", "v2.0.0", "v1.9.0"]
        let page = versions.map { version in
            "<section><div class=facts><time datetime=2026-03-14>Then</time><a href=/tree/\(version)>\(version)</a></div>"
                + "<div class=box><a href=/releases/\(version)>\(version)</a><div class=notes><h2>What changed</h2><p>\(Self.prose)</p></div></div></section>"
        }
        let (recipe, items) = try #require(try found(in: page.joined()))
        #expect(items.map(\.url) == versions.map { "\(Self.site)/releases/\($0)" }, "\(recipe.flags)")
        #expect(items.map(\.id) == versions && items[0].body?.content.contains("harbour") == true, "\(recipe.flags)")
    }

    @Test func aDateIsTakenFromTheAddressIfThePageLeavesOutTheYear() throws {
        let layout = Layout("") { "<p><a href=/2026/03/1\($0.number)/x>\($0.title)</a> <i>Mar 1\($0.number)</i></p>" }
        #expect(try found(in: layout.html)?.items.first?.published == Date(lenient: "2026-03-10"))
    }

    @Test(arguments: [
        ("<h2 id=v%>1.%.0 - 2026-03-1%<a href=#v%>¶</a></h2><h3>Fixed</h3><p>Fault <a href=/issues/%>%</a></p>", true),
        ("<h2>1.%.0 - 2026-03-1%</h2>Fault %<ul><li>Another</li></ul>", false),
        ("<h1 id=v%>1.%.0 - 2026-03-1%</h1><p>Fault %</p>", true),
        ("<a name=v%></a><h3>1.%.0 - 2026-03-1%</h3><pre>Fault %</pre>", true),
        ("<section id=v%><h2>1.%.0 - 2026-03-1%</h2><p>Fault <a href=/issues/%>%</a></p></section>", true),
        ("<div class=head><h2>1.%.0 - 2026-03-1%</h2><a id=v% href=#v%></a></div><p>Fault %</p>", true),
        ("<div class=release><header><h2>1.%.0 - 2026-03-1%</h2></header><div class=notes>Fault %</div></div>", false),
        ("<details><summary>1.%.0 - 2026-03-1%</summary><p>Fault %</p></details>", false),
    ])
    func aChangelogGivesEachReleaseWithItsOwnText(release: String, hasAnchors: Bool) throws {
        let numbers = ["3", "2", "1"]
        let page = "<h1>Changes</h1>" + numbers.map { release.replacing("%", with: $0) }.joined()
        let (recipe, items) = try #require(try found(in: page))
        #expect(items.map(\.title) == numbers.map { "1.\($0).0 - 2026-03-1\($0)" }, "\(recipe.flags)")
        #expect(items.map(\.id) == items.map(\.title))
        #expect(items.map(\.url) == numbers.map { hasAnchors ? "\(Self.site)/#v\($0)" : nil }, "\(recipe.flags)")
        #expect(items.map(\.published) == numbers.map { Date(lenient: "2026-03-1\($0)") })
        #expect(items.allSatisfy { $0.body?.content.ranges(of: "Fault").count == 1 }, "\(recipe.flags)")
    }

    @Test(arguments: [
        "",
        "<h1>Welcome</h1><ul><li><a href=/a>About</a><li><a href=/b>Pricing</a><li><a href=/c>Our team</a><li><a href=/d>Jobs</a></ul>",
        (1...3).map { "<div class=feature><h3>Fast</h3><p>\(prose)</p><a href=/f\($0)>Learn more</a></div>" }.joined(),
        (1...6).map { "<h2 id=s\($0)>What happened on the next day</h2><p>\(prose)</p>" }.joined(),
        (1...6).map { "<h2>1.\($0) Setting it up</h2><p>\(prose)</p>" }.joined(),
        (1...12).map { "<p><a href=/archive/\($0)>March \(2000 + $0)</a></p>" }.joined(),
        "<article><h1>An essay</h1>\(String(repeating: "<p>\(prose)</p>", count: 20))</article>" + layouts[0].html,
    ])
    func aPageWithoutPostsHasNoList(content: String) throws {
        #expect(try found(in: content)?.recipe.flags == nil)
    }

    @Test func aLinkInAnEntrysTextIsNotItsAddress() throws {
        let layout = Layout("") {
            "<div><p>\($0.day)</p><h2 id=e\($0.number)>\($0.title)</h2><p>\(Self.prose) <a href=\($0.link)>Docs</a></p></div>"
        }
        #expect(try found(in: layout.html)?.items.map(\.url) == Self.posts.map { "\(Self.site)/#e\($0.number)" })
    }

    @Test func releasesMayHaveHeadingsOfTwoLevels() throws {
        let versions = ["2.0.2", "2.0.1", "2.0.0", "1.0.2", "1.0.1", "1.0.0"]
        let page = versions.map { version in
            let tag = version.hasSuffix(".0") ? "h1" : "h2"
            return "<\(tag)><a href=/compare/\(version)>\(version)</a> (2026-03-14)</\(tag)><h3>Fixes</h3><p>Fault</p>"
        }
        let (recipe, items) = try #require(try found(in: page.joined()))
        #expect(items.map(\.url) == versions.map { "\(Self.site)/compare/\($0)" }, "\(recipe.flags)")
        #expect(items.allSatisfy { $0.body?.content.ranges(of: "Fault").count == 1 }, "\(recipe.flags)")
    }

    @Test func aPagesOwnWordsNeverReachASelector() throws {
        let layout = Layout("") {
            "<x:y class=\"a'b $(c) \u{1B}d\"><h2 class=`e`><a href=\($0.link)>\($0.title)</a></h2>\($0.words)</x:y>"
        }
        let flags = try #require(try found(in: layout.html)).recipe.flags.joined()
        #expect(!flags.contains { "'$`\u{1B}".contains($0) })
    }
}
