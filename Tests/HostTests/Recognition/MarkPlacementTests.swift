import AggKit
import FoundationEssentials
import Model
import Platform
import StandIn
import Support
import Testing

@testable import Host

/// A mark stays with the post that it was made on, wherever that post's key or link turns up again.
struct MarkPlacementTests {
    private let first: Device
    private let second: Device

    init() throws {
        first = try Device()
        second = try first.neighbour()
        for device in [first, second] { try device.host.sync.setFolder(first.folder / "shared") }
    }

    private func item(_ title: String, at link: String, id: String? = nil, daysAgo: Double = 1, more: String = "")
        -> String
    {
        let guid = id.map { "<guid isPermaLink=\"false\">\($0)</guid>" } ?? ""
        let date = (FakeClock.defaultStart - daysAgo * day).iso8601Text
        return """
            <item>\(guid)<title>\(title)</title><link>\(link)</link><pubDate>\(date)</pubDate>
            <description>About \(title), \(daysAgo).</description>\(more)</item>
            """
    }

    private func episode(_ number: Int) -> String {
        item(
            "Episode \(number)", at: "http://show.test/", id: "e\(number)", daysAgo: Double(5 - number),
            more: "<enclosure url=\"http://show.test/\(number).mp3\" type=\"audio/mpeg\"/>")
    }

    private func subscribe(_ device: Device, to name: String) async throws {
        _ = try await device.host.subscriptions.add(Publishers.address(of: name))
    }

    private func markAll(_ marks: Marks.Mark..., on device: Device, where query: String = "is:unread") async throws {
        first.clock.advance(by: 1)
        for mark in marks { _ = try await device.host.marks.set(mark, where: Query(query)) }
    }

    private func settle() async throws {
        for device in [first, second, first, second] { _ = try await device.host.sync.run() }
    }

    @Test(arguments: [true, false], [("Monday puzzle", "Tuesday riddle"), ("Puzzle", "Puzzle")])
    func aReusedLinkDoesNotCarryMarksToAnotherPost(syncsFirst: Bool, titles: (String, String)) async throws {
        func days(of place: Place, on device: Device) async throws -> [Double] {
            try await device.items(place).compactMap { $0.item.published?.distance(to: FakeClock.defaultStart) }
        }
        first.web.publish("a", xml: item(titles.0, at: "http://a.test/today", daysAgo: 2))
        try await subscribe(first, to: "a")
        try await markAll(.saved, .read, on: first)
        first.web.publish("a", xml: item(titles.1, at: "http://a.test/today"))
        if syncsFirst { try await settle() }
        try await subscribe(second, to: "a")
        try await first.refresh()
        try await settle()
        for device in [first, second] {
            #expect(try await days(of: .found("is:unread"), on: device) == [day])
            #expect(try await days(of: .saved, on: device) == [2 * day])
        }

        try await markAll(.read, on: second)
        try await markAll(.unsaved, on: second, where: "is:saved")
        try await settle()
        #expect(try await days(of: .found("is:unread OR is:saved"), on: first) == [])
    }

    @Test(arguments: [true, false])
    func aMarkCrossesInAFeedThatMakesUpItsIDs(syncsFirst: Bool) async throws {
        first.web.publish("a", xml: item("One", at: "http://a.test/1", id: "x1"))
        try await subscribe(first, to: "a")
        try await markAll(.read, on: first)
        first.web.publish(
            "a", xml: item("One", at: "http://a.test/1", id: "y1"), item("Two", at: "http://a.test/2", id: "y2"))
        if syncsFirst { try await settle() }
        try await subscribe(second, to: "a")
        try await settle()
        #expect(try await second.titles(.found("is:unread")) == ["Two"])
    }

    @Test func aMarkReachesAPostWhoseTitleWasEdited() async throws {
        first.web.publish("a", xml: item("Draft", at: "http://a.test/1", id: "1"))
        try await subscribe(first, to: "a")
        try await markAll(.read, on: first)
        first.web.publish("a", xml: item("Final words", at: "http://a.test/1", id: "1"))
        try await subscribe(second, to: "a")
        try await settle()
        #expect(try await second.titles(.found("is:read")) == ["Final words"])
    }

    @Test(arguments: [0, 200])
    func aReadLinkToAShowMarksNoneOfItsEpisodes(daysLater: Int) async throws {
        first.web.publish("a", xml: item("A show that I like", at: "http://show.test/", id: "1"))
        try await subscribe(first, to: "a")
        try await markAll(.read, on: first)
        first.web.publish("a", [])
        try await first.live(days: daysLater)

        first.web.publish("show", xml: episode(1))
        try await subscribe(first, to: "show")
        first.web.publish("show", xml: episode(2), episode(1))
        try await first.refresh()
        #expect(try await first.titles(.found("is:unread")) == ["Episode 1", "Episode 2"])
    }

    @Test func aPrunedCopyLendsItsMarkOnceAndThatSyncs() async throws {
        first.web.publish("a", xml: item("Weekly notes", at: "http://notes.test/", id: "1"))
        try await subscribe(first, to: "a")
        try await markAll(.read, on: first)
        first.web.publish("a", [])
        try await first.live(days: 200)

        let copy = item("Weekly notes", at: "http://notes.test/", id: "1")
        first.web.publish("b", xml: copy)
        try await subscribe(first, to: "b")
        first.web.publish("b", xml: item("Weekly notes", at: "http://notes.test/", id: "2", daysAgo: -7), copy)
        try await first.refresh()
        #expect(try await first.items().map(\.isRead) == [false, true])

        try await settle()
        try await second.refresh()
        #expect(try await second.items().map(\.isRead) == [false, true])
    }
}
