import AggKit
import HostShortcuts
import Library
import Model
import Platform
import SQLite
import StandIn
import Support
import Testing

@testable import Host

struct SubscriptionTests {
    private let device: Device
    private var host: Aggregator { device.host }
    private var trace: Path { device.folder / "ran" }
    private var command: String { "exec:touch \(trace)" }

    init() throws { device = try Device() }

    private func archive(key: String, address: String) throws -> String {
        let value = #"{"address":"\#(address)","tags":[],"full_text":false}"#
        return try Archive(choices: [Choice(kind: .subscription, key: key, value: value, stamp: 1 << 43)]).text()
    }

    // MARK: Commands and files

    @Test func aPasswordMayHoldASpace() async throws {
        let device = try Device()
        device.web.publish("a", ["one"])
        let request = TimelineRequest(
            Selection(.subscriptions), names: ["http://ann lee:open sesame@a.test/feed"], tags: [])
        let list = try await device.host.refresher.freshen(request)
        #expect(list.report.outcomes.keys.map(\.description) == ["http://a.test/feed"])
        #expect(device.web.network.answeredRequests.map(\.url) == ["http://ann%20lee:open%20sesame@a.test/feed"])
    }

    @Test(arguments: [true, false])
    func aBackupCannotHideACommandBehindAnotherId(isSubscribed: Bool) async throws {
        if isSubscribed { try await device.follow("a", "one") }
        let report = try await device.importText(archive(key: Publishers.address(of: "a"), address: command))
        try await device.refresh()
        #expect(!trace.exists)
        #expect(report.skipped.count == 1)
    }

    @Test func anImportedCommandRunsOnlyOnceItIsEnabled() async throws {
        let report = try await device.importText(archive(key: command, address: command))
        #expect(report.switchedOff == [FeedKey(command)])
        _ = try await host.subscriptions.remove([command])
        _ = try await host.undoHistory.undo()
        _ = try await host.refresher.refresh(names: [command], isForced: true)
        #expect(!trace.exists)

        _ = try await host.subscriptions.edit(command, FeedEdit(isEnabled: true))
        try await device.importText(archive(key: command, address: command))
        try await device.refresh()
        #expect(trace.exists)
    }

    @Test func addingAnAddressDoesNotEnableACommandThatHasItForAName() async throws {
        try await device.importText(#"<opml><outline text="http://a.test/feed" xmlUrl="\#(command)"/></opml>"#)
        #expect(try await device.follow("a", "one").address == .web(url: "http://a.test/feed"))
        _ = try await host.subscriptions.edit(command, FeedEdit(name: "Blog"))
        #expect(
            await #expect(throws: AggError.self) { try await host.subscriptions.add("Blog") }?.reason == .switchedOff)
        #expect(!trace.exists)
    }

    @Test(arguments: [true, false])
    func anImportedCommandIsNoMoreThanItsIdShows(isOPML: Bool) async throws {
        let shown = "exec:sh -c 'echo http://a.test/feed'"
        let hidden = "exec:sh -c 'echo http://;evil;@a.test/feed'"
        try await device.importText(
            isOPML ? #"<opml><outline xmlUrl="\#(hidden)"/></opml>"# : archive(key: shown, address: hidden))
        #expect(try await device.feeds().map(\.address.description) == [shown])
        #expect(try host.home.headers.readText()?.contains("evil") != true)
    }

    @Test func anAtSignIsNotAlwaysAPassword() async throws {
        let listed = ["absent:ann@m.test", "a.test/feed?q=from:a@b", "http://nas:8080/@ann"]
        let outlines = listed.map { "<outline xmlUrl=\"\($0)\"/>" }
        #expect(try await device.importText("<opml>\(outlines.joined())</opml>").added == 3)

        device.web.network.answer("https://b.test/feed?t=12:00&mail=a@b") { _ in Publishers.rss("b", ["one"]) }
        #expect(try await host.previews.preview("b.test/feed?t=12:00&mail=a@b").title == "b")
        _ = try await host.filters.mute(#""ssh://git@code.test""#)
        #expect(try await host.filters.mutes() == [#""ssh://git@code.test""#])
    }

    @Test func anImportedFileIsSwitchedOffToo() async throws {
        let report = try await device.importText(#"<opml><outline xmlUrl="file:///etc/hostname"/></opml>"#)
        #expect(report.switchedOff == [FeedKey("file:///etc/hostname")])
        #expect(try await device.feeds().map(\.isEnabled) == [false])
    }

    @Test func aRemoteCallerCanNeitherNameNorEnableACommand() async throws {
        let remote = try device.process { $0.caller = .remote }
        let request = TimelineRequest(Selection(.subscriptions), names: [command])
        await #expect(throws: AggError.localFeedRefused) { try await remote.subscriptions.add(command) }
        await #expect(throws: AggError.localFeedRefused) { try await remote.previews.preview(command) }
        await #expect(throws: AggError.localFeedRefused) { try await remote.refresher.freshen(request) }

        try await device.importText(archive(key: command, address: command))
        await #expect(throws: AggError.localFeedRefused) { try await remote.subscriptions.add(command) }
        await #expect(throws: AggError.localFeedRefused) {
            try await remote.subscriptions.edit(command, FeedEdit(isEnabled: true))
        }
        #expect(!trace.exists)
    }

    // MARK: Addresses

    @Test(arguments: [
        "http://me:hun/ter2@a.test/feed", "https://me:hun#ter2@a.test/", "ftp://me:hun/ter2@a.test/",
        "http:/me:hunter2@a.test/", "me:hunter2@a.test/feed", "feed://me:hun/ter2@a.test/",
        "http://me:12#hunter2@a.test/",
    ])
    func aMalformedAddressIsNotPrintedWithItsPassword(address: String) async throws {
        let messages = [
            await #expect(throws: AggError.self) { try await host.subscriptions.add(address) },
            await #expect(throws: AggError.self) { try await host.subscriptions.remove([address]) },
            await #expect(throws: AggError.self) { try await host.itemResolver.target(address) },
            await #expect(throws: AggError.self) { try await host.filters.mute("feed:" + address) },
            try await device.importText("<opml><outline xmlUrl=\"\(address)\"/></opml>").skipped.first,
        ]
        for message in messages {
            #expect(message?.description.contains("hun") == false)
            #expect(message?.description.contains("ter2") == false)
        }
    }

    @Test func aFeedLinkMeansTheSameAddedOrImported() async throws {
        device.web.network.answer("https://a.test/feed") { _ in Publishers.rss("a", ["one"]) }
        _ = try await host.subscriptions.add("feed://a.test/feed")
        let report = try await device.importText(#"<opml><outline xmlUrl="feed://a.test/feed"/></opml>"#)
        #expect(report.alreadySubscribed == 1)
    }

    @Test func aWrongNewPasswordChangesNothing() async throws {
        device.web.answer("a") { request in
            request.url.contains("u:right@") ? Publishers.rss("a", ["one"]) : HTTPResponse(url: "", status: 401)
        }
        let before = try await host.subscriptions.add("http://u:right@a.test/feed").feed
        let error = await #expect(throws: AggError.self) {
            try await host.subscriptions.add("http://u:wrong@a.test/feed")
        }
        #expect(error?.problem.contains("HTTP 401") == true)
        #expect(try await device.feeds() == [before])
    }

    @Test func anAmbiguousNameIsNotAnUnknownOne() async throws {
        try await device.follow("a", "one", edit: FeedEdit(name: "Blog", addedTags: ["daily"]))
        try await device.follow("b", "two", edit: FeedEdit(name: "Blog"))
        var reasons: [Reason?] = []
        for name in ["Blog", "Blot", "daily"] {
            reasons.append(await #expect(throws: AggError.self) { try await host.subscriptions.add(name) }?.reason)
        }
        #expect(reasons == [nil, .unknownName("Blot"), .tagInsteadOfFeed("daily")])
    }

    @Test func aTagIsOneTagInAnyLetterCase() async throws {
        let feed = try await device.follow("a", "one", edit: FeedEdit(addedTags: ["News", "news", "art"]))
        #expect(feed.options.tags == ["News", "art"])
        #expect(try await host.subscriptions.edit("a.test", FeedEdit(removedTags: ["NEWS"])).options.tags == ["art"])
    }

    // MARK: Backups

    @Test func aBackupRestoresEveryChoiceButNoPasswordAndNoStepOfUndo() async throws {
        device.web.publish("a", ["one", "two"])
        _ = try await host.subscriptions.add(
            "http://u:secret@a.test/feed", with: FeedEdit(name: "Mine", addedTags: ["x"]))
        try await device.mark(.read, "one")
        try await device.mark(.saved, "two")
        _ = try await host.filters.mute("noise")
        try device.set(.retention, to: "30d")
        let backup = try await host.backupText()
        #expect(!backup.contains("secret"))
        #expect(try await host.exporter.backup { _ in }.withoutPasswords.map(\.title) == ["Mine"])

        let other = try device.neighbour()
        try await other.importText(backup)
        try await other.refresh()
        #expect(try await other.feeds().map(\.options) == [FeedOptions(name: "Mine", tags: ["x"])])
        #expect(try await other.titles(.found("is:read")) == ["one"])
        #expect(try await other.titles(.saved) == ["two"])
        #expect(try await other.host.filters.mutes() == ["noise"])
        #expect(other.host.settings[.retention] == 30 * day)
        #expect(try await other.host.undoHistory.undo() == nil)
    }

    @Test func aPasswordInAQueryOrABackupGoesNoFurther() async throws {
        let address = "http://u:secret@a.test/feed"
        try await device.importText(archive(key: Publishers.address(of: "a"), address: address))
        _ = try await host.filters.mute("feed:" + address)
        try await host.filters.saveView(View(name: "mine", query: "feed:" + address))
        #expect(try await !host.backupText().contains("secret"))
        #expect(try await host.filters.mutes() == ["feed:http://a.test/feed"])
        #expect(try await device.credentials() == "u:secret")
        try await host.filters.unmute("feed:" + address)
    }

    @Test func aBackupHoldsNoRawControls() async throws {
        let text = "a \u{9B}31m b \u{202E} c"
        device.toy.change { $0.pages = [[Item(id: "1", title: "Title", body: .text(text))]] }
        _ = try await host.subscriptions.add("toy:top")
        try await host.marks.set(.saved, on: [ItemKey("toy:1")])
        let backup = try await host.backupText()
        #expect(!backup.unicodeScalars.contains { $0.isControl && $0 != "\n" })

        let other = try device.neighbour()
        try await other.importText(backup)
        #expect(try await other.host.itemLoader.item(named: "toy:1").item.body?.content == text)
    }

    @Test func whatCannotBeUnderstoodIsSkippedAndTheRestComesIn() async throws {
        let report = try await device.importText(
            """
            {"format": 1, "settings": {"sync-folder": "/elsewhere", "timeout": "9", "colour": "red"},
             "choices": [{"kind": "wish", "key": "r", "stamp": 1}, {"kind": "mute", "key": "one", "value": "", "stamp": 1}],
             "more_choices": [{"kind": "mute", "key": "two", "value": "", "stamp": 2}]}
            """)
        #expect(report.skipped.count == 3)
        #expect(try await host.filters.mutes() == ["one", "two"])
        #expect(host.settings.current.chosen == ["timeout": "9"])
    }

    @Test(arguments: [(#"{"format": 3}"#, "newer"), (#"{"format": 1, "choi"#, "incomplete"), ("hello", "not OPML")])
    func aFileThatCannotBeImportedSaysWhy(text: String, cause: String) async throws {
        let error = await #expect(throws: AggError.self) { try await device.importText(text) }
        #expect(error?.problem.contains(cause) == true)
    }
}
