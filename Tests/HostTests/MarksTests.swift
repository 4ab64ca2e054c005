import AggKit
import HostShortcuts
import Model
import Platform
import StandIn
import Support
import Testing

@testable import Host

struct MarksTests {
    private let device: Device
    private var host: Aggregator { device.host }

    init() async throws {
        device = try Device()
        try await device.follow("a", "one", "two")
        try await device.follow("b", "three")
    }

    @Test func undoRestoresOnlyWhatTheStepChanged() async throws {
        try await device.mark(.read, "one")
        let result = try await host.marks.set(.read, where: Query("feed:a"))
        #expect([result.matched, result.changed] == [2, 1])
        #expect(try await host.undoHistory.undo() == "marking 1 item read")
        #expect(try await device.titles(.found("is:read")) == ["one"])
        #expect(try await host.undoHistory.undo() == "marking 1 item read")
        #expect(try await device.titles(.found("is:read")) == [])
    }

    @Test func theCopiesOfAStoryAreCountedHoweverFarApartTheyAreNamed() async throws {
        try await device.follow("c", "one")
        let copies = try await host.timeline.keys(matching: Query("title:one"))
        try #require(copies.count == 2)
        let others = (1..<5000).map { ItemKey("hn:\($0)") }
        let result = try await host.marks.set(.read, on: [copies[0]] + others + [copies[1]])
        #expect(result.changed == 5001)
        #expect(try await host.undoHistory.undo() == "marking \(5001.counting("item")) read")
    }

    @Test(arguments: [Marks.Mark.unread, .unsaved])
    func aMarkingThatChangesNothingOffersNoUndo(mark: Marks.Mark) async throws {
        _ = try await host.subscriptions.remove(["b"])
        #expect(try await host.marks.set(mark, where: Query("feed:a")).undo == nil)
        #expect(try await host.undoHistory.undo() == "removing b")
    }

    @Test func mutingTwiceIsOneStep() async throws {
        #expect(try await host.filters.mute("one").undo != nil)
        #expect(try await host.filters.mute("one").undo == nil)
        _ = try await host.undoHistory.undo()
        #expect(try await device.titles() == ["one", "three", "two"])
    }

    @Test func anOfferIsForItsOwnStepWhateverOtherProcessesDo() async throws {
        let offer = try await host.marks.readAll(in: ShownList(.timeline)).undo
        _ = try await device.process().subscriptions.remove(["b"])
        #expect(try await host.undoHistory.undo(offer) == "marking 3 items read")
        #expect(try await host.undoHistory.undo(offer) == nil)
        #expect(try await device.feeds().map(\.title) == ["a"])
    }

    @Test func anOfferSurvivesARepair() async throws {
        let offer = try await host.filters.mute("one").undo
        try await host.finish()
        try host.home.library.write([UInt8](repeating: 0xAA, count: 5000) + host.home.library.read().dropFirst(5000))
        #expect(try await host.libraryDoctor.examine().count == 1)
        #expect(try await host.undoHistory.undo(offer) == "muting one")
    }

    @Test func anOfferThatWasLostWithItsLibraryNamesNoLaterStep() async throws {
        let offer = try await host.filters.mute("one").undo
        try await host.finish()
        try host.home.library.write("")
        device.clock.advance(by: 1)
        #expect(try await host.libraryDoctor.examine().count == 1)
        _ = try await host.filters.mute("two")
        #expect(try await host.undoHistory.undo(offer) == nil)
    }

    @Test func onlyTheLastStepsAreKept() async throws {
        for number in 0...UndoHistory.largeStepLimit { _ = try await host.filters.mute("word\(number)") }
        while try await host.undoHistory.undo() != nil {}
        #expect(try await host.filters.mutes() == ["word0"])
    }

    @Test func readingWhatIsOlderSparesTheRest() async throws {
        device.clock.advance(by: 8 * day)
        let old = try await device.titles(.found("before:1w"))
        try await device.follow("c", "four")
        #expect(try await host.marks.readAll(in: ShownList(.timeline), before: .weekAgo).changed == 3)
        #expect(try await device.titles(.found("is:read")) == old)
    }

    @Test func readingSomeRowsIsOneStepThatSparesThoseAlreadyRead() async throws {
        let one = try await device.item("one")
        let rows = try await [one, device.item("two"), device.item("three")].compactMap(\.ref)
        try await host.marks.set(.read, on: [one.key])
        #expect(try await host.marks.read(rows: rows).changed == 2)
        _ = try await host.undoHistory.undo()
        #expect(try await device.titles(.found("is:read")) == ["one"])
    }

    @Test func readingAllSparesWhatHasNotBeenShown() async throws {
        _ = try await host.marks.readAll(in: ShownList(.timeline, withheld: [device.item("two").key]))
        #expect(try await device.titles(.found("is:unread")) == ["two"])
    }

    @Test(arguments: [(Selection.Order.mix, ["dropped"]), (.new, []), (.old, []), (.top, [])])
    func readingARankingTakesInWhatHasLeftItOnlyIfTheOrderShowsThat(order: Selection.Order, unread: [String])
        async throws
    {
        let (ranked, dropped) = (Item(id: "1", title: "ranked"), Item(id: "2", title: "dropped"))
        device.toy.change { $0.pages = [[ranked, dropped]] }
        let feed = try await host.subscriptions.add("toy:top").feed
        device.toy.change { $0.pages = [[ranked]] }
        try await device.refresh()
        var list = ShownList(.feed(feed.key))
        list.order = order
        _ = try await host.marks.readAll(in: list)
        #expect(try await device.titles(.found("feed:toy is:unread")) == unread)
    }

    @Test func undoingTheRemovalOfALongDeadFeedBringsItsItemsBack() async throws {
        device.clock.advance(by: 100 * day)
        _ = try await host.subscriptions.remove(["b"])
        try await device.refresh()
        _ = try await host.undoHistory.undo()
        #expect(try await device.titles() == ["one", "three", "two"])
    }

    @Test func undoingARemovalLeavesAFeedThatWasAddedAgainAlone() async throws {
        let removal = try await host.subscriptions.remove(["b"])
        try await device.follow("b", "three", edit: FeedEdit(name: "New"))
        #expect(try await host.undoHistory.undo(removal.undo) == "removing b")
        #expect(try await device.feeds().map(\.title) == ["a", "New"])
    }

    @Test(arguments: [true, false])
    func aFeedThatIsAddedAgainHasNoneOfItsOldOptions(isImported: Bool) async throws {
        let address = Publishers.address(of: "b")
        _ = try await host.subscriptions.edit(address, FeedEdit(name: "Old", addedTags: ["old"], wantsFullText: true))
        _ = try await host.subscriptions.remove([address])
        if isImported {
            try await device.importText(#"<opml><body><outline xmlUrl="\#(address)"/></body></opml>"#)
        } else {
            try await device.follow("b", "three")
        }
        #expect(try await device.feeds().last?.options == FeedOptions())
    }

    @Test func aStoryIsSavedWhicheverCopyHoldsTheBookmark() async throws {
        try await device.mark(.saved, "one")
        try await device.follow("c", Post("copy", link: Post("one").link))
        #expect(try await device.titles(.found("feed:c is:saved")) == ["copy"])
        #expect(try await host.marks.set(.unsaved, where: Query("feed:c")).changed == 1)
        #expect(try await device.titles(.saved) == [])
        _ = try await host.undoHistory.undo()
        #expect(try await device.titles(.saved) == ["one"])
    }

    @Test func anItemOnShowCanBeSavedAfterItHasLeftTheLibrary() async throws {
        let shown = try await device.item("three")
        _ = try await host.subscriptions.remove(["b"])
        try await device.live(days: 100)
        #expect(try await device.titles(.found("three")) == [])
        try await host.marks.set(.saved, on: shown)
        #expect(try await device.titles(.saved) == ["three"])
    }

    @Test func aFeedIsNotTakenForAnItem() async throws {
        let error = await #expect(throws: AggError.self) { try await host.itemLoader.markable(named: "a", for: .read) }
        #expect(error?.reason == .feedInsteadOfItem("a"))
    }

    @Test func mutesAndViewsAreCheckedAsTheyAreMade() async throws {
        let filters = host.filters
        #expect(await #expect(throws: AggError.self) { try await filters.mute("feed:z") }?.reason == .unknownFeed)
        #expect(await #expect(throws: AggError.self) { try await filters.mute("tag:z") }?.reason == .unknownTag)
        #expect(await #expect(throws: AggError.self) { try await filters.unmute("z") }?.reason == .unknownMute)
        #expect(
            await #expect(throws: AggError.self) { try await filters.removeView(named: "z") }?.reason == .unknownView)
        let error = await #expect(throws: AggError.self) { try await filters.saveView(View(name: "a", query: "word")) }
        #expect(error?.problem.contains("could be taken for a feed") == true)
        #expect(try await host.undoHistory.steps().map(\.summary) == ["subscribing to b", "subscribing to a"])
    }

    @Test func twoOpenReadersKeepEachOthersSettings() async throws {
        let start = try await host.places.uiState()
        var terminal = start
        var web = start
        web.isUnreadOnly = true
        web.openFolders = ["news"]
        try await host.places.remember(web, after: start)
        terminal.order = .new
        terminal.openFolders = ["blogs"]
        try await host.places.remember(terminal, after: start)
        let kept = try await host.places.uiState()
        #expect(kept.isUnreadOnly && kept.order == .new && kept.openFolders == ["news", "blogs"])
    }

    @Test(arguments: [("a, b, c", ["a, b", "c"]), ("extra, bob", ["extra", "bob"]), (" , c,a,b", ["c", "a, b"])])
    func aTagWithACommaSurvivesAnEditOfTheLine(line: String, tags: [String]) {
        #expect(FeedOptions(tags: ["a, b"]).readingTags(in: line) == tags)
    }

    @Test func theSidebarCountsEachPlaceAndForgetsOneThatHasGone() async throws {
        _ = try await host.subscriptions.edit("a", FeedEdit(addedTags: ["News"]))
        _ = try await host.subscriptions.edit("b", FeedEdit(addedTags: ["news"]))
        try await host.filters.saveView(View(name: "ts", query: "t*"))
        try await device.mark(.read, "two")
        let rows = try await host.places.rows().map { "\($0.title) \($0.unread)" }
        #expect(rows == ["Timeline 2", "Saved 0", "Inbox 0", "History 0", "ts 1", "News 2", "a 1", "b 1"])

        try await host.places.remember(.view("ts"))
        #expect(try await host.places.remembered() == .view("ts"))
        try await host.filters.removeView(named: "ts")
        #expect(try await host.places.remembered() == nil)
    }

    @Test func aPlaceIsStoredAsItWasReleased() throws {
        #expect(try Place(json: #"{"feed":{"_0":"hn:top"}}"#.utf8) == .feed(FeedKey("hn:top")))
    }
}
