import AggKit
import FoundationEssentials
import HostShortcuts
import Model
import Platform
import StandIn
import Synchronization
import Testing

@testable import Host

/// What a refresh finds out about replies and watched threads, and what rules make of it.
struct InboxCheckTests {
    private let device: Device
    private var host: Aggregator { device.host }
    private var log: Path { device.folder / "log" }
    private var looks: Int { device.toy.site.withLock(\.inboxRequests) }

    init() async throws {
        device = try Device()
        device.web.network.answer("http://www.toy.test/login") { _ in .ok("") }
        try await logIn()
    }

    private func logIn() async throws { try await host.accounts.logIn(to: "toy", as: "ann") }

    private func receive(_ words: String, by author: String = "bo") {
        let context = ReplyContext(story: "Kilns", parent: .html("<p>My <i>own</i> words"))
        let reply = Item(id: words, author: author, published: device.clock.now, body: .text(words), context: context)
        device.toy.change { $0.inbox.append(reply) }
    }

    /// Makes a rule whose program notes each title that it is given.
    private func addRule(_ query: String) async throws {
        let command = try UserCommand(["sh", "-c", #"cat >>"$0""#, log.description])
        try await host.rules.save(Rule(name: "tell", query: query, action: .run(command)))
    }

    private func told() throws -> [String] { try log.readText()?.split(separator: "\n").map(String.init) ?? [] }

    @discardableResult
    private func refresh(after seconds: Double = 600, isForced: Bool = false) async throws -> RefreshReport {
        device.clock.advance(by: seconds)
        let report = try await device.refresh(isForced: isForced)
        try await host.ruleActions.perform(input: { $0.title + "\n" })
        return report
    }

    // MARK: Checking

    @Test func allProcessesShareOneCheckEveryTenMinutes() async throws {
        try await refresh()
        receive("Hello")
        device.clock.advance(by: 30)
        _ = try await device.process().refresher.refresh(isForced: true)
        try await refresh(after: 500)
        #expect(looks == 1)
        #expect(try await refresh(after: 70).newReplies == 1)
        #expect(try await host.places.conversationRows().first?.unread == 1)
        try await refresh(after: 60, isForced: true)
        #expect(looks == 3)
    }

    @Test func nothingIsAskedIfTheSettingIsOffOrNobodyIsLoggedIn() async throws {
        try device.set(.checkReplies, to: "false")
        try await refresh(isForced: true)
        try device.set(.checkReplies, to: "true")
        _ = try await host.accounts.logOut(of: "toy")
        try await refresh(isForced: true)
        #expect(looks == 0)
    }

    @Test func aFailureIsSilentAndPutsOffTheNextCheck() async throws {
        device.toy.change { $0.failure = AggError(.unreachable, "Down.") }
        let report = try await refresh()
        #expect(report.problems.isEmpty && report.failures.isEmpty && report.notices.isEmpty)
        try await refresh(isForced: true)
        #expect(looks == 1)
        try await refresh()
        #expect(looks == 2)
    }

    @Test func aSlowCheckIsLeftToTheNextRefreshWhichWaitsForIt() async throws {
        receive("Hello")
        let latch = Latch()
        device.toy.change { $0.latch = latch }
        async let first = device.refresh()
        try await device.clock.waitForSleepers()
        device.clock.advance(by: 2)
        #expect(try await first.hasAbandonedInboxCheck)

        async let second = device.refresh(isForced: false)
        try await device.clock.waitForSleepers()
        device.clock.advance(by: 20)
        latch.open()
        #expect(try await !second.hasAbandonedInboxCheck)
        #expect(try await device.titles(.inbox) == ["Hello"])
    }

    // MARK: Rules

    @Test func aRuleFiresOnceForEachReplyButNotForTheBacklogOfALogin() async throws {
        try await addRule("is:reply")
        receive("Old")
        #expect(try await refresh().newReplies == 0)
        receive("New")
        for _ in 1...2 { try await refresh() }
        _ = try await host.accounts.logOut(of: "toy")
        try await logIn()
        for _ in 1...2 { try await refresh() }
        #expect(try told() == ["New"])
    }

    @Test func aRuleThatDoesNotAskForRepliesGetsNone() async throws {
        try await addRule("secret")
        try await refresh()
        receive("A secret")
        #expect(try await refresh().newReplies == 1)
        #expect(try told() == [])
    }

    @Test func aRuleFiresEachTimeOthersAddToAWatchedThread() async throws {
        try await addRule("has:new-comments")
        _ = try await host.watches.watch(ItemTarget(key: ItemKey("toy:1")))
        for (author, count) in [("ann", 0), ("bo", 1), ("cy", 2)] {
            device.toy.change { $0.comments.append(Comment(id: author, author: author, body: .text("More"))) }
            for _ in 1...2 { try await refresh(isForced: true) }
            #expect(try told().count == count)
        }
        #expect(try await device.titles(.found("has:new-comments")) == ["Whole"])
    }

    @Test func theUsersOwnReplyDoesNotCountAsNewInARow() async throws {
        func list(comments: Int) async throws -> Int? {
            device.toy.change { $0.pages = [[Item(id: "1", title: "Whole", comments: comments)]] }
            _ = try await host.refresher.refresh(names: ["toy:top"], isForced: true)
            return try await host.itemLoader.item(named: "toy:1").newComments
        }
        _ = try await list(comments: 1)
        try await host.marks.noteShown(host.threads.thread(ItemTarget(key: ItemKey("toy:1"))))
        let draft = try await host.replies.draft(.reply, for: ItemTarget(key: ItemKey("toy:c1")))
        try draft.file.write("Mine.")
        try await host.replies.post(draft)
        #expect(try await list(comments: 2) == 0)
        #expect(try await list(comments: 3) == 1)
    }

    // MARK: What a reply answers

    @Test func theParentsWordsStayOnThisDeviceAndGoAtALogout() async throws {
        receive("Hello")
        try await refresh()
        let reply = try #require(await device.items(.inbox).first)
        #expect([reply.storyTitle, reply.parentWords] == ["Kilns", "My own words"])
        try await host.marks.set(.saved, on: [reply.key])
        #expect(try await !host.backupText().contains("own words"))
        _ = try await host.accounts.logOut(of: "toy")
        #expect(try await device.items(.saved).map { [$0.storyTitle, $0.parentWords] } == [["Kilns", nil]])
    }
}
