import AggKit
import FoundationEssentials
import HTTPServer
import Host
import Model
import Platform
import StandIn
import Testing

/// Changes that reach the server long after the user made them.
struct LateChangeTests {
    /// The times of so many changes, a minute apart and all in the past.
    private func minutes(_ count: Int, on site: Site) -> [Date] {
        let start = site.clock.now
        site.clock.advance(by: 3600)
        return (1...count).map { start + Double($0) * 60 }
    }

    private func isOn(_ action: String, on site: Site) async throws -> Bool {
        let story = try #require(await site.stories().first)
        return action == "read" ? story.isRead : story.isSaved
    }

    @Test(arguments: ["read", "save"])
    func aLaterChangeFromElsewhereWins(action: String) async throws {
        let site = try await Site()
        let address = try await site.publish() + "/" + action
        let offline = minutes(1, on: site)[0]
        await site.post(address, ["on": "true"])
        await site.post(address, ["on": "false"])
        await site.deliver(address, ["on": "true"], made: offline)
        #expect(try await !isOn(action, on: site))
    }

    @Test(arguments: ["read", "save"], [false, true])
    func theOrderInWhichTwoDevicesComeBackDoesNotMatter(action: String, isLaterDeviceFirst: Bool) async throws {
        let site = try await Site()
        let address = try await site.publish() + "/" + action
        let times = minutes(3, on: site)
        let earlier = [("true", times[0])]
        let later = [("true", times[1]), ("false", times[2])]
        for (state, time) in isLaterDeviceFirst ? later + earlier : earlier + later {
            await site.deliver(address, ["on": state], made: time)
            site.clock.advance(by: 1)
        }
        #expect(try await !isOn(action, on: site))
    }

    @Test func openingAndScrollingPastDoNotUndoALaterUnreadMark() async throws {
        let site = try await Site()
        let page = try await site.publish()
        let offline = minutes(2, on: site)
        await site.post(page + "/read", ["on": "true"])
        await site.post(page + "/read", ["on": "false"])
        await site.deliver(page + "/opened", made: offline[0])
        await site.deliver("/read", ["refs": String(page.dropFirst("/item/".count))], made: offline[1])
        #expect(try await !isOn("read", on: site))
    }

    @Test func rowsAreMarkedUnreadAgainUnlessTheyWereReadLater() async throws {
        let site = try await Site()
        let page = try await site.publish()
        let ref = String(page.dropFirst("/item/".count))
        let offline = minutes(3, on: site)
        await site.deliver("/read", ["refs": ref, "undoable": ""], made: offline[0])
        await site.deliver("/read", ["refs": ref, "on": "false"], made: offline[1])
        #expect(try await !isOn("read", on: site))
        await site.post(page + "/read", ["on": "true"])
        await site.deliver("/read", ["refs": ref, "on": "false"], made: offline[2])
        #expect(try await isOn("read", on: site))
    }

    @Test func aChangeFromAClockThatRunsAheadDoesNotBeatWhatFollows() async throws {
        let site = try await Site()
        let address = try await site.publish() + "/save"
        await site.deliver(address, ["on": "true"], made: site.clock.now + 86_400)
        #expect(try await isOn("save", on: site))
        await site.deliver(address, ["on": "false"], made: minutes(1, on: site)[0])
        #expect(try await !isOn("save", on: site))
    }

    @Test func aVoteThatIsDeliveredTwiceReachesItsSiteOnce() async throws {
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try await site.logIn()
        _ = try await site.user.subscriptions.add("hn:top")
        let made = minutes(1, on: site)[0]
        await site.deliver("/item/hn:101/vote", ["on": "true"], made: made)
        #expect(try await site.stories().filter(\.isUpvoted).map(\.key) == [ItemKey("hn:101")])
        let requests = site.network.requests.count
        await site.deliver("/item/hn:101/vote", ["on": "true"], made: made)
        #expect(site.network.requests.count == requests)
    }

    @Test func aVoteThatWasTakenBackElsewhereIsNotMadeAgain() async throws {
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try await site.logIn()
        _ = try await site.user.subscriptions.add("hn:top")
        let made = minutes(1, on: site)[0]
        await site.post("/item/hn:101/vote", ["on": "true"])
        await site.post("/item/hn:101/vote", ["on": "false"])
        await site.deliver("/item/hn:101/vote", ["on": "true"], made: made)
        #expect(try await site.stories().filter(\.isUpvoted) == [])
    }

    @Test func aLaterPlaceInAThreadOrAnEpisodeStays() async throws {
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try site.serveSampleSites()
        await site.get("/item?id=101")
        let file = "https://blog.example/one.mp3"
        let times = minutes(2, on: site)
        for (time, comment, seconds) in [(times[1], "hn:202", "95"), (times[0], "hn:201", "20")] {
            await site.deliver("/item/hn:101/position", ["top": comment], made: time)
            await site.deliver("/playback", ["file": file, "seconds": seconds], made: time)
        }
        let thread = try await site.user.threads.keptThread(ItemTarget(key: ItemKey("hn:101")))
        #expect(thread?.position?.top == ItemKey("hn:202"))
        #expect(try await site.user.playback.positions(in: [file]) == [file: 95])
    }

    @Test func aDraftThatWasWrittenLaterElsewhereStaysAndTheOtherIsKeptBesideIt() async throws {
        let site = try await Site(clock: FakeClock(advancesOnSleep: true))
        try await site.logIn()
        await site.get("/item?id=101")
        let draft = try await site.user.replies.draft(.reply, for: ItemTarget(key: ItemKey("hn:101")))
        try draft.write("From the desk")
        let before = try #require(draft.file.modified) - 60
        await site.deliver("/item/hn:101/draft", ["text": "From the train", "previous": ""], made: before)
        #expect(try draft.text() == "From the desk")
        #expect(try draft.file.parent.children.map { try $0.readText() }.contains("From the train"))
    }
}
