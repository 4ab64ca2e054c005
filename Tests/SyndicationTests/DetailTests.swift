import AggKit
import Syndication
import Testing

/// Attachments, authors, categories and the base of links.
struct DetailTests {
    private func item(_ feed: String) throws -> Item {
        try #require(try FeedParser.parse(Array(feed.utf8), address: "https://example.org/blog/feed")?.items.first)
    }

    private func atom(_ entries: String, attributes: String = "") -> String {
        #"<feed xmlns="http://www.w3.org/2005/Atom" \#(attributes)><author><name>Editor</name></author>\#(entries)</feed>"#
    }

    @Test(arguments: [
        """
        <rss><channel><item><dc:creator>Ida</dc:creator><dc:creator>Jon</dc:creator><category>Bees</category>\
        <dc:subject>Wax &amp; honey</dc:subject><enclosure url="e.mp3" type="audio/mpeg" length="900"/>\
        <itunes:duration>1:01:05</itunes:duration></item></channel></rss>
        """,
        """
        <feed xmlns="http://www.w3.org/2005/Atom"><entry><author><name>Ida</name></author><author><name>Jon</name></author>\
        <category term="Bees"/><category term="wax" label="Wax &amp; honey"/>\
        <media:group><media:content url="e.mp3" type="audio/mpeg" fileSize="900" duration="3665"/></media:group></entry></feed>
        """,
        """
        {"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "authors": [{"name": "Ida"}, {"name": "Jon"}],
        "tags": ["Bees", "Wax & honey"], "attachments": [{"url": "e.mp3", "mime_type": "audio/mpeg",
        "size_in_bytes": 900, "duration_in_seconds": 3665}]}]}
        """,
    ])
    func everyFormatGivesThemAll(feed: String) throws {
        let item = try item(feed)
        #expect(item.author == "Ida, Jon")
        #expect(item.categories == ["Bees", "Wax & honey"])
        let episode = Item.Attachment(
            url: "https://example.org/blog/e.mp3", type: "audio/mpeg", bytes: 900, seconds: 3665)
        #expect(item.attachments == [episode])
    }

    @Test func anAggregatedEntryIsCreditedToItsSource() throws {
        #expect(try item(atom("<entry><source><author><name>Ida</name></author></source></entry>")).author == "Ida")
        #expect(try item(atom("<entry><source><title>Elsewhere</title></source></entry>")).author == "Editor")
    }

    @Test func linksInTheTextStartFromXMLBaseOrElseFromTheLink() throws {
        let entry = #"<entry><link href="https://elsewhere.example/"/><content type="html" BASE>x</content></entry>"#
        let declared = atom(entry.replacing("BASE", with: #"xml:base="2026/""#), attributes: #"xml:base="/notes/""#)
        #expect(try item(declared).body?.base == "https://example.org/notes/2026/")
        #expect(try item(atom(entry.replacing("BASE", with: ""))).body?.base == nil)
        #expect(try item(atom("<entry><content>x</content></entry>")).body?.base == "https://example.org/blog/feed")
    }

    @Test(arguments: [("CDATA", Body.Format.html), ("text", .text), ("text/plain", .text)])
    func onlyATypeThatAtomLacksIsJudgedByItsText(type: String, format: Body.Format) throws {
        let entry = #"<entry><content type="\#(type)">&lt;b>x&lt;/b></content></entry>"#
        #expect(try item(atom(entry)).body?.format == format)
    }

    @Test func atomEntriesThatShareOnlyALinkAreAllKept() throws {
        let entries = ["One", "Two"].map { #"<entry><title>\#($0)</title><link href="/news"/></entry>"# }
        let page = try FeedParser.parse(Array(atom(entries.joined()).utf8))
        #expect(page?.items.map(\.title) == ["One", "Two"])
    }
}
