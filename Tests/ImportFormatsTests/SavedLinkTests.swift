import AggKit
import FoundationEssentials
import ImportFormats
import Syndication
import Testing

struct SavedLinkTests {
    private static let link = "https://clay.example/wedging"
    private static let savedAt = 1_650_000_000

    /// One read link with the tag `craft`, as each program writes it.
    private static let exports = [
        "title,url,time_added,tags,status\n\"Clay & air\",\(link),\(savedAt),craft,archive\n",
        "My links\n\ntitle;url;time_added;cursor;tags;status\nClay & air;\(link);\(savedAt);7;craft;archive",
        "URL,Title,Selection,Folder,Timestamp,Tags\n\(link),Clay & air,,Archive,\(savedAt),\"[\"\"craft\"\"]\"\n",
        """
        <title>Pocket Export</title><h1>Unread</h1><ul></ul><h1>Read Archive</h1>
        <ul><li><a href="\(link)" time_added="\(savedAt)" tags="craft">Clay &amp; air</a></li></ul>
        """,
        """
        {"id": "user/7/state/com.google/starred", "items": [{"title": "Clay & air", "published": 1600000000,
        "starred": \(savedAt), "canonical": [{"href": "\(link)"}],
        "categories": ["user/7/state/com.google/read", "user/7/label/craft"]}]}
        """,
        """
        {"id": "user/ada/state/org.freshrss/starred", "items": [{"title": "Clay &amp; air",
        "timestampUsec": "\(savedAt)000123", "alternate": [{"href": "\(link)"}], "origin": {"streamId": 4},
        "categories": ["craft", "user/-/state/com.google/read"]}]}
        """,
        """
        [{"title": "Clay & air", "originId": "\(link)", "actionTimestamp": \(savedAt)123, "unread": false,
        "categories": [{"id": "user/7/category/a", "label": "a"}],
        "tags": [{"id": "user/7/tag/global.saved", "label": "Saved For Later"}, {"id": "user/7/tag/1", "label": "craft"}]}]
        """,
    ]

    @Test(arguments: exports)
    func aLinkKeepsItsTitleDateTagAndMark(export: String) throws {
        let found = try #require(try contents(ofMember: export))
        let link = try #require(found.links.first)
        #expect(link.item.title == "Clay & air" && link.item.url == Self.link && link.item.categories == ["craft"])
        #expect(link.savedAt?.unixTime == Self.savedAt && link.isRead)
        #expect(found.links.count == 1 && found.skipped.isEmpty)
    }

    @Test func feedbinsItemsKeepTheirText() throws {
        let export = """
            [{"id": 3, "title": null, "author": "Ada", "content": "<p>Knead it.</p>", "url": "\(Self.link)",
            "published": "2022-04-15T05:20:00.000000Z"}]
            """
        let item = try #require(try contents(of: export).links.first).item
        #expect(item.body == .html("<p>Knead it.</p>") && item.author == "Ada")
        #expect(item.published?.unixTime == Self.savedAt)
    }

    @Test(arguments: ["user/ada/state/org.freshrss/feed/4", "user/7/state/com.google/broadcast-friends"])
    func anArchivesOtherStreamsGiveOnlyTheirStars(stream: String) throws {
        let export = """
            {"id": "\(stream)", "items": [{"title": "Plain", "alternate": [{"href": "https://clay.example/1"}]},
            {"title": "Starred", "alternate": [{"href": "https://clay.example/2"}],
            "categories": ["user/-/state/com.google/starred"]}]}
            """
        let found = try #require(try contents(ofMember: export))
        #expect(found.links.map(\.item.title) == ["Starred"])
        #expect(found.skipped.map(\.problem) == ["Items that were not starred (1)."])
    }

    @Test(arguments: [
        """
        <!DOCTYPE NETSCAPE-Bookmark-file-1><H1>Bookmarks</H1><DL><p>
        <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><p>
        <DT><H3>Craft</H3><DL><p><DT><H3>Clay</H3><DL><p>
        <DT><A HREF="\(link)" ADD_DATE="\(savedAt)">Inner</A></DL><p></DL><p>
        <DT><A HREF="https://glaze.example/">Outer</A><DT><A HREF="javascript:void(0)">Script</A></DL><p></DL>
        """,
        """
        {"type": "text/x-moz-place-container", "children": [{"root": "toolbarFolder", "title": "toolbar", "children": [
        {"title": "Craft", "children": [{"title": "Clay", "children": [
        {"title": "Inner", "uri": "\(link)", "dateAdded": \(savedAt)000000}]}]},
        {"title": "Outer", "uri": "https://glaze.example/"}, {"title": "Script", "uri": "javascript:void(0)"}]}]}
        """,
        """
        {"version": 1, "roots": {"bookmark_bar": {"name": "Bar", "children": [
        {"name": "Craft", "children": [{"name": "Clay", "children": [
        {"name": "Inner", "url": "\(link)", "date_added": "13294473600000000"}]}]},
        {"name": "Outer", "url": "https://glaze.example/"}, {"name": "Script", "url": "javascript:void(0)"}]}}}
        """,
    ])
    func bookmarksKeepTheirFolders(export: String) throws {
        let found = try contents(of: export)
        #expect(found.links.map(\.item.title) == ["Inner", "Outer"])
        #expect(found.links.map(\.item.categories) == [["Craft/Clay"], []])
        #expect(found.links.map { $0.savedAt?.unixTime } == [Self.savedAt, nil])
        #expect(found.skipped.map(\.problem) == ["Entries without a web address (1): `Script`."])
    }

    @Test func aBookmarksNoteIsItsText() throws {
        let export = "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF='\(Self.link)'>A</A>\n<DD>Try this\n</DL>"
        #expect(try contents(of: export).links.map(\.item.body) == [.text("Try this")])
    }

    @Test func aPageComesOnceButEpisodesThatShareALinkStayApart() throws {
        let entries = [("One", "a", ""), ("One", "a", "?utm_source=x"), ("Two", "b", "")].map { title, text, query in
            #"{"title": "\#(title)", "content": "\#(text)", "url": "\#(Self.link)\#(query)", "published": 1}"#
        }
        let links = try contents(of: "[\(entries.joined(separator: ","))]").links.identified()
        #expect(links.map(\.item.title) == ["One", "Two"] && links[0].item.id == "clay.example/wedging")
    }

    @Test func aQuoteThatIsNeverClosedIsReported() throws {
        let found = try contents(of: "title,url,time_added\nA,\(Self.link),1\n\"B,https://clay.example/b,2\n")
        #expect(found.links.count == 1 && found.skipped.map { $0.problem.contains("never closed") } == [true])
    }

    @Test(arguments: ["\n", "\r\n"])
    func aStrayQuoteCostsNoOtherRow(lineBreak: String) throws {
        let lines = [
            "title,url,time_added", #""Wet "clay,https://clay.example/1,1"#, #"A 5" pot,https://clay.example/2,2"#, "",
            #""The "best" kiln",https://clay.example/3,3"#, #""Slip,"#, #"glaze",https://clay.example/4,4"#,
        ]
        let found = try contents(of: lines.joined(separator: lineBreak))
        #expect(found.links.map(\.item.title) == [#"A 5" pot"#, #"The "best" kiln"#, "Slip,\(lineBreak)glaze"])
        #expect(found.skipped.map { $0.problem.contains("Wet") } == [true])
    }

    @Test func everyQuoteFromOnePageIsKeptOnce() throws {
        let rows = ["Knead.", "Rest.", "Knead."].map { "\(Self.link),Clay,\($0)\n" }
        let links = try contents(of: "URL,Title,Selection\n" + rows.joined()).links.identified()
        #expect(links.map(\.item.body) == [.text("Knead.\n\nRest.")])
    }

    @Test func postsWithOneLinkAndTitleKeepTheirOwnTexts() throws {
        let entries = ["May", "June"].map {
            #"{"title": "News", "content": "\#($0)", "url": "\#(Self.link)", "published": 1}"#
        }
        let links = try contents(of: "[\(entries.joined(separator: ","))]").links.identified()
        #expect(links.map(\.item.body) == [.html("May"), .html("June")])
    }

    @Test(arguments: [("bookmarks.csv", 1), ("file", 5)])
    func mastodonsBookmarksAreNeverFeeds(name: String, count: Int) throws {
        let paths = ["post/kiln", "users/a/statuses/01J9KQ", "notes/9xk2m", "objects/7c1e-42", "p/ada/7781"]
        let found = try contents(of: paths.prefix(count).map { "https://toots.example/\($0)\n" }.joined(), named: name)
        #expect(found.links.count == count && found.feeds.isEmpty)
    }

    @Test func whatALinkLosesIsToldButNotAsSkipped() throws {
        let found = try contents(
            of: """
                <!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="ftp://clay.example/pub">Files</A><DD>Old
                <DT><A HREF="https://ada:sesame@clay.example/shop">Shop</A></DL>
                """)
        let notices = found.notices.map(\.problem)
        try #require(notices.count == 2)
        #expect(notices[0].contains("ftp://clay.example/pub") && notices[1].contains("password"))
        #expect(!notices[1].contains("sesame") && found.links.count == 2 && found.skipped.isEmpty)
    }

    @Test func googleReadersNotesAreKeptAndItsTitlesDecoded() throws {
        let export = """
            {"id": "user/7/state/com.google/starred", "items": [{"title": "Clay &amp; air",
            "alternate": [{"href": "\(Self.link)"}], "annotations": [{"content": "1 < 2"}], "summary": {"content": "Hi"}}]}
            """
        let item = try #require(try contents(of: export).links.first).item
        #expect(item.title == "Clay & air" && item.body == .html("<blockquote>Note: 1 &lt; 2</blockquote>Hi"))
    }

    @Test func eightDigitsAreADay() throws {
        let found = try contents(of: "title,url,time_added\nA,\(Self.link),20220415\n")
        #expect(found.links.map { $0.savedAt?.unixTime } == [1_649_980_800])
    }

    @Test func aThousandBadRowsMakeOneShortReport() throws {
        let rows = (1...1000).map { "Row \($0),about:blank,1\n" }.joined()
        let skipped = try contents(of: "title,url,time_added\n" + rows).skipped
        #expect(skipped.map { $0.problem.hasSuffix("`Row 10` and 990 more.") } == [true])
    }
}
