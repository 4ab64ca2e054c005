import AggKit
import FoundationEssentials
import Library
import Model
import Platform
import StandIn
import Testing

@testable import Host

/// One item of an RSS feed. The day is one of the fake clock's first.
private func item(
    _ title: String, link: String? = "http://a.test/now", guid: String? = nil, day number: Double? = 1,
    text: String? = nil, audio: String? = nil
) -> String {
    let date = number.map { (FakeClock.defaultStart + ($0 - 10) * day).iso8601Text }
    let fields = [("title", title), ("link", link), ("guid", guid), ("pubDate", date), ("description", text)]
    let enclosure = audio.map { #"<enclosure url="http://a.test/\#($0)"/>"# } ?? ""
    return "<item>" + fields.compactMap { name, value in value.map { "<\(name)>\($0)</\(name)>" } }.joined() + enclosure
        + "</item>"
}

private func tides(_ time: String) -> String {
    "High water at the north pier is expected at \(time), weather and wind permitting, says the harbour office."
}

private func strip(_ name: String) -> String { "&lt;img src='http://a.test/\(name).png'&gt; Drawn by the keeper." }

extension Device {
    /// Follows or refreshes a feed that now has these items.
    fileprivate func fetch(_ items: String...) async throws {
        web.answer("a") { _ in .ok("<rss><channel><title>A</title>\(items.joined())</channel></rss>") }
        if try await feeds().isEmpty {
            _ = try await host.subscriptions.add(Publishers.address(of: "a"), with: FeedEdit())
        } else {
            try await refresh()
        }
    }

    fileprivate func markAll(_ mark: Marks.Mark) async throws { try await host.marks.set(mark, on: items().map(\.key)) }

    fileprivate func unreadTitles() async throws -> [String] {
        try await items().filter { !$0.isRead }.map(\.title).sorted()
    }

    fileprivate func sync(with other: Device) async throws {
        for device in [self, other, self] {
            try device.host.sync.setFolder(folder / "shared")
            _ = try await device.host.sync.run()
        }
    }
}

struct RecognitionTests {
    private let device: Device

    init() throws { device = try Device() }

    @Test(arguments: [(700, 2), (500, 1), (0, 1)])
    func aFileOfAnotherStatedSizeIsAnotherEpisode(size: Int, rows: Int) async throws {
        for (name, bytes) in [("a", 500), ("b", size)] {
            let episode = item("Tides", guid: name, day: 1.001, text: "Today's.", audio: name + ".mp3")
            try await device.fetch(episode.replacing("<enclosure", with: "<enclosure length='\(bytes)'"))
        }
        #expect(try await device.items().count == rows)
    }

    @Test(arguments: [
        (item("Frost", text: "Cold."), item("Thaw", day: 2, text: "Mild.")),
        (item("One", text: "Notes.", audio: "1.mp3"), item("Two", day: 2, text: "Notes.", audio: "2.mp3")),
        (item("News", text: "First.", audio: "1.mp3"), item("News", day: 2, text: "Second.", audio: "2.mp3")),
        (item("Version 1"), item("Version 2", day: 2)),
        (item("Frost tonight", day: nil, text: "Cold."), item("A thaw at last", day: nil, text: "Mild.")),
        (item("All is well", guid: "1", text: "Yes."), item("All is well", guid: "2", day: 2, text: "Yes.")),
        (item("Status", guid: "1", text: "Up."), item("Status", guid: "2", text: "Down.")),
        (
            item("Old site", guid: "1", text: "A."),
            item("New site", link: "http://a.test/b", guid: "1", day: 2, text: "B.")
        ),
        (item("Cook", link: "http://a.test/1"), item("Cook", link: "http://a.test/2")),
        (
            item("Cook", link: "http://a.test/1", guid: "1", text: "Apply."),
            item("Cook", link: "http://a.test/2", guid: "2", text: "Apply.")
        ),
        (
            item("News", day: nil, text: "First.", audio: "1.mp3"),
            item("News", day: nil, text: "Second.", audio: "2.mp3")
        ),
        (item("Harbour update 41", day: nil, text: "Open."), item("Harbour update 42", day: nil, text: "Shut.")),
        (item("Forecast", text: "Frost by dawn."), item("Forecast", day: 2, text: "Rain all day.")),
        (item("Tide", text: tides("4:10")), item("Tide", day: 2, text: tides("5:02"))),
        (item("Strip", text: strip("monday")), item("Strip", day: 2, text: strip("tuesday"))),
        (item("Kettle 1.2", day: nil, text: "Out."), item("Kettle 1.2.1", day: nil, text: "Fixed.")),
        (item("Kettle 2.1", day: nil, text: "Out."), item("Kettle 2.2", day: nil, text: "Fixed.")),
        (item("Harbour notes (week 51)", day: nil, text: "A."), item("Harbour notes (week 52)", day: nil, text: "B.")),
        (
            item("Word", link: "http://a.test/word-of-the-day", text: "Skerry."),
            item("Word", link: "http://a.test/word-of-the-day", day: 2, text: "Firth.")
        ),
        (item("Frost", text: "See the site."), item("Thaw", day: 2, text: "See the site.")),
        (item("Frost", text: "Cold."), item("Thaw", text: "Mild.")),
        (
            item("Frost", guid: "http://a.test/now", text: "Cold."),
            item("Thaw", guid: "http://a.test/now", day: 2, text: "Mild.")
        ),
        (
            item("Frost", guid: "1", day: nil, text: "Cold."),
            item("Thaw", link: "http://a.test/b", guid: "1", day: nil, text: "Mild.")
        ),
    ])
    func aNewPostTakesNothingFromAnOldOne(old: String, new: String) async throws {
        try await device.fetch(old)
        try await device.markAll(.read)
        let before = try await device.items()
        for _ in 0..<2 {
            try await device.fetch(new)
            let after = try await device.items()
            #expect(after.filter(\.isRead) == before)
            #expect(after.count == 2)
        }
    }

    @Test(arguments: [
        (item("Frost", text: "Cold."), item("Frost", day: 2, text: "Cold, and later colder.")),
        (item("Frost", text: "Cold."), item("Hard frost", text: "Very cold.")),
        (item("Frost tonight", day: nil, text: "Cold."), item("Hard frost tonight", day: nil, text: "Very cold.")),
        (item("Live", guid: "1", text: "A."), item("It is over", guid: "1", day: 2, text: "B.")),
        (item("Frsot", guid: "1"), item("Frost", link: "http://a.test/frost", guid: "1", day: 1 + 2 / day)),
        (
            item("My dotfles", guid: "http://a.test/now", text: "How I keep them."),
            item("My old dotfles", guid: "http://a.test/now", day: 2, text: "How I keep them, now.")
        ),
        (
            item("Live", link: "http://a.test/?p=7", guid: "http://a.test/?p=7", text: "A."),
            item("It is over", link: "http://a.test/?p=7", guid: "http://a.test/?p=7", day: 2, text: "B.")
        ),
        (
            item("Frost", link: "http://a.test/7", text: "3 views"),
            item("Frost", link: "http://a.test/7", day: 2, text: "4 views")
        ),
        (item("港の朝は今日も静かでした", day: nil, text: "晴"), item("港の朝は今日も静かでしたね", day: nil, text: "曇")),
        (
            item("Frost", link: "http://a.test/frost", text: "See http://a.test/ice"),
            item("Frost", link: "http://b.test/frost", text: "See http://b.test/ice")
        ),
        (item("Frost", link: nil), item("Frost", link: nil, day: 2)),
        (item("Frost", text: "Cold."), item("Frost", link: "http://b.test/frost", text: "Cold.")),
        (item("Frost", guid: "http://a.test/?p=1"), item("Ice", guid: "https://www.a.test/?p=1&amp;utm_medium=rss")),
        (item("Frost", guid: "x7", text: "Cold."), item("Frost", guid: "k2", text: "Cold.")),
        (item("Frost"), item("Frost", link: "http://b.test/now")),
        (item("Frost (2 replies)", day: nil), item("Frost (3 replies)", day: nil)),
        (
            item("Frost", day: nil, text: "Cold.", audio: "1.mp3?key=a"),
            item("Frost", day: nil, text: "Cold.", audio: "1.mp3?key=b")
        ),
        (
            item("Live", link: "http://a.test/7", guid: "http://a.test/7", text: "A."),
            item("It is over", link: "http://a.test/7", guid: "http://a.test/7", day: 2, text: "B.")
        ),
    ])
    func aChangedPostKeepsItsIDAndMarks(old: String, new: String) async throws {
        try await device.fetch(old)
        try await device.markAll(.read)
        let before = try await device.items().map(\.key)
        try await device.fetch(new)
        #expect(try await device.items().map(\.key) == before)
        #expect(try await device.unreadTitles() == [])
    }

    @Test func anIDThatIsSharedForAWhileStaysWithItsPost() async throws {
        let first = item("First", guid: "x", text: "A.")
        let second = item("Second", guid: "x", day: 2, text: "B.")
        try await device.fetch(first)
        try await device.markAll(.read)
        try await device.fetch(second, first)
        try await device.fetch(second)
        try await device.fetch(item("Third", guid: "x", day: 3, text: "C."))
        #expect(try await device.titles() == ["First", "Second", "Third"])
        #expect(try await device.unreadTitles() == ["Second", "Third"])
    }

    @Test func aPostWhoseDateCanNoLongerBeReadIsNotRepeated() async throws {
        func post(zone: String) -> String {
            "<item><title>Frost</title><pubDate>2 Mar 2020 12:00 \(zone)</pubDate></item>"
        }
        try await device.fetch(post(zone: "JST"))
        try await device.markAll(.read)
        try await device.fetch(post(zone: "Asia/Tokyo"))
        #expect(try await device.items().map(\.isRead) == [true])
    }

    @Test func aScraperThatMakesUpIDsAndDatesRepeatsNothing() async throws {
        for run in 1...3 {
            try await device.fetch(
                item("One", link: "http://a.test/1", guid: "a\(run)", day: Double(run)),
                item("Two", link: "http://a.test/2", guid: "b\(run)", day: Double(run)))
        }
        #expect(try await device.titles() == ["One", "Two"])
    }

    @Test func aScraperThatMakesUpIDsAndCountsViewsRepeatsNothing() async throws {
        for run in 1...3 {
            try await device.fetch(
                item("One", link: "http://a.test/1", guid: "a\(run)", text: "\(run) views"),
                item("Two", link: "http://a.test/2", guid: "b\(run)", text: "\(run) views"))
        }
        #expect(try await device.titles() == ["One", "Two"])
    }

    @Test func statusPostsThatRecurAreAllKept() async throws {
        for run in 1...2 {
            try await device.fetch(
                item("Down", guid: "d\(run)", day: Double(run)), item("Up", guid: "u\(run)", day: Double(run)))
        }
        #expect(try await device.titles() == ["Down", "Down", "Up", "Up"])
    }

    @Test func idsThatChangedOnceAreReliedOnAgain() async throws {
        let other = item("Other", link: "http://a.test/other", guid: "new-0")
        try await device.fetch(item("Down", guid: "old-1"), item("Other", link: "http://a.test/other", guid: "old-0"))
        try await device.fetch(item("Down", guid: "new-1"), other)
        try await device.fetch(item("Down", guid: "new-2", day: 2), other)
        #expect(try await device.titles() == ["Down", "Down", "Other"])
    }

    @Test func aCopyThatDiffersOnlyInTrackingIsDropped() async throws {
        try await device.fetch(item("Frost"), item("Frost", link: "http://a.test/now?utm_source=mail"))
        #expect(try await device.items().count == 1)
    }

    @Test func atomEntriesThatShareOnlyAnIDAndALinkAreAllKept() async throws {
        let entries = ["Frost", "Thaw"].map {
            #"<entry><id>x</id><link href="http://a.test/now"/><title>\#($0)</title><content>\#($0).</content></entry>"#
        }
        try await device.fetch()
        device.web.answer("a") { _ in .ok(#"<feed xmlns="http://www.w3.org/2005/Atom">\#(entries.joined())</feed>"#) }
        try await device.refresh()
        #expect(try await device.titles() == ["Frost", "Thaw"])
    }

    @Test func aTitleThatComesRoundAgainIsANewPost() async throws {
        let days = (1...4).map { item($0 % 2 == 0 ? "Even" : "Odd", day: Double($0), text: "Day \($0).") }
        for first in 0..<3 { try await device.fetch(days[first + 1], days[first]) }
        #expect(try await device.items().count == 4)
    }

    @Test func aPrunedPostsMarkDoesNotPassToTheNextUnderItsLink() async throws {
        try await device.fetch(item("Frost", text: "Cold."))
        try await device.markAll(.read)
        try await device.fetch(item("Other", link: "http://a.test/other"))
        try await device.live(days: 365)
        try #require(try await device.titles() == ["Other"])
        try await device.fetch(item("Thaw", day: 370, text: "Mild."))
        #expect(try await device.unreadTitles() == ["Other", "Thaw"])
    }

    @Test func aPreviewDoesNotShowAnOldPostsMarksOnANewOne() async throws {
        try await device.fetch(item("Frost", text: "Cold."))
        try await device.markAll(.read)
        device.web.answer("a") { _ in .ok("<rss><channel>\(item("Thaw", day: 2, text: "Mild."))</channel></rss>") }
        let preview = try await device.host.previews.preview(Publishers.address(of: "a"))
        #expect(preview.items.map(\.isRead) == [false])
    }

    @Test func aPostGoesByTheIDThatALaterDeviceKnowsItBy() async throws {
        try await device.fetch(item("P", link: "https://a.test/1", guid: "old"))
        try await device.fetch(item("P", link: "https://a.test/1", guid: "new"))
        let laptop = try device.neighbour()
        try await laptop.fetch(item("P", link: "https://a.test/1", guid: "new"))
        let laterID = try #require(try await laptop.items().first).key.description
        let post = try #require(try await device.items().first)
        #expect(post.key.description != laterID)
        #expect(try await device.host.itemResolver.target(laterID).key == post.key)
    }

    @Test func marksReachADeviceThatFirstMeetsAPostAfterItsIDChanged() async throws {
        func post(_ number: Int, _ scheme: String) -> String {
            item("P\(number)", link: "\(scheme)://a.test/\(number)", guid: "\(scheme)://a.test/?p=\(number)")
        }
        func mark(_ mark: Marks.Mark, _ title: String, on device: Device) async throws {
            try await device.host.marks.set(mark, on: device.items().filter { $0.title == title }.map(\.key))
        }
        try await device.fetch(post(1, "http"), post(2, "http"), post(3, "http"))
        try await mark(.read, "P1", on: device)
        try await mark(.saved, "P1", on: device)
        try await device.fetch(post(1, "https"), post(2, "https"), post(3, "https"))
        let laptop = try device.neighbour()
        try await laptop.fetch(post(1, "https"), post(2, "https"), post(3, "https"))
        try await mark(.read, "P2", on: laptop)
        try await device.sync(with: laptop)
        for each in [device, laptop] {
            #expect(try await each.titles() == ["P1", "P2", "P3"])
            #expect(try await each.unreadTitles() == ["P3"])
            #expect(try await each.titles(.saved) == ["P1"])
        }

        device.clock.advance(by: hour)
        try await mark(.unsaved, "P1", on: laptop)
        try await mark(.unread, "P2", on: device)
        try await device.sync(with: laptop)
        for each in [device, laptop] {
            #expect(try await each.unreadTitles() == ["P2", "P3"])
            #expect(try await each.titles(.saved) == [])
        }
    }

    @Test func madeUpIDsDoNotFillTheLogOfChoices() async throws {
        try await device.fetch(item("Frost", guid: "0"))
        try await device.markAll(.read)
        for run in 1...10 { try await device.fetch(item("Frost", guid: "\(run)")) }
        let library = Library(file: device.folder / "home/library.db", clock: device.clock)
        #expect(try await library.read { try $0.choices.standing(.read).count } == 2)
    }

    @Test(
        arguments: [
            ("7.mp3?key=a", "7.mp3?key=b", 1.0, 1), ("a/7.mp3", "b/7.mp3", 1, 1), ("a.mp3", "b.mp3", 1.001, 1),
            ("nine.mp3", "ten.mp3", 1, 2), ("play.php?id=1", "play.php?id=2", 1, 2),
            ("nine/sound.mp3", "ten/sound.mp3", 1, 2),
        ], ["http://a.test/now", nil])
    func anEpisodeWithANewIDAndAddressIsKnownByItsFileOrTime(
        change: (before: String, after: String, day: Double, rows: Int), link: String?
    ) async throws {
        for (id, audio) in [("1", change.before), ("2", change.after)] {
            try await device.fetch(item("News", link: link, guid: id, day: change.day, text: "Notes.", audio: audio))
        }
        #expect(try await device.items().count == change.rows)
    }
}
