import AggKit
import FoundationEssentials
import HackerNews
import Markup
import Model
import PluginKit
import Rendering
import Support
import Syndication

/// The parsers of outside data. Each may refuse any input, but must not trap, hang or break a promise about what
/// it reads.
package enum FuzzTarget: String, Sendable, CaseIterable {
    case feeds, dates, pages, text, selectors, queries, messages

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
        case .dates: ["Tue, 03 Mar 2026 10:00:00 +0100", "2026-03-03T10:00:00.5Z", "3.3.2026 10:00 pm Europe/Paris"]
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
        case .text:
            [
                "<ol start=3><li><blockquote>&gt; 漢字 <a href=/x><b>é</b></a><br><pre>\ta</pre><img src=y>",
                "- *a* [b](c)",
            ]
        case .selectors: ["div.a > p:nth-child(2n+1), a[href^='x']:not(.b) ~ *:has(i) + #c"]
        case .queries: [#"a OR -"b c"* title:d* site:e.org score:>=1 since:2d is:read 漢字 C++"#]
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
        case .queries:
            _ = Excerpt(of: try Query(text), in: text)
            return true
        case .messages: return try Self.parseMessage(bytes)
        }
    }

    private static func parseFeed(_ bytes: [UInt8]) throws -> Bool {
        let entries = try OPML.read(bytes)?.entries ?? []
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
        let context = SourceContext(http: world, cookies: world, store: world)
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
        _ = Article(page: try Document.html(Array(text.utf8), implying: .all), address: base)
        var layout = TextLayout(width: text.utf8.count % 60, isInteractive: true)
        var hasWords = false
        for format in [Body.Format.html, .markdown, .text] {
            let richText = RichText(Body(text, format: format), base: base)
            for span in richText.blocks.flatMap(\.spans) {
                try require(span.text.filter { $0 != "\n" }.isInert, "Rich text has no controls")
                guard let link = span.link else { continue }
                try require(WebAddress(link) != nil || link.hasPrefix("mailto:"), "A link is to the web or to mail")
            }
            let lines = layout.lines(of: richText)
            try require(lines.allSatisfy(\.text.isInert), "A line has no controls")
            hasWords = hasWords || !lines.isEmpty
        }
        return hasWords
    }

    private static func parseSelector(_ text: String) throws -> Bool {
        let page = try Document.html(fragment: "<div class=a><p id=c><a href=x><i>1</i></a></p><p>2</p></div>")
        let matches = try Selector(text).matches(in: page)
        try require(matches == page.descendants.filter(matches.contains), "Matches come once each, in the page's order")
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

    private static func require(_ isKept: Bool, _ promise: String) throws {
        if !isKept { throw BrokenPromise(promise: promise) }
    }
}

private struct BrokenPromise: Error {
    let promise: String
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
    fileprivate var isInert: Bool { !unicodeScalars.contains(where: \.isControl) }
}
