import AggKit
import HostShortcuts
import Model
import StandIn
import Testing

@testable import Host

/// The steps that are not markings of many items: single marks, edits of feeds, and rules.
struct UndoTests {
    private let device: Device
    private let feed: Feed
    private var host: Aggregator { device.host }

    init() async throws {
        device = try Device()
        feed = try await device.follow("a", "one", "two", edit: FeedEdit(addedTags: ["x", "y"]))
    }

    private func current() async throws -> Feed { try await host.subscriptions.subscriptions([feed.key])[0] }

    @Test func aSingleMarkIsUndoneUnderItsTitleWhichIsNotStored() async throws {
        try await device.mark(.saved, "one")
        let undone = try #require(await host.undoHistory.takeBackLast())
        #expect(undone.step.wording == "saving “one”")
        #expect(undone.step.summary == "saving 1 item")
        #expect(try await device.titles(.saved) == [])
        _ = try await host.undoHistory.redo(undone)
        #expect(try await device.titles(.saved) == ["one"])
    }

    @Test func singleMarksDoNotPushOutARemoval() async throws {
        try await device.follow("b", "three")
        let removal = try await host.subscriptions.remove(["b"]).undo
        for turn in 0...UndoHistory.smallStepLimit {
            try await device.mark(turn.isMultiple(of: 2) ? .read : .unread, "one")
        }
        #expect(try await host.undoHistory.steps().count == UndoHistory.smallStepLimit + 1)
        #expect(try await host.undoHistory.undo(removal) == "removing b")
    }

    @Test func undoingAnEditKeepsLaterChangesToOtherFields() async throws {
        let renaming = try await host.subscriptions.edit([feed.key], FeedEdit(name: "New", removedTags: ["x"])).undo
        try await host.subscriptions.edit("New", FeedEdit(wantsFullText: true))
        try await host.undoHistory.undo(renaming)
        #expect(try await current().options == FeedOptions(tags: ["x", "y"], wantsFullText: true))
    }

    @Test func undoingWithdrawsARulingOnPrivacy() async throws {
        var edit = FeedEdit(isEnabled: false)
        edit.isPrivate = true
        try await host.subscriptions.edit("a", edit)
        try await host.undoHistory.undo()
        #expect(try await current().options.isPrivate == nil)
        #expect(try await current().isEnabled)
    }

    @Test func aNewAddressAndAnEditAreOneStep() async throws {
        device.web.publish("moved", ["one"])
        let move = try await host.addressChanges.changeAddress(
            feed.key, .init(address: Publishers.address(of: "moved")))
        try await host.subscriptions.edit([feed.key], FeedEdit(name: "New"), continuing: move.undo)
        try await host.undoHistory.undo()
        #expect(try await current().address == feed.address)
        #expect(try await current().options.name == nil)
    }

    @Test func undoingANewAddressBringsBackTheFeedsOwnTitle() async throws {
        device.web.publish("moved", ["one"])
        try await host.addressChanges.changeAddress(feed.key, .init(address: Publishers.address(of: "moved")))
        try await device.refresh()
        #expect(try await current().title == "moved")
        let undone = try #require(await host.undoHistory.takeBackLast())
        #expect(try await current().title == "a")
        _ = try await host.undoHistory.redo(undone)
        #expect(try await current().title == "moved")
    }

    @Test func undoingAnAdditionUnsubscribesAndRedoingRestoresItsTags() async throws {
        let undone = try #require(await host.undoHistory.takeBackLast())
        #expect(undone.step.wording == "subscribing to a")
        #expect(try await device.feeds().isEmpty)
        _ = try await host.undoHistory.redo(undone)
        #expect(try await current().options.tags == ["x", "y"])
    }

    @Test func undoingAnAdditionNeverErasesAFeedThatHasBecomePrivate() async throws {
        let addition = try #require(await host.undoHistory.steps().first).offer
        var edit = FeedEdit()
        edit.isPrivate = true
        try await host.subscriptions.edit("a", edit)
        let refusal = await #expect(throws: AggError.self) { try await host.undoHistory.undo(addition) }
        #expect(refusal?.problem.contains("can no longer be undone") == true)
        #expect(try await device.titles() == ["one", "two"])
    }

    @Test func erasingAFeedTakesItsNamesOutOfTheStepsAndUndoPutsThemBack() async throws {
        var edit = FeedEdit(name: "Whistleblowers")
        edit.isPrivate = true
        try await host.subscriptions.edit("a", edit)
        try await host.subscriptions.edit("Whistleblowers", FeedEdit(name: "Other"))
        try await host.subscriptions.remove(["Other"])
        #expect(try device.traces(of: "Whistleblowers") == [])
        try await host.undoHistory.undo()
        #expect(try await host.undoHistory.undo() == "changing Whistleblowers")
        #expect(try await current().title == "Whistleblowers")
    }

    @Test func aRuleThatWasOffComesBackOff() async throws {
        let rule = Rule(name: "log", query: "one", action: .run(try UserCommand(["true"])))
        try await host.rules.save(rule)
        try await host.rules.setEnabled(false, named: "log")
        try await host.rules.remove(named: "log")
        #expect(try await host.undoHistory.undo() == "removing the rule log")
        #expect(try await host.rules.all().map(\.isEnabled) == [false])
        #expect(try await host.undoHistory.undo() == "switching off the rule log")
        #expect(try await host.rules.all().map(\.isEnabled) == [true])
        try await host.undoHistory.undo()
        #expect(try await host.rules.all().isEmpty)
    }

    @Test func replacingARuleIsUndoneAndSavingItAgainIsNoStep() async throws {
        let first = Rule(name: "r", query: "one", action: .save)
        try await host.rules.save(first)
        #expect(try await host.rules.save(first).undo == nil)
        try await host.rules.save(Rule(name: "r", query: "two", action: .run(try UserCommand(["true"]))))
        try await host.undoHistory.undo()
        #expect(try await host.rules.all().map(\.rule) == [first])
    }

    @Test func redoingBringsNothingBackThatHasBeenErased() async throws {
        try await device.follow("b", "zanzibar")
        var edit = FeedEdit()
        edit.isPrivate = true
        try await host.subscriptions.edit("b", edit)
        try await device.mark(.saved, "zanzibar")
        let undone = try #require(await host.undoHistory.takeBackLast())
        try await host.subscriptions.remove(["b"])
        #expect(try await host.undoHistory.redo(undone) == nil)
        #expect(try await device.titles(.saved) == [])
        #expect(try device.traces(of: "zanzibar") == [])
    }

    @Test func undoNeverSwitchesOnAnotherRuleOfTheSameName() async throws {
        try await host.rules.save(Rule(name: "r", query: "one", action: .save))
        try await host.rules.setEnabled(false, named: "r")
        let switchingOff = try #require(await host.undoHistory.steps().first).offer
        try await host.rules.save(Rule(name: "r", query: "one", action: .run(try UserCommand(["true"]))))
        try await host.rules.setEnabled(false, named: "r")
        let refusal = await #expect(throws: AggError.self) { try await host.undoHistory.undo(switchingOff) }
        #expect(refusal?.problem.contains("can no longer be undone") == true)
        #expect(try await host.rules.all().map(\.isEnabled) == [false])
    }

    @Test func anEarlierStepDoesNotOverwriteALaterDefinition() async throws {
        let first = try await host.rules.save(Rule(name: "r", query: "one", action: .save)).undo
        try await host.rules.save(Rule(name: "r", query: "two", action: .save))
        let refusal = await #expect(throws: AggError.self) { try await host.undoHistory.undo(first) }
        #expect(refusal?.problem.contains("a later step changed the same thing") == true)
        #expect(try await host.rules.all().map(\.rule.query) == ["two"])
        try await host.undoHistory.undo()
        try await host.undoHistory.undo(first)
        #expect(try await host.rules.all().isEmpty)
    }

    @Test func aFeedThatLeavesASecretAddressStaysPrivate() async throws {
        device.web.publish("moved", ["one"])
        let address = Publishers.address(of: "moved") + "?token=qm7zp2xk9w4rt8yb3nc6"
        let offline = try device.process { $0.isOffline = true }
        try await offline.addressChanges.changeAddress(feed.key, .init(address: address))
        try await host.undoHistory.undo()
        #expect(try await current().address == feed.address)
        #expect(try await current().isPrivate)
    }
}
