import AggKit
import FoundationEssentials
import HackerNews
import Markup
import OldLibrary
import PluginKit
import Rendering
import Support
import Syndication

/// The parsers of outside data. Each may refuse any input, but must not trap, hang or let a control character out.
package enum FuzzTarget: String, Sendable, CaseIterable {
    case feeds, dates, pages, text, selectors, queries, messages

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
                <table id=hnmain><table class=fatitem><tr class=athing id=1><td><span class=titleline><a href=x>t</a></span></tr>\
                <tr><td class=subtext><span class=score>1 point</span><a href="item?id=1">1 comment</a></tr></table>\
                <tr class="athing comtr" id=2><td class=ind indent=1><img width=40></td><td><span class=comhead>[dead]</span>\
                <div class=comment><div class=commtext>c</div></div></tr><a class=morelink href="?p=2&n=31">More</a></table>
                """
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

    /// Feeds `bytes` to the parser, and returns the lines that a terminal would then be sent.
    package func run(_ bytes: [UInt8]) async -> [Line] {
        do { return try await parse(bytes) } catch { return [Line(AggError(error).description)] }
    }

    private func parse(_ bytes: [UInt8]) async throws -> [Line] {
        let text = String(decoding: bytes, as: UTF8.self)
        switch self {
        case .feeds:
            _ = try OPML.read(bytes)
            return Self.rows(try FeedParser.parse(bytes, address: "https://example.org/a/b")?.items ?? [])
        case .dates: return [Line(Date(lenient: text)?.iso8601Text ?? ""), Line(text.linkKey)]
        case .pages:
            let world = CannedWorld(body: bytes)
            let context = SourceContext(http: world, cookies: world, store: world)
            guard let source = HackerNewsSource.family.first as? any ThreadSource else { return [] }
            return try await Self.rows(source.page(PageRequest(feed: "top"), in: context).items)
                + source.thread(ThreadRequest(id: "1"), in: context).nestedComments.map { Line($0.comment.id) }
        case .text:
            _ = Article(page: try Document.html(bytes))
            var layout = TextLayout(width: bytes.count % 60, isInteractive: true)
            return [Body.Format.html, .markdown, .text].flatMap {
                layout.lines(of: RichText(Body(text, format: $0), base: "https://example.org/"))
            }
        case .selectors:
            let page = try Document.html(fragment: "<div class=a><p id=c><a href=x><i>1</i></a></p><p>2</p></div>")
            return try Selector(text).matches(in: page).map { Line($0.text) }
        case .queries: return [Line(Excerpt(of: try Query(text), in: text)?.match ?? "")]
        case .messages:
            let message = try Message(line: bytes)
            let page: Page = try message.result()
            return try Self.rows(page.items)
                + (message.result() as Discussion).nestedComments.map { Line($0.comment.id) }
        }
    }

    private static func rows(_ items: [Item]) -> [Line] {
        let stories = items.map { StoredItem(key: $0.id, feed: FeedLabel(key: "a", title: "A"), item: $0) }
        let layout = RowLayout(for: stories, width: 90, formatter: StoryFormatter(), isRoomy: false, showsRefs: true)
        return stories.flatMap { layout.lines(for: $0) }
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

extension Line {
    /// Whether a terminal would take all of it as text.
    package var isInert: Bool { !text.unicodeScalars.contains(where: \.isControl) }
}
