import AggKit
import HostShortcuts
import Library
import Model
import Platform
import SQLite
import StandIn
import Support
import Synchronization
import Testing

@testable import Host

struct AccountTests {
    private let device: Device
    private let story = ItemTarget(key: ItemKey("toy:1"))
    private var host: Aggregator { device.host }

    init() throws {
        device = try Device()
        for name in ["toy", "other"] {
            device.web.network.answer("http://www.\(name).test/login") { _ in
                .ok("", headers: ["Set-Cookie": "session=SECRET; Domain=\(name).test"])
            }
        }
        device.toy.change { $0.inbox = [Item(id: "m", title: "confidential")] }
    }

    private func logIn(as user: String = "ann", to source: String = "toy", on host: Aggregator? = nil) async throws {
        try await (host ?? self.host).accounts.logIn(to: source, as: user)
    }

    @Test func aSessionStaysOffAFeedOnASiblingHost() async throws {
        try await logIn()
        device.web.publish("users.toy", ["one"])
        _ = try await host.previews.preview(Publishers.address(of: "users.toy"))
        #expect(device.web.network.requests.last?.headers["Cookie"] == nil)
    }

    @Test func aCookieThatAFeedPlantedBeforeTheLoginIsNotSentWithIt() async throws {
        device.web.answer("users.toy") { _ in
            .ok("<rss><channel/></rss>", headers: ["Set-Cookie": "planted=1; Domain=toy.test"])
        }
        _ = try await host.subscriptions.add(Publishers.address(of: "users.toy"))
        try await logIn()
        #expect(device.web.network.requests.last?.headers["Cookie"] == nil)
    }

    @Test(arguments: [true, false])
    func nothingOfAnAccountIsLeftForTheNext(logsOut: Bool) async throws {
        try await logIn()
        _ = try await host.subscriptions.add("toy:top")
        device.toy.change { $0.pages = [[Item(id: "2", title: "private list")]] }
        _ = try await host.refresher.freshen(TimelineRequest(Selection(.subscriptions), names: ["toy:upvoted"]))
        _ = try await host.threads.thread(story)
        try await host.votes.setUpvoted(true, on: story)
        try await host.votes.setUpvoted(true, on: ItemTarget(key: ItemKey("toy:c1")))
        #expect(try await host.inbox.replies().replies.count == 1)

        if logsOut { #expect(try await host.accounts.logOut(of: "toy") == nil) } else { try await logIn(as: "bob") }
        #expect(try await device.titles(.found("confidential OR private OR whole")) == ["Whole"])
        let kept = try #require(await host.threads.keptThread(story))
        #expect(kept.viewer == nil)
        #expect(kept.story.item.upvoted == false)
        #expect(kept.entries.map(\.comment.upvoted) == [false])
    }

    @Test func aBookmarkFromAVisitedListExpiresOnceItIsUnsavedAfterALogout() async throws {
        try await logIn()
        _ = try await host.refresher.refresh(names: ["toy:upvoted"], isForced: true)
        try await host.marks.set(.saved, on: [story.key])
        _ = try await host.accounts.logOut(of: "toy")
        try await host.marks.set(.unsaved, on: [story.key])
        try await device.live(days: 100)
        #expect(try await device.titles(.found("whole")) == [])
    }

    @Test func anAnswerThatComesAfterTheLogoutIsNotKept() async throws {
        try await logIn()
        let latch = Latch()
        device.toy.change { $0.latch = latch }
        let fetching = Task { try await host.inbox.replies() }
        try await latch.waitForArrival()
        _ = try await device.process().accounts.logOut(of: "toy")
        latch.open()
        let error = await #expect(throws: AggError.self) { try await fetching.value }
        #expect(error?.problem.contains("You logged out") == true)
        #expect(try await device.titles(.found("confidential")) == [])
    }

    @Test func anInboxThatAnEarlierLogoutLeftGoesAtTheNextLogin() async throws {
        try await logIn()
        _ = try await host.inbox.replies()
        try host.home.logins.remove()
        try await logIn(as: "bob")
        #expect(try await device.titles(.inbox) == [])
    }

    @Test func aChangeOfUserThatFailsMidwayIsFinishedByTheNextLogin() async throws {
        try await logIn()
        _ = try await host.inbox.replies()
        let stopped = try DatabaseConnection(file: host.home.library)
        try stopped.execute("BEGIN IMMEDIATE")
        #expect(try await Library.unlessLocked(for: .milliseconds(1)) { try await logIn(as: "bob") } == nil)
        try stopped.execute("ROLLBACK")
        try await logIn(as: "bob")
        #expect(try await device.titles(.inbox) == [])
    }

    @Test func aReplySavedAfterTheLogoutDoesNotReturnToTheInbox() async throws {
        try await logIn()
        let reply = try #require(await host.inbox.replies().replies.first)
        _ = try await host.accounts.logOut(of: "toy")
        try await host.marks.set(.saved, on: reply)
        #expect(try await device.titles(.inbox) == [])
    }

    @Test func aSavedReplyStaysABookmarkButLeavesTheInbox() async throws {
        try await logIn()
        try await host.marks.set(.saved, on: host.inbox.replies().replies.map(\.key))
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try await device.titles(.inbox) == [])
        #expect(try await device.titles(.saved) == ["confidential"])
    }

    @Test func aSessionCanBeEndedAfterItsSourceHasGone() async throws {
        try await logIn()
        _ = try await host.inbox.replies()
        let without = try device.process { $0.sources = [] }
        #expect(try await without.accounts.logOut(of: "toy")?.reason == .unknownSource)
        #expect(try host.home.cookies.readText()?.contains("SECRET") == false)
        #expect(try await device.titles(.inbox) == [])
    }

    @Test func logoutRemovesTheCookiesAndTheSourcesStore() async throws {
        try await logIn()
        #expect(try await host.accounts.status().active == [Accounts.Account(source: "toy", user: "ann")])
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try await host.accounts.status().active == [])
        #expect(try host.home.cookies.readText()?.contains("SECRET") == false)
    }

    @Test func theInboxJoinsEverySourceThatIsLoggedIn() async throws {
        let other = ToySource(name: "other")
        other.change { $0.inbox = [Item(id: "m", title: "elsewhere")] }
        let both = try device.process { $0.sources.append(other) }
        let refusal = await #expect(throws: AggError.self) { try await both.inbox.replies() }
        #expect(refusal?.reason == .needsLogin(source: "toy"))

        try await logIn(to: "other", on: both)
        #expect(try await both.inbox.replies().replies.map(\.title) == ["elsewhere"])
        try await logIn(on: both)
        other.change { $0.failure = AggError(.failed, "Down.") }
        let inbox = try await both.inbox.replies()
        #expect(inbox.failures.map(\.problem) == ["Down."])
        #expect(try await device.titles(.inbox) == ["confidential", "elsewhere"])
    }

    @Test func aLoginInAnotherProcessIsSeenAtOnce() async throws {
        let draft = try await host.replies.draft(.reply, for: story)
        let error = await #expect(throws: AggError.self) { _ = try await host.replies.preparedForEditor(draft) }
        #expect(error?.reason == .needsLogin(source: "toy"))
        try await logIn(on: device.process())
        _ = try await host.replies.preparedForEditor(draft)
        #expect(try draft.file.readText()?.contains("> Whole") == true)
    }

    @Test func aRefusedReplyIsKeptAndThenPostedOnce() async throws {
        let draft = try await host.replies.draft(.reply, for: story)
        try draft.write("Well said.\n")
        let loggedOut = await #expect(throws: AggError.self) { try await host.replies.post(draft) }
        #expect(loggedOut?.reason == .needsLogin(source: "toy"))
        try await logIn()
        try await host.replies.post(draft)
        let repeated = await #expect(throws: AggError.self) { try await host.replies.post(draft) }
        #expect(repeated?.problem.contains("The reply is empty") == true)
        #expect(device.toy.site.withLock(\.posted) == ["1: Well said."])
    }

    @Test func theInboxListsEveryUnreadReply() async throws {
        try await logIn()
        device.toy.change { $0.inbox = (1...130).map { Item(id: "r\($0)", title: "reply \($0)") } }
        let replies = try await host.inbox.replies().replies
        #expect(replies.count == 130)
        try await host.marks.set(.read, on: replies.dropLast().map(\.key))
        let later = try await host.inbox.replies().replies
        #expect(later.count == 100)
        #expect(later.first?.key == replies.last?.key)
    }
}
