import AggKit
import FoundationEssentials
import Platform
import StandIn
import Synchronization
import Testing

/// What a feed says about an item survives the library, and reaches both people and scripts.
@Suite(.serialized) struct FidelityTests {
    private struct Details: Decodable {
        let author, enclosure, text: String?
        let categories: [String]
        let attachments: [Item.Attachment]
        let firstSeen: Date?

        private enum CodingKeys: String, CodingKey {
            case author, enclosure, text, categories, attachments
            case firstSeen = "first_seen"
        }
    }

    private let box: Sandbox

    init() async throws { box = try await Sandbox.withoutDefaults() }

    private func follow(_ feed: String) async throws -> String {
        try (box.folder / "feed.xml").write(feed)
        try await box.agg("add", "feed.xml")
        return try #require(try await box.stored().first).id
    }

    @Test func anEpisodeHasItsFilesAuthorsAndCategories() async throws {
        let id = try await follow(
            """
            <rss><channel><item><title>Swarms</title><dc:creator>Ida</dc:creator><dc:creator>Jon</dc:creator>\
            <category>Bees</category><category>Bees</category><category>May</category>\
            <enclosure url="https://example.org/cover.png" type="image/png" length="0"/>\
            <enclosure url="https://example.org/9.mp3" type="Audio/MPEG" length="2500000"/>\
            <media:content url="https://example.org/9.mp3" duration="3725"/></item></channel></rss>
            """)
        let details = try await box.json("show", id, as: Details.self)
        #expect(details.author == "Ida, Jon")
        #expect(details.categories == ["Bees", "May"])
        #expect(details.enclosure == "https://example.org/9.mp3")
        #expect(
            details.attachments == [
                Item.Attachment(url: "https://example.org/cover.png", type: "image/png"),
                Item.Attachment(url: "https://example.org/9.mp3", type: "audio/mpeg", bytes: 2_500_000, seconds: 3725),
            ])
        #expect(details.firstSeen != nil)

        let lines = try await box.succeed([Sandbox.agg, "show", id]).split(separator: "\n")
        #expect(
            lines.suffix(3) == [
                "filed under Bees, May", "attached (image/png): https://example.org/cover.png",
                "attached (audio/mpeg, 2.5 MB, 1:02:05): https://example.org/9.mp3",
            ])
    }

    @Test func aLinkBlogsOwnLinksLeadToTheBlog() async throws {
        let id = try await follow(
            """
            <feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/blog/"><entry><id>1</id>\
            <link href="https://elsewhere.example/story"/><content type="html">&lt;a href="older">I said&lt;/a></content>\
            </entry></feed>
            """)
        #expect(try await box.succeed([Sandbox.agg, "show", id]).contains("[1] https://example.org/blog/older"))
    }

    @Test func plainTextFromNewsboatStaysPlain() async throws {
        try (box.folder / "feed.xml").write(
            """
            <feed xmlns="http://www.w3.org/2005/Atom"><title>T</title><entry><id>1</id><title>Types</title>\
            <content type="text">Prefer Set&lt;Int>.\n\nAlways.</content></entry></feed>
            """)
        try (box.folder / ".newsboat/urls").write("file://\(box.folder / "feed.xml")\n")
        try await box.succeed(["newsboat", "-x", "reload"])
        // Newsboat has kept the type since 2.22.
        let typing = "ALTER TABLE rss_item ADD COLUMN content_mime_type TEXT DEFAULT 'text/plain'"
        _ = try await box.run(["sqlite3", ".newsboat/cache.db", typing])
        _ = try await box.attempt("import", "--newsboat")
        let id = try #require(try await box.rows("find", "types").first).id
        #expect(try await box.json("show", id, "--offline", as: Details.self).text == "Prefer Set<Int>.\n\nAlways.")
    }

    @Test func aFlaggedStoryAndAFadedCommentAreKeptAndShown() async throws {
        struct Signals: Decodable {
            struct Story: Decodable { let state: String }
            struct Comment: Decodable { let faded: Bool }

            let item: Story
            let comments: [Comment]
        }
        box.sites.forum.withLock { forum in
            forum.posts[0].mark = "flagged"
            if let index = forum.posts.firstIndex(where: { $0.parent == 101 }) { forum.posts[index].mark = "faded" }
        }
        try await box.agg("comments", "hn:101")
        let text = try await box.agg("comments", "hn:101", "--offline")
        #expect(text.hasPrefix("[flagged] ") && text.ranges(of: "[faded]").count == 1)
        let kept = try await box.json("comments", "hn:101", "--offline", as: Signals.self)
        #expect(kept.item.state == "flagged" && kept.comments.prefix(2).map(\.faded) == [true, false])

        box.sites.forum.withLock { $0.posts[0].mark = nil }
        try await box.agg("comments", "hn:101")
        #expect(try await box.json("comments", "hn:101", "--offline", as: Signals.self).item.state == "live")
    }
}
