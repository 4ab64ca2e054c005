import AggKit
import StandIn
import Syndication
import Testing

private func rss(_ items: String) -> String {
    """
    <rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/" xmlns:atom="http://www.w3.org/2005/Atom">\
    <channel><title>T</title>\(items)</channel></rss>
    """
}

private func atom(_ entry: String) -> String {
    #"<feed xmlns="http://www.w3.org/2005/Atom"><title>T</title><entry><id>urn:1</id>\#(entry)</entry></feed>"#
}

private func items(_ bytes: some Sequence<UInt8>, charset: String? = nil) throws -> [Item] {
    try #require(try FeedParser.parse(Array(bytes), charset: charset, address: "https://example.org/blog/feed")).items
}

struct FeedTests {
    @Test(arguments: [
        rss("<item><title>One</title><link>https://example.org/1</link><pubDate>3 Mar 2026 00:00 GMT</pubDate></item>"),
        """
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" \
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel/><item rdf:about="urn:1"><title>One</title>\
        <link>https://example.org/1</link><dc:date>2026-03-03</dc:date></item></rdf:RDF>
        """,
        #"<feed version="0.3" xmlns="http://purl.org/atom/ns#"><entry><title>One</title><link rel="alternate" href="/1"/><issued>2026-03-03</issued></entry></feed>"#,
        atom(#"<title>One</title><link href="/1"/><updated>2026-03-03T00:00:00Z</updated>"#),
        #"{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": 1, "title": "One", "url": "/1", "date_published": "2026-03-03"}]}"#,
    ])
    func everyFormatGivesTheSameItem(feed: String) throws {
        let read = try items(feed.utf8).map { [$0.title, $0.url, $0.published?.iso8601Text] }
        #expect(read == [["One", "https://example.org/1", "2026-03-03T00:00:00Z"]])
    }

    @Test(arguments: [
        ("Salt & pepper &amp; more", "Salt & pepper & more"), ("Caf&eacute;&nbsp;&hellip; &check;", "Café … ✓"),
        ("a\u{1}b\u{B}", "ab"), ("It&amp;#8217;s", "It’s"), ("Array&lt;T&gt;", "Array<T>"),
        ("Array<T> & co", "Array<T> & co"),
        ("&lt;b&gt;Bold&lt;/b&gt; move", "Bold move"), ("<![CDATA[a < b]]>", "a < b"), ("1 &#150; 2", "1 – 2"),
    ])
    func titlesReadAsTheirPublisherMeant(written: String, title: String) throws {
        #expect(try items(rss("<item><title>\(written)</title></item>").utf8).map(\.title) == [title])
    }

    @Test(arguments: [
        (#"type="text">&lt;b&gt;a&lt;/b&gt;"#, "<b>a</b>"), (#"type="html">&lt;b&gt;a&lt;/b&gt; &amp;amp; b"#, "a & b"),
        (#"type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">a <em>b</em></div>"#, "a b"),
    ])
    func anAtomTitlesTypeSaysWhatIsMarkup(written: String, title: String) throws {
        #expect(try items(atom("<title \(written)</title>").utf8).map(\.title) == [title])
    }

    @Test func aFeedIsReadInTheEncodingThatIsStated() throws {
        let text = rss("<item><title>Café</title></item>")
        let wide = text.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
        let declared = latin1(#"<?xml version="1.0" encoding="iso-8859-1"?>"# + text)
        let json = #"{"version": "https://jsonfeed.org/version/1", "items": [{"id": "1", "title": "Café"}]}"#
        for bytes in [declared, [0xEF, 0xBB, 0xBF] + text.utf8, [0xFF, 0xFE] + wide, [0xEF, 0xBB, 0xBF] + json.utf8] {
            #expect(try items(bytes).map(\.title) == ["Café"])
        }
        #expect(try items(latin1(text), charset: "iso-8859-1").map(\.title) == ["Café"])
    }

    @Test(arguments: [
        rss("<item><title>Café open</title></item>"),
        #"{"version": "https://jsonfeed.org/version/1", "items": [{"id": "1", "title": "Café open"}]}"#,
    ])
    func bytesThatBelieTheEncodingCostOnlyThemselves(feed: String) throws {
        let page = try #require(try FeedParser.parse(latin1(feed)))
        #expect(page.items.map(\.title) == ["Caf\u{FFFD} open"])
        #expect(page.notice?.contains("not valid UTF-8") == true)
    }

    @Test func junkAroundXMLIsIgnored() throws {
        let feed = rss("<item><title>One</title></item>")
        #expect(
            try items("\n<b>Warning</b>: in feed.php\n\(feed)\n<!-- 0.2 s --><script>".utf8).map(\.title) == ["One"])
    }

    @Test func aCutOffDownloadKeepsWhatCanBeNamedAndSaysSo() throws {
        let start = "<rss><channel><item><title>One</title></item><item><title>Two</title>"
        let page = try #require(try FeedParser.parse(Array((start + "<guid>2</guid><link>https://exa").utf8)))
        #expect(page.items.map(\.title) == ["One", "Two"] && page.items[1].url == nil && page.notice != nil)
        #expect(try items((start + "<guid>2").utf8).map(\.title) == ["One"])
    }

    @Test func itemsThatShareAnIDOrLackOneStayApartAndKeepTheirIdentity() throws {
        let old =
            "<item><guid>x</guid><title>A</title></item><item><guid>x</guid><title>B</title></item><item><title>C</title></item>"
        func identities(_ text: String) throws -> [String] {
            try items(rss(text).utf8).map { $0.id + ($0.variant ?? "") }
        }
        let before = try identities(old)
        #expect(Set(before).count == 3)
        #expect(try Array(identities("<item><guid>x</guid><title>New</title></item>" + old).dropFirst()) == before)
        #expect(try identities(old + old) == before)
    }

    @Test func linksResolveThroughEveryBase() throws {
        let feed = #"<feed xml:base="../a/"><entry xml:base="b/"><id>1</id><link href="c"/></entry></feed>"#
        #expect(try items(feed.utf8).map(\.url) == ["https://example.org/a/b/c"])
    }

    @Test func extensionsDoNotShadowCoreElements() throws {
        let item = """
            <item><media:title>Photo</media:title><atom:link rel="self" href="/self"/><link rel="enclosure">/x</link>\
            <title>One</title><link>/1</link><slash:comments>4</slash:comments><comments>/1#talk</comments>\
            <media:thumbnail url="/1.png"/><enclosure url="/1.mp3"/></item>
            """
        let read = try #require(items(rss(item).utf8).first)
        #expect(read.title == "One" && read.comments == 4)
        #expect(
            [read.url, read.discussionURL, read.image, read.enclosure]
                == ["1", "1#talk", "1.png", "1.mp3"].map { "https://example.org/" + $0 })
    }

    @Test(arguments: [(30, false), (72, true)])
    func aPictureTheSizeOfAnIconIsNoThumbnail(side: Int, isThumbnail: Bool) throws {
        let item = #"<item><title>One</title><media:thumbnail url="/me" width="\#(side)" height="\#(side)"/></item>"#
        #expect((try #require(items(rss(item).utf8).first).image != nil) == isThumbnail)
    }

    @Test func aPictureOfOnePixelIsNeitherThumbnailNorAttachment() throws {
        let item = """
            <item><title>One</title><media:thumbnail url="/pixel" width="2" height="2"/>\
            <media:content url="/pixel" medium="image" height="1"/><media:content url="/1.png" medium="image" width="0"/></item>
            """
        let read = try #require(items(rss(item).utf8).first)
        #expect(read.image == "https://example.org/1.png" && read.attachments.map(\.url) == [read.image])
    }

    @Test func theAlternateHTMLLinkIsTheStorys() throws {
        let links =
            #"<link rel="edit" href="/e"/><link type="application/pdf" href="/p"/><link type="text/html" href="/h"/>"#
        #expect(try items(atom(links).utf8).map(\.url) == ["https://example.org/h"])
    }

    @Test func aDocumentsOwnEntitiesExpandButNeverNameAFile() throws {
        let type = #"<!DOCTYPE rss [<!ENTITY own "mine"><!ENTITY file SYSTEM "file://\#(#filePath)">]>"#
        #expect(
            try items((type + rss("<item><title>&own; &file;</title></item>")).utf8).map(\.title) == ["mine &file;"])
    }

    @Test func expansionAndNestingHaveLimits() {
        let entities = (1...9).map { "<!ENTITY e\($0) \"\(String(repeating: "&e\($0 - 1);", count: 10))\">" }.joined()
        let bomb = "<!DOCTYPE rss [<!ENTITY e0 \"ha\">\(entities)]>" + rss("<item><title>&e9;</title></item>")
        let tower = rss(String(repeating: "<a>", count: 6000))
        for (feed, problem) in [(bomb, "entities expand"), (tower, "levels deep")] {
            let error = #expect(throws: AggError.self) { try FeedParser.parse(Array(feed.utf8)) }
            #expect(error?.problem.contains(problem) == true)
        }
    }

    @Test(arguments: ["a raw\nline break", #"half an emoji \ud83d"#])
    func aMalformedJSONStringCostsOnlyItselfAndIsReported(text: String) throws {
        let entry = #"{"id": "1", "title": "One", "content_text": "\#(text)"}"#
        let feed = #"{"version": "https://jsonfeed.org/version/1", "items": [\#(entry)]}"#
        let page = try #require(try FeedParser.parse(Array(feed.utf8)))
        #expect(page.items.map(\.title) == ["One"])
        #expect(page.notice?.contains("not valid JSON") == true)
    }

    @Test func jsonThatIsCutOffOrNestedTooDeeplyIsRefused() {
        let deep = String(repeating: "[", count: 200_000) + String(repeating: "]", count: 200_000) + "}"
        for list in [#"[{"id": "1"}, {"id": "2", "tit"#, deep] {
            let feed = #"{"version": "https://jsonfeed.org/version/1", "items": "# + list
            let error = #expect(throws: AggError.self) { try items(feed.utf8) }
            #expect(error?.problem == "The JSON cannot be read: the text is not valid JSON.")
        }
    }

    @Test(arguments: ["", "<html><body>Hello</body></html>", #"{"error": "no"}"#, "plain words"])
    func otherDocumentsAreNoFeed(text: String) throws { #expect(try FeedParser.parse(Array(text.utf8)) == nil) }
}
