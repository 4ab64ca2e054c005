import AggKit
import FoundationEssentials
import HTTPServer
import Host
import Model
import Parsing
import StandIn
import Testing

struct FeedsPageTests {
    private let site: Site

    init() async throws { site = try await Site() }

    /// Subscribes to a feed with one post.
    private func add(_ name: String, postedDaysAgo days: Double = 1, linking link: String? = nil) async throws {
        let date = (site.clock.now - days * 86_400).iso8601Text
        let link = link ?? "https://\(name).example/post"
        let item = "<item><title>By \(name)</title><link>\(link)</link><pubDate>\(date)</pubDate></item>"
        site.serve(Self.address(name), Array("<rss><channel><title>\(name)</title>\(item)</channel></rss>".utf8))
        _ = try await site.user.subscriptions.add(Self.address(name))
    }

    private static func address(_ name: String) -> String { "https://\(name).example/feed" }

    private static func id(_ name: String) -> String { FeedKey(address(name)).alias }

    private func names(_ query: String = "") async throws -> [String] {
        try await site.texts(of: ".feeds .entries a", at: "/feeds?" + query)
    }

    private func feeds() async throws -> [Feed] { try await site.user.subscriptions.all() }

    @Test func silentFeedsAreListedByHowLongTheyHaveBeen() async throws {
        try await add("anvil", postedDaysAgo: 100)
        try await add("bellows", postedDaysAgo: 3)
        try await add("crucible", postedDaysAgo: 800)
        #expect(try await names("show=silent") == ["crucible", "anvil"])
        #expect(
            try await site.texts(of: ".posted", at: "/feeds") == [
                "posted 3 months ago", "posted 3 days ago", "posted 2 years ago",
            ])
        await site.post("/feeds/pause", ["id": Self.id("anvil"), "on": "true"])
        #expect(try await names("show=silent") == ["crucible"])
        #expect(try await names("show=paused") == ["anvil"])
    }

    @Test func aFeedIsReadOnceAnItemOrItsCopyIsOpenedOrSaved() async throws {
        for name in ["anvil", "bellows", "crucible"] { try await add(name) }
        try await add("digest", linking: "https://anvil.example/post")
        await site.post("/read-everything")
        #expect(try await names("show=never-read").count == 4)
        let stories = try await site.stories()
        let opened = try #require(stories.first { !$0.also.isEmpty }?.ref)
        let saved = try #require(stories.first { $0.title == "By bellows" }?.ref)
        await site.post("/item/\(opened)/opened")
        await site.post("/item/\(saved)/save", ["on": "true"])
        #expect(try await names("show=never-read") == ["crucible"])
    }

    @Test func wordsMatchNamesAddressesAndFolders() async throws {
        for name in ["anvil", "bellows"] { try await add(name) }
        await site.post("/feeds/batch", ["id": Self.id("bellows"), "change": "file", "folder": "Forge"])
        #expect(try await names("q=ANV") == ["anvil"])
        #expect(try await names("q=example+forge") == ["bellows"])
        #expect(try await names("q=kiln") == [])
    }

    @Test func aFolderIsAddedRemovedOrMadeTheOnlyOne() async throws {
        try await add("anvil")
        let steps = [("file", "a", ["a"]), ("file", "b", ["a", "b"]), ("unfile", "a", ["b"]), ("move", "c", ["c"])]
        for (change, folder, tags) in steps {
            await site.post("/feeds/batch", ["id": Self.id("anvil"), "change": change, "folder": folder])
            #expect(try await feeds().map(\.options.tags) == [tags])
        }
        #expect(await site.post("/feeds/batch", ["id": Self.id("anvil"), "change": "move"]).status == .badRequest)
        #expect(await site.post("/feeds/batch", ["change": "pin"]).status == .badRequest)
    }

    @Test func selectAllCoversWhatWasListedThoughNotAllWasShownAndIsUndoneAtOnce() async throws {
        let outlines = (1...120).map { "<outline text='Blog \($0)' xmlUrl='\(Self.address("blog\($0)"))'/>" }
        await site.send("POST", "/feeds/import", body: "<opml><body>\(outlines.joined())</body></opml>")
        #expect(try await names().count == 100)
        #expect(try await names("whole=yes").count == 120)
        #expect(try await site.texts(of: ".fetching", at: "/feeds") == ["Fetching new feeds: 120 to go"])

        let fields =
            try await site.fields(of: "/feeds/batch", at: "/feeds") + [("all", "on"), ("change", "unsubscribe")]
        try await add("latecomer")
        let removal = await site.send("POST", "/feeds/batch", body: WebAddress.query(fields))
        #expect(try await site.toast(after: removal) == "Unsubscribed from 120 feeds.")
        #expect(try await names() == ["latecomer"])
        await site.post("/undo")
        #expect(try await feeds().count == 121)
    }

    @Test func anUndoThatAnIrreversibleStepStopsIsNoFaultOfTheServer() async throws {
        let address = Self.address("anvil")
        site.serve(address, Array("<rss><channel><title>Anvil</title></channel></rss>".utf8))
        await site.post("/feeds/add", ["address": "https://ann:secret@anvil.example/feed"])
        let refusal = await site.post("/undo")
        #expect(refusal.text.contains("cannot be undone"))
        #expect(refusal.status == .conflict)
    }

    @Test(arguments: ["r/rust", "/etc/hostname", "feeds.opml"])
    func whatIsNoAddressIsRefusedAsThat(text: String) async throws {
        let refusal = await site.post("/feeds/add", ["address": text])
        #expect(refusal.status == .badRequest)
        #expect(refusal.text.contains("is not an address"))
    }
}
