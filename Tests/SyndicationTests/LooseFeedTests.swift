import AggKit
import FoundationEssentials
import Syndication
import Testing

/// What feeds leave to their readers to work out.
struct LooseFeedTests {
    private static let address = "https://example.org/blog/feed"

    private func page(_ feed: String) throws -> Page {
        try #require(try FeedParser.parse(Array(feed.utf8), address: Self.address))
    }

    private func rss(_ inner: String) -> String { "<rss><channel>\(inner)</channel></rss>" }

    private func item(describedAs text: String) throws -> Item {
        try #require(try page(rss("<item><description>\(text.escapedForMarkup)</description></item>")).items.first)
    }

    @Test(arguments: [
        "It holds for 1<k<n only.", "If a<b and c>d, swap them.", "Returns Vec<T> or Map<K, V>.",
        "So a<b if c=1 holds.",
        "Write to <ann@example.org>.", "See <https://example.org/a?b=c> &amp; more", "Compare x<y",
        "Turn Set<B> into Bag<I>.", "So x<i>y.", "A <style> or <ul> element.", "Run cp <source> <input>",
    ])
    func aBracketInPlainTextOpensNoTag(text: String) throws {
        #expect(try item(describedAs: text).body?.content == text.replacing("<", with: "&lt;"))
    }

    @Test(arguments: [
        "One<br>two", "<P>One", "One <em>two</em>", "<img alt src=a.png>", "<x-map zoom='2'>", "One<!-- more -->",
        "<a href=/more", "One<o:p/>", "1 < 2 and 2<3", "<p><b>Cut sh", "<details open><x-y>One</details>",
        #"<p><img alt="a<b" src="c.png"></p>"#,
    ])
    func htmlIsLeftAsItIs(text: String) throws { #expect(try item(describedAs: text).body?.content == text) }

    @Test(arguments: [
        ("<p>If $1<q<2$, stop.</p>", "<p>If $1&lt;q<2$, stop.</p>"), ("If m<n.<br>Stop", "If m&lt;n.<br>Stop"),
        ("Drop <style>.<br>Stop", "Drop &lt;style>.<br>Stop"),
    ])
    func eachBracketIsJudgedAlone(text: String, escaped: String) throws {
        #expect(try item(describedAs: text).body?.content == escaped)
        let json = #"{"version": "jsonfeed", "items": [{"content_html": "\#(text)"}]}"#
        #expect(try page(json).items.first?.body?.content == escaped)
    }

    @Test func anIDDoesNotDependOnTheDatesOfOtherItems() throws {
        let items = ["3/4/2026", "2/25/2026"].map { "<item><title>Tides</title><pubDate>\($0)</pubDate></item>" }
        let settled = try #require(try page(rss(items.joined())).items.first)
        #expect(settled.published != nil)
        #expect(try settled.id == page(rss(items[0])).items.first?.id)
    }

    @Test func anIDComesFromTheTextAsItWasPublished() throws {
        let json = #"{"version": "jsonfeed", "items": [{"content_text": "Compare x<y"}]}"#
        #expect(try item(describedAs: "Compare x<y").id == page(json).items.first?.id)
    }

    @Test func atomsSummaryIsTheTextOfAnRSSItemThatHasNoOther() throws {
        let summary = "<atom:summary>Short</atom:summary>"
        let feed = rss("<item>\(summary)</item><item>\(summary)<description>Long</description></item>")
        #expect(try page(feed).items.map(\.body?.content) == ["Short", "Long"])
    }

    @Test(arguments: [("2/25/2026", "2026-03-04"), ("25/2/2026", "2026-04-03"), ("1/2/2026", nil)])
    func aNeighbourShowsTheOrderOfDayAndMonth(neighbour: String, day: String?) throws {
        let dates = ["3/4/2026", neighbour]
        func read(_ text: String, by selectors: [PageRecipe.Part: String]) throws -> Page {
            let response = try ParsedResponse(HTTPResponse(url: Self.address, body: Array(text.utf8)))
            return try PageRecipe(url: Self.address, selectors: selectors).page(from: response)
        }
        let entries = dates.map { #"{"id": "\#($0)", "title": "T", "date_published": "\#($0)"}"# }
        let json = #"{"version": "jsonfeed", "items": [\#(entries.joined(separator: ","))]}"#
        let html = dates.map { "<li><a href='/\($0.count)'>T</a><i>4 replies, \($0)</i>" }.joined()
        let pages = try [
            page(rss(dates.map { "<item><guid>\($0)</guid><pubDate>\($0)</pubDate></item>" }.joined())), page(json),
            read(json, by: [.select: "items"]), read(html, by: [.select: "li", .date: "i"]),
        ]
        for page in pages { #expect(page.items.first?.published?.iso8601Text == day.map { $0 + "T00:00:00Z" }) }
    }

    @Test(arguments: [
        #"<feed xmlns="http://www.w3.org/2005/Atom"><link href="/blog/"/><icon>i.png</icon></feed>"#,
        #"<rss><channel><link>/blog/</link><itunes:image href="i.png"/></channel></rss>"#,
        "<rss><channel><link>/blog/</link><image><url>i.png</url><width>32</width><height>32</height></image></channel></rss>",
        #"{"version": "jsonfeed", "home_page_url": "/blog/", "icon": "i.png", "items": []}"#,
    ])
    func everyFormatNamesItsSiteAndIcon(feed: String) throws {
        #expect(try page(feed).site == "https://example.org/blog/")
        #expect(try page(feed).icon == "https://example.org/blog/i.png")
    }

    @Test func aBannerIsNoIconAndTheFeedIsNotItsOwnSite() throws {
        let page = try page(rss("<link>\(Self.address)</link><image><url>banner.png</url></image>"))
        #expect(page.site == nil)
        #expect(page.icon == nil)
    }
}
