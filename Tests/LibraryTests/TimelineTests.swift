import AggKit
import FoundationEssentials
import OldLibrary
import Testing

struct TimelineTests {
    private let shelf: Shelf
    private var library: Library { shelf.library }

    init() throws { shelf = try Shelf() }

    @Test func aBusyFeedCannotBuryAQuietOneAndARankingKeepsItsOrder() async throws {
        try await shelf.fetch("busy", (0..<200).map { story("\($0)", hoursOld: Double($0) / 60) })
        try await shelf.fetch("quiet", [story("1", hoursOld: 48)])
        try await shelf.fetch("ranked", [story("old", hoursOld: 20), story("new")], isRanked: true)
        let keys = try await shelf.keys(limit: 10)
        #expect(keys.contains("quiet:1"))
        #expect(keys.filter { $0.hasPrefix("ranked") } == ["ranked:old", "ranked:new"])
        #expect(try await Array(shelf.keys().prefix(10)) == keys)
    }

    @Test func aStoryThatLeavesARankingStaysInTheLibrary() async throws {
        try await shelf.fetch("top", [story("1"), story("2")], isRanked: true)
        try await shelf.fetch("top", [story("3"), story("1")], isRanked: true)
        #expect(try await shelf.keys() == ["top:3", "top:1"])
        #expect(try await library.item(named: "top:2") != nil)
    }

    @Test func anEditKeepsTheRefAndMarks() async throws {
        try await shelf.fetch("a", [story("1", "Before", text: "apples")])
        try await library.setRead(true, keys: ["a:1"])
        let ref = try #require(await library.item(named: "a:1")?.ref)
        #expect(try await shelf.keys(where: "apples") == ["a:1"])
        try await shelf.fetch("a", [story("1", "After", text: "pears")])
        let edited = try #require(await library.item(named: ref.description))
        #expect(edited.title == "After" && edited.isRead)
        #expect(try await shelf.keys(where: "apples") == [])
        #expect(try await shelf.keys(where: "pears") == ["a:1"])
    }

    @Test func oneLinkIsOneRowWithOneReadStateButNeverWithinAFeed() async throws {
        try await shelf.fetch(
            "a", [story("1", url: "https://example.org/x"), story("2", url: "https://example.org/y")])
        try await library.setRead(true, keys: ["a:1"])
        try await shelf.fetch("b", [story("1", url: "http://www.example.org/x/?utm_source=b")])
        try await shelf.fetch("c", [story("1", url: "https://example.org/"), story("2", url: "https://example.org/")])
        #expect(try await shelf.keys().count == 4)
        #expect(try await shelf.keys(.feeds(["b"]), where: "is:read") == ["b:1"])
        #expect(try await library.item(named: "a:1")?.also.map(\.key) == ["b:1"])
    }

    @Test func retentionSparesBookmarksAndRemembersWhatWasRead() async throws {
        let past = Date.now - 100 * 86_400
        try await shelf.fetch("a", [story("read"), story("saved"), story("current")], at: past)
        try await library.setRead(true, keys: ["a:read"])
        try await library.setSaved(true, keys: ["a:saved"])
        try await shelf.fetch("a", [story("current")])
        #expect(try await library.prune(lastSeenBefore: .now - 90 * 86_400) == 1)
        try await shelf.fetch("a", [story("read")])
        #expect(try await shelf.keys(where: "is:read") == ["a:read"])
        try await library.unsubscribe(library.subscriptions())
        #expect(try await shelf.keys(.saved) == ["a:saved"])
    }

    @Test func aMutedStoryAppearsOnceItCrossesTheThreshold() async throws {
        try await library.set(.mute, "score:<100", to: "")
        try await shelf.fetch("top", [story("1", score: 99), story("job")], isRanked: true)
        #expect(try await shelf.keys() == ["top:job"])
        try await shelf.fetch("top", [story("1", score: 100)], isRanked: true)
        #expect(try await shelf.keys() == ["top:1"])
    }

    @Test func undoRestoresOnlyWhatTheLastChangeChanged() async throws {
        try await shelf.fetch("a", [story("1"), story("2")])
        try await library.setRead(true, keys: ["a:1"])
        try await library.setRead(true, keys: ["a:1", "a:2"], isUndoable: true)
        try await library.unsubscribe(library.subscriptions())
        #expect(try await [library.undo(), library.undo(), library.undo()].map { $0 != nil } == [true, true, false])
        #expect(try await shelf.keys(where: "is:unread") == ["a:2"])
        #expect(try await library.feed(key: "a")?.unread == 1)
    }
}
