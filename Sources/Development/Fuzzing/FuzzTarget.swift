import AggKit
import ArticleFinder
import FoundationEssentials
import HackerNews
import Markup
import Model
import Parsing
import PluginKit
import Rendering
import Support
import Syndication

/// The parsers of outside data. Each may refuse any input, but must not trap, hang or break a promise about what
/// it reads.
package enum FuzzTarget: String, Sendable, CaseIterable {
    case feeds, dates, pages, text, selectors, queries, messages, html, requests, lists, imports, pictures, articles

    package enum Verdict: Sendable, Equatable {
        case read, refused
        case broke(promise: String)
    }

    /// Inputs that get deep into the parser, for mutation to start from.
    package var seeds: [String] {
        switch self {
        case .feeds:
            [
                #"<!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><ttl>5</ttl><item><title>&a; & <![CDATA[x]]></title><guid>/1</guid><pubDate>1 Jan 24</pubDate></item>"#,
                #"<feed xmlns="http://www.w3.org/2005/Atom" xml:base="../"><entry><link href=a/><content type="xhtml"><p>&#xD83D;&#xDE00;</p></content></entry></feed>"#,
                #"{"version":"https://jsonfeed.org/version/1","items":[{"id":1,"content_text":"a"}]}"#,
                #"<opml><body><outline text="a"><outline xmlUrl="|x" category="/b,c"/></outline></body></opml>"#,
            ]
        case .dates: ["Tue, 03 Mar 2026 10:00:00 +0100", "2026-03-03T10:00:00.5Z", "3.3.2026 10:00 pm CET"]
        case .pages:
            [
                """
                <table id=hnmain><tr class=athing id=1><td><span class=titleline><a href=x>t</a></span></tr>\
                <tr><td class=subtext><span class=score>1 point</span><a href="item?id=1">discuss</a></tr></table>
                """,
                """
                <table id=hnmain><table class=fatitem><tr class=athing id=1><td><span class=titleline><a href=x>t</a></span></tr>\
                <tr><td class=subtext><span class=score>1 point</span><a href="item?id=1">1 comment</a></tr></table>\
                <tr class="athing comtr" id=2><td class=ind indent=1><img width=40></td><td><span class=comhead>[dead]</span>\
                <div class=comment><div class=commtext>c</div></div></tr><a class=morelink href="?p=2&n=31">More</a></table>
                """,
            ]
        case .text, .html:
            [
                "<ol start=3><li><blockquote>&gt; 漢字 <a href=/x><b>é</b></a><br><pre>\ta</pre><img src=y>",
                "<table><caption>c</caption><tr><th rowspan=2>a<th colspan=2>b<tr><td><s>1</s><td>2<sup>n</sup></table>",
                "a<sup><a href=#fn1>1</a></sup><ruby>山<rt>や</rt></ruby><dl><dd id=fn1>n <a href=#r>↩</a></dl>",
                "<math><mfrac><msqrt><mi>x</mi></msqrt><msubsup><mo>∑</mo><mn>1</mn><mi>n</mi></msubsup></mfrac></math>",
                "<math><mmultiscripts><mi>C</mi><mn>1</mn><none/><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>",
                "<figure><picture><source srcset='a 1x,b 2x'><img data-src=c title=t></picture><figcaption>c</figure>",
                "<details><summary>s</summary><video><source src=v></video><p style=white-space:pre>a\n b<iframe src=i/>",
                "<svg><style>g{fill:url(#a)}</style><a><text>t</text></a><use href=#a /><foreignObject><p>l</svg>",
                "<img src='data:image/svg+xml,%3Csvg><text>t'><img src='data:image/gif;base64,R0lGODlhQABAAA'>",
                "<a href=#b>a</a><h2 id=b dir=rtl>Tea שלום</h2><table><tr id=c><th>d<th><a href=#c>e</table>",
                "- *a* [b](c) ~~d~~ e^2^ {f|g} !h@i.example <j>[^k]\n\n[^k]: l\n::: spoiler m\n|a|b|\n|-|-|\n|1||\n:::",
            ]
        case .selectors: ["div.a > p:nth-child(2n+1), a[href^='x']:not(.b) ~ *:has(i) + #c"]
        case .lists:
            [
                "<ul class=a><li><a href=/1><h2>One of the posts</h2></a>3 May 2026<li><a href=/2><h2>Two</h2></a><time>4 May 2026</time>",
                "<h2 id=b>1.1 - 2026-05-04<a href=#b>#</a></h2><p>b<h2>1.0</h2>a<dl><dt>2026/05/03<dd><a href=/1>One</a></dl>",
                #"{"a.b":[{"id":1e3,"title":"t","url":"/1","date":1790000000123,"body":["x",null]}]}"#,
            ]
        case .imports: ImportPromises.seeds
        case .articles: ArticlePromises.seeds
        case .pictures: PicturePromises.seeds
        case .queries: [#"a OR -"b c"* title:d* site:e.org score:>=1 since:2d is:read 漢字 C++"#]
        case .requests:
            [
                "GET /search?q=a+title%3Ab&notice=c\ncookie:agg-place=%2Fsaved", "GET /login?next=%2Ftag%3Fname%3Da",
                "GET /reader/api/0/stream/items/ids?s=user/-/label/a&xt=user/1/state/com.google/read&n=5&c=9_1&ot=1",
                "POST /reader/api/0/mark-all-as-read\n\ns=feed/1&ts=1700000000000000", "GET /reader/atom/feed%2F1?n=1",
                "POST /api/greader.php/reader/api/0/edit-tag\n\ni=000000000000001f&i=7&a=user/-/state/com.google/read",
                "GET /share?text=see+https://example.org/a", "POST /marks\n\nrefs=b22,c33&in=%2F&through=b22",
                "GET /filters?q=a\nagg-script:1", "POST /views\nreferer:http://localhost/a?b=c\n\nname=v&q=score:>1",
                "POST /feeds/import\n\n<opml><body><outline text='a' xmlUrl='https://example.org/f'/></body></opml>",
            ]
        case .messages:
            [
                #"{"jsonrpc":"2.0","id":1,"result":{"item":{"id":"1"},"items":[{"id":"1","published":1e9,"score":1}],"comments":[{"id":"2","parent":"2"}]}}"#,
                #"{"jsonrpc":"2.0","id":"a","error":{"message":"m","data":{"kind":"gone","retry":5}}}"#,
            ]
        }
    }

    /// Feeds `bytes` to the parser, checks what it gives, and lays that out for a terminal.
    package func run(_ bytes: [UInt8]) async -> Verdict {
        do {
            return try await parse(bytes) ? .read : .refused
        } catch let broken as BrokenPromise {
            return .broke(promise: broken.promise)
        } catch is AggError, is DecodingError {
            return .refused
        } catch {
            return .broke(promise: "A refusal can be put into words, unlike \(error)")
        }
    }

    /// Returns whether the parser found anything.
    private func parse(_ bytes: [UInt8]) async throws -> Bool {
        let text = String(decoding: bytes, as: UTF8.self)
        switch self {
        case .feeds: return try Self.parseFeed(bytes)
        case .dates: return try Self.parseDate(text)
        case .pages: return try await Self.parseSitePage(bytes)
        case .text: return try Self.parseBody(text)
        case .selectors: return try Self.parseSelector(text)
        case .lists: return try Self.parseList(bytes)
        case .queries:
            _ = Excerpt(of: try Query(text), in: text)
            return true
        case .messages: return try Self.parseMessage(bytes)
        case .articles: return try ArticlePromises.check(bytes)
        case .imports: return try ImportPromises.check(bytes)
        case .pictures: return try PicturePromises.check(bytes)
        case .html: return try WebPromises.checkWriting(of: text)
        case .requests: return try await WebPromises.checkAnswers(to: text)
        }
    }

    private static func parseFeed(_ bytes: [UInt8]) throws -> Bool {
        let entries = try OPML.read(DecodedText(xml: bytes))?.entries ?? []
        try require(entries.allSatisfy { $0.address.isInert }, "An outline's address has no controls")
        let items = try FeedParser.parse(bytes, address: "https://example.org/a/b")?.items ?? []
        for item in items {
            try require(!item.id.isEmpty, "A feed's item has an id")
            try require(item.title?.isInert != false, "A feed's title has no controls")
        }
        try layOut(items)
        return !entries.isEmpty || !items.isEmpty
    }

    private static func parseDate(_ text: String) throws -> Bool {
        _ = text.linkKey
        guard let date = Date(lenient: text) else { return false }
        try require(Date(lenient: date.iso8601Text)?.unixTime == date.unixTime, "A date survives being written")
        return true
    }

    private static func parseSitePage(_ bytes: [UInt8]) async throws -> Bool {
        let world = CannedWorld(body: bytes)
        let context = SourceContext(http: world, cookies: world, store: world, secrets: world)
        guard let source = HackerNewsSource.family.first as? any ThreadSource else { return false }
        do {
            try await layOut(source.page(PageRequest(feed: "top"), in: context).items)
        } catch is AggError {
            // What is no listing may be a thread.
            try await checkNesting(of: source.thread(ThreadRequest(id: "1"), in: context))
        }
        return true
    }

    private static func parseBody(_ text: String) throws -> Bool {
        let base = "https://example.org/"
        var layout = TextLayout(width: text.utf8.count % 60, destination: .reader)
        var hasWords = false
        for format in [Body.Format.html, .markdown, .text] {
            let richText = RichText(Body(text, format: format), base: base)
            for span in richText.spans {
                guard let link = span.link else { continue }
                try require(WebAddress(link) != nil || link.hasPrefix("mailto:"), "A link is to the web or to mail")
            }
            try require(richText.plainText.filter { $0 != "\n" }.isInert, "Rich text has no controls")
            let lines = layout.lines(of: richText)
            try require(lines.allSatisfy { $0.width <= layout.width }, "A line fits the reader")
            try require(lines.allSatisfy(\.text.isInert), "A line has no controls")
            hasWords = hasWords || !lines.isEmpty
        }
        _ = Article(page: try Document.page(Array(text.utf8)), address: base)
        return hasWords
    }

    private static func parseSelector(_ text: String) throws -> Bool {
        let page = try Document.fragment("<div class=a><p id=c><a href=x><i>1</i></a></p><p>2</p></div>")
        let matches = try Selector(text).matches(in: page)
        try require(matches == page.descendants.filter(matches.contains), "Matches come once each, in the page's order")
        return true
    }

    private static func parseList(_ bytes: [UInt8]) throws -> Bool {
        let response = HTTPResponse(url: "https://example.org/a", body: bytes)
        let parsed = try ParsedResponse(response)
        guard let recipe = try PageRecipe(url: response.url, selectors: [:]).completed(from: parsed) else {
            return false
        }
        try require(recipe.feedID.isInert, "Found selectors have no controls")
        try require(try PageRecipe(feedID: recipe.feedID) == recipe, "A recipe survives being written")
        let items = try recipe.page(from: parsed).items
        try require(items.allSatisfy { !$0.id.isEmpty }, "A list's item has an id")
        try layOut(items)
        return true
    }

    private static func parseMessage(_ bytes: [UInt8]) throws -> Bool {
        let message = try Message(line: bytes)
        do {
            try layOut((message.result() as Page).items)
            try checkNesting(of: message.result())
        } catch let error as AggError where error.kind == .gone {
            // The error is the message's own content.
        }
        return true
    }

    private static func checkNesting(of discussion: Discussion) throws {
        let nested = discussion.nestedComments
        let ids = Set(discussion.comments.map(\.id))
        try require(nested.map(\.comment.id).sorted() == ids.sorted(), "Each comment is shown once")
        var previousDepth = -1
        for depth in nested.map(\.depth) {
            try require(depth <= previousDepth + 1, "A reply is one level below its parent")
            previousDepth = depth
        }
    }

    private static func layOut(_ items: [Item]) throws {
        let width = 90
        let stories = items.map {
            StoredItem(key: ItemKey($0.id), feed: FeedLabel(key: FeedKey("a"), title: "A"), item: $0)
        }
        let layout = RowLayout(for: stories, width: width, formatter: StoryFormatter(), isRoomy: false, showsRefs: true)
        for line in stories.flatMap({ layout.lines(for: $0) }) {
            try require(line.text.isInert, "A row has no controls")
            try require(line.width <= width, "A row fits its width")
        }
    }
}

/// Answers every request with one body.
private struct CannedWorld: HTTPClient, CookieStore, KeyValueStore {
    let body: [UInt8]

    func send(_ request: HTTPRequest) -> HTTPResponse { HTTPResponse(url: request.url, body: body) }
    func cookie(named name: String, for host: String) -> String? { nil }
    func setCookie(_ value: String?, named name: String, for host: String) {}
    func value(for key: String) -> String? { nil }
    func setValue(_ value: String?, for key: String) {}
}

extension String {
    /// Whether a terminal would take all of it as text.
    var isInert: Bool { !unicodeScalars.contains(where: \.isControl) }
}
