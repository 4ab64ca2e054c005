import AggKit
import HostShortcuts
import Imaging
import Library
import Model
import Platform
import SQLite
import StandIn
import Support
import Testing

@testable import Host

/// Logging out and clearing the history. ``FeedErasureTests`` has the removal of a private feed.
struct ErasureTests {
    private let device: Device
    private var host: Aggregator { device.host }
    private var pictures: PictureCache { PictureCache(folder: host.home.pictures, clock: device.clock) }

    init() throws {
        device = try Device()
        device.web.network.answer("http://www.toy.test/login") { _ in .ok("") }
    }

    /// Follows the toy source as a user who is shown one private post, and has the index take it in.
    private func seePrivatePost() async throws {
        var post = Item(id: "2", title: "diagnosis", url: "http://story.test/2", image: "http://story.test/scan.png")
        post.body = .text("zanzibar " + String(repeating: "is a word ", count: 100))
        post.isPrivate = true
        device.toy.change { $0.pages = [[ToySource.story, post]] }
        try await host.accounts.logIn(to: "toy", as: "ann")
        _ = try await host.subscriptions.add("toy:home")
        #expect(try await device.titles(.found("zanzibar")) == ["diagnosis"])
        #expect(try device.traces(of: "zanzibar").contains("search"))
    }

    private func keepPicture(at address: String) throws {
        try pictures.keep(Picture(size: PixelSize(width: 1, height: 1), file: [1]), at: address, limit: 100_000)
    }

    private func clearHistory() async throws -> Int {
        try await host.history.forget(#require(await host.timeline.selection(for: .history)))
    }

    // MARK: Logging out

    @Test func aLogoutErasesPrivatePostsBesideAnotherProcess() async throws {
        let other = try device.process()
        try await seePrivatePost()
        #expect(try await other.library.read { try $0.items.count() } == 2)
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try device.traces(of: "zanzibar") + device.traces(of: "diagnosis") == [])
        #expect(try await device.titles(.found("whole")) == ["Whole"])
        try await other.finish()
    }

    @Test func aLogoutErasesAPrivatePostThatWasPrunedEarlier() async throws {
        try await seePrivatePost()
        try keepPicture(at: "text http://story.test/scan.png")
        try keepPicture(at: "thumbnail http://story.test/1.png")
        device.toy.change { $0.pages = [[ToySource.story]] }
        try await device.live(days: 100)
        #expect(try await device.titles(.found("zanzibar")) == [])

        _ = try await host.accounts.logOut(of: "toy")
        #expect(try device.traces(of: "zanzibar") + device.traces(of: "scan.png") == [])
        #expect(pictures.picture(at: "thumbnail http://story.test/1.png") != nil)
    }

    @Test func aLogoutErasesPrivateCommentsAndWhatADraftQuotes() async throws {
        try await seePrivatePost()
        var comment = Comment(id: "c1", body: .text("quokka"))
        comment.isPrivate = true
        device.toy.change { $0.comments = [comment] }
        try await readThread(of: "toy:1")
        #expect(try device.traces(of: "quokka").contains("comment_search"))
        let draft = try await host.replies.draft(.reply, for: ItemTarget(key: ItemKey("toy:2")))
        try draft.write("My answer")
        _ = try await host.replies.preparedForEditor(draft)

        _ = try await host.accounts.logOut(of: "toy")
        #expect(try device.traces(of: "quokka") + device.traces(of: "zanzibar") == [])
        #expect(try draft.text() == "My answer")
    }

    @Test func aLogoutErasesARemovedBookmarkAndItsStepSaysSo() async throws {
        try await seePrivatePost()
        let post = try await host.itemLoader.item(named: "toy:2")
        try await host.marks.set(.saved, on: [post.key])
        try await host.marks.set(.unsaved, on: [post.key])
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try device.traces(of: "zanzibar") + device.traces(of: "diagnosis") == [])
        let error = await #expect(throws: AggError.self) { try await host.undoHistory.undo() }
        #expect(error?.problem.contains("erased") == true)
    }

    @Test func aBookmarkOutlivesALogoutWithItsPicture() async throws {
        try await seePrivatePost()
        try keepPicture(at: "http://story.test/scan.png")
        try await host.marks.set(.saved, on: [ItemKey("toy:2")])
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try await device.titles(.found("zanzibar")) == ["diagnosis"])
        #expect(pictures.entries.count == 1)
    }

    @Test func aLogoutDeletesTheCopiesOfUpgradesAndRepairs() async throws {
        try await seePrivatePost()
        for suffix in [".format-3.backup", ".damaged-1", ".damaged-1-wal", ".new"] {
            try (host.home.library + suffix).write("zanzibar")
        }
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try device.traces(of: "zanzibar") == [])
    }

    @Test func aLogoutWithoutALoginSparesThoseCopies() async throws {
        try await device.follow("a", "one")
        let copies = [".format-3.backup", ".damaged-1"].map { host.home.library + $0 }
        for copy in copies { try copy.write("old") }
        _ = try await host.accounts.logOut(of: "toy")
        #expect(copies.allSatisfy { $0.exists })
    }

    @Test func aLogoutLeavesThePublicPostsOfAFeedWhoseRemovalCanBeUndone() async throws {
        try await seePrivatePost()
        _ = try await host.subscriptions.remove(["toy:home"])
        _ = try await host.accounts.logOut(of: "toy")
        _ = try await host.undoHistory.undo()
        #expect(try await device.titles() == ["Whole"])
    }

    @Test(arguments: [true, false])
    func aLogoutForgetsAVisitedListButNotWhatWasOpenedFromIt(wasOpened: Bool) async throws {
        try await host.accounts.logIn(to: "toy", as: "ann")
        device.toy.change { $0.pages = [[ToySource.story]] }
        _ = try await host.refresher.refresh(names: ["toy:search/quokka"], isForced: true)
        if wasOpened { try await host.history.noteOpened(host.itemLoader.item(named: "toy:1")) }
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try await device.titles(.history) == (wasOpened ? ["Whole"] : []))
        #expect(try device.traces(of: "quokka").isEmpty == !wasOpened)
    }

    @Test func theNextRunFinishesALogoutThatWasInterrupted() async throws {
        try await seePrivatePost()
        let sources = host.sources
        await #expect(throws: CancellationError.self) {
            try await host.eraser.logOut(of: "toy") {
                try sources.logins.set(nil, for: "toy")
                throw CancellationError()
            }
        }
        try await device.restart()
        try await host.eraser.resume()
        #expect(try device.traces(of: "zanzibar") == [])
        #expect(PendingErasure(folder: host.home.data).isEmpty)
    }

    @Test func aReadThatHoldsUpTheLogIsSaidAndOutlasted() async throws {
        try await seePrivatePost()
        let reader = try DatabaseConnection(file: host.home.library)
        try reader.execute("BEGIN; SELECT count(*) FROM items")
        let error = await #expect(throws: AggError.self) { try await host.accounts.logOut(of: "toy") }
        #expect(error?.problem.contains("not fully erased yet") == true)
        #expect(try host.accounts.loggedInSources() == [])

        try reader.execute("COMMIT")
        try await host.eraser.resume()
        #expect(try device.traces(of: "diagnosis") == [])
    }

    @Test func anUpgradesCopyExpires() async throws {
        try await device.follow("a", "one")
        let copy = host.home.library + ".format-3.backup"
        try copy.write("old")
        try copy.touch(at: device.clock.now)
        try await device.live(days: 20)
        #expect(copy.exists)
        try await device.live(days: 20)
        #expect(!copy.exists)
    }

    // MARK: The history

    @Test func clearingTheHistoryErasesWhatOnlyOpeningKept() async throws {
        let dropped = Post("dropped", text: "zanzibar")
        try await device.follow("a", "listed", dropped, "saved", "unopened")
        for title in ["listed", "dropped", "saved"] { try await host.history.noteOpened(device.item(title)) }
        try await device.mark(.saved, "saved")
        try await device.mark(.read, "unopened")
        device.web.publish("a", ["listed"])
        try await device.refresh()

        #expect(try await clearHistory() == 3)
        #expect(try device.traces(of: "zanzibar") == [])
        #expect(try await device.titles(.found("is:read")) == ["listed", "saved", "unopened"])

        device.web.publish("a", ["listed", dropped])
        try await device.refresh()
        #expect(try await device.titles(.found("is:unread")) == [])
    }

    @Test func aLongerRetentionKeepsTheArchive() async throws {
        try device.set(.retention, to: "never")
        try await device.follow("a", "listed", "dropped")
        try await host.history.noteOpened(device.item("dropped"))
        device.web.publish("a", ["listed"])
        try await device.refresh()
        #expect(try await clearHistory() == 1)
        #expect(try await device.titles(.found("is:read")) == ["dropped"])
    }

    @Test func clearingTheHistoryErasesThreadsArticlesAndPagesReadByTheirLinks() async throws {
        _ = try await host.subscriptions.add("toy:home")
        device.toy.change { $0.comments = [Comment(id: "c1", body: .text("quokka"))] }
        try await readThread(of: "toy:1")
        let page = try await storePage()
        for item in [page, try await host.itemLoader.item(named: "toy:1")] { try await host.history.noteOpened(item) }
        #expect(try await device.titles(.found("zanzibar")) == ["Clinic"])

        #expect(try await clearHistory() == 2)
        #expect(try ["quokka", "zanzibar", "wombat"].flatMap(device.traces) == [])
        #expect(try await device.titles(.found("is:read")) == ["Whole"])
    }

    @Test func clearingTheHistoryLeavesTheUnreadPostsOfAFeedWhoseRemovalCanBeUndone() async throws {
        try await device.follow("a", "listed", "dropped")
        try await host.history.noteOpened(device.item("dropped"))
        try await device.mark(.unread, "dropped")
        device.web.publish("a", ["listed"])
        try await device.refresh()
        _ = try await host.subscriptions.remove([Publishers.address(of: "a")])
        #expect(try await clearHistory() == 1)
        _ = try await host.undoHistory.undo()
        #expect(try await device.titles() == ["dropped", "listed"])
    }

    @Test func aPageThatWasSavedAndUnsavedGoesWithTheHistoryOnEveryDevice() async throws {
        let other = try device.neighbour()
        for each in [device, other] { try each.host.sync.setFolder(device.folder / "shared") }
        let page = try await storePage()
        try await host.marks.set(.saved, on: [page.key])
        for each in [device, other] { _ = try await each.host.sync.run() }
        try await host.marks.set(.unsaved, on: [page.key])

        var some = Selection(.history)
        some.search(for: try Query("quokka"))
        #expect(try await host.history.forget(some) == 0)
        #expect(try device.traces(of: "wombat") != [])

        #expect(try await clearHistory() == 1)
        for each in [other, device, other, device] { _ = try await each.host.sync.run() }
        #expect(try await device.titles(.saved) + other.titles(.saved) == [])
        #expect(try ["zanzibar", "wombat"].flatMap(device.traces) == [])
    }

    private func storePage() async throws -> StoredItem {
        let words = String(repeating: "The clinic treats zanzibar, and much else. ", count: 30)
        device.web.network.answer("http://clinic.test/wombat") { _ in
            .ok("<title>Clinic</title><article><p>\(words)</p></article>", headers: ["Content-Type": "text/html"])
        }
        return try await host.articles.storePage("http://clinic.test/wombat", needsArticle: true).item
    }

    private func readThread(of key: String) async throws {
        let thread = try await host.threads.fetchAndKeep(ItemTarget(key: ItemKey(key)), isBulk: false)
        try await host.library.write { try $0.threads.markSeen(nil, in: thread.story.key) }
    }
}
