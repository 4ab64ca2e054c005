import AggKit
import ImportFormats
import Syndication
import Testing

struct FeedListTests {
    private static let channelFeed = "https://www.youtube.com/feeds/videos.xml?channel_id=UCkiln"

    @Test func aListTakesEachFormOfAddressAndNamesTheRest() throws {
        let list = try contents(
            of: """
                \u{FEFF}My feeds\r
                # Pottery\r
                <https://clay.example/feed>,\r
                glaze.example/rss\r
                @ada@toots.example\r
                hn:best\r
                https://www.youtube.com/channel/UCkiln weekly
                """)
        #expect(
            list.feeds.map(\.address) == [
                "https://clay.example/feed", "https://glaze.example/rss", "mastodon:toots.example/@ada", "hn:best",
                Self.channelFeed,
            ])
        #expect(
            list.skipped.map(\.problem) == [
                "Lines without an address (1): `My feeds`.", "Words beside an address (1): `weekly`.",
            ])
    }

    @Test(arguments: [
        "\n", "Dear all,\nthe kiln is hot.\nSee https://clay.example/\nAda", "1.5\n2.5", "{}", "<p>Hi</p>",
    ])
    func otherTextIsNotAList(text: String) throws {
        #expect(try ImportFile(Array(text.utf8), name: "file").contents() == nil)
    }

    @Test(arguments: [",", ";", "\t"])
    func youTubesTableIsKnownInAnyLanguage(delimiter: String) throws {
        let rows = [
            ["Kanal-ID", "Kanal-URL", "Kanaltitel"],
            ["UCkiln", "http://www.youtube.com/channel/UCkiln", #""Ton, Töpfe""#],
        ]
        let table = try contents(of: rows.map { $0.joined(separator: delimiter) + "\n" }.joined() + "\n")
        #expect(table.feeds == [OPML.Entry(address: Self.channelFeed, title: "Ton, Töpfe")] && table.skipped.isEmpty)
    }

    @Test func mastodonsFollowsBecomeFeeds() throws {
        let table = try contents(
            of:
                "Account address,Show boosts,Notify on new posts,Languages\nada@toots.example,true,false,\"en, de\"\nbo,true"
        )
        #expect(table.feeds.map(\.address) == ["mastodon:toots.example/@ada"])
        #expect(table.skipped.map(\.problem) == ["Rows that name no account (1): `bo`."])
    }

    @Test(arguments: [
        ("muted_accounts.csv", "Account address,Hide notifications\nada@toots.example,true\n"),
        ("blocked_accounts.csv", "ada@toots.example\n"), ("blocked_domains.csv", "toots.example\n"),
    ])
    func whatWasBlockedOnMastodonIsNeverFollowed(name: String, text: String) throws {
        #expect(try ImportFile(Array(text.utf8), name: name).contents() == nil)
        #expect(try contents(ofMember: text) == nil)
    }

    @Test func aTableOfUnknownLinksIsNotGuessedAt() throws {
        let text = "Title,Note,URL\nBakery,,https://maps.example/1\n"
        let error = #expect(throws: AggError.self) { try ImportFile(Array(text.utf8), name: "file").contents() }
        #expect(error?.problem.hasSuffix("Title, Note, URL.") == true)
        #expect(try contents(ofMember: text) == nil)
    }

    @Test func opmlKeepsNestedFoldersAndSitesAndNamesWhatHasNoAddress() throws {
        let outline = try contents(
            of: """
                <opml><body><outline text="Work" htmlUrl="https://work.example/"><outline text="Misc">
                <outline xmlUrl="https://clay.example/feed" category="/Home/Misc"/>
                <outline text="Glaze" htmlUrl="https://glaze.example/"/><outline text="Lost" type="rss"/>
                </outline></outline></body></opml>
                """)
        #expect(
            outline.feeds == [
                OPML.Entry(address: "https://clay.example/feed", tags: ["Work/Misc", "Home/Misc"]),
                OPML.Entry(address: "https://glaze.example/", title: "Glaze", tags: ["Work/Misc"]),
            ])
        #expect(outline.skipped.map(\.problem) == ["Outlines that name no feed and no site (1): `Lost`."])
    }
}
