import Actions
import AggKit
import Host
import Model
import Screen
import Testing

@testable import TerminalUI

struct ThreadTests {
    private var reader = Driver(width: 80, height: 14)
    private let ids = ["a", "a.1", "a.1.1", "b", "b.1", "c"]

    init() { reader.press("c") }

    @Test mutating func foldingHidesTextAndReplies() {
        reader.thread(ids)
        reader.press("j", "h")
        #expect(reader.screen.contains("[folded, 2 replies]") && !reader.screen.contains("Text of a"))
        reader.press("j")
        #expect(reader.commentID == "b")
        reader.press("j", "H")
        #expect(reader.commentID == "b" && !reader.screen.contains("Text of"))
        reader.press("L")
        #expect(reader.screen.contains("Text of b,"))
    }

    @Test mutating func aSpoilerStaysHiddenUntilItIsAskedFor() {
        reader.thread(ids, body: .markdown("::: spoiler Ending\nIt rains.\n:::"))
        #expect(reader.screen.contains("Spoiler: Ending") && !reader.screen.contains("It rains."))
        reader.press("z")
        #expect(reader.screen.contains("It rains."))
    }

    @Test mutating func jumpsToTopLevelParentAndNewComments() {
        reader.thread(ids, new: ["a.1.1"])
        let visited = ["n", "n", "H", "x", "p", "N", "G"].map { key in
            reader.press(key)
            return reader.commentID
        }
        #expect(visited == ["a", "b", "b", "a.1.1", "a.1", "a", "c"])
    }

    @Test mutating func steppingShowsEveryLineOfEveryComment() {
        reader.send(.input(.resized(.init(width: 20, height: 6))))
        reader.thread(ids)
        var seen = reader.screen
        for _ in 0..<60 {
            reader.press("j")
            seen += reader.screen
        }
        #expect(ids.allSatisfy { seen.contains("by-" + $0) } && reader.commentID == "c")
    }

    @Test mutating func searchUnfoldsItsMatchAndGoesRound() {
        reader.thread(ids)
        reader.press("H", "/")
        reader.type("OF B.1")
        #expect(reader.commentID == "b.1" && reader.screen.contains("Text of b.1"))
        reader.press("G", "n")
        #expect(reader.commentID == "b.1")
    }

    @Test mutating func aFreshCopyKeepsThePlaceAndTheFolds() {
        reader.thread(ids, isKeptCopy: true)
        reader.press("n", "h", "n")
        reader.thread(["z"] + ids)
        #expect(reader.commentID == "b")
        reader.press("k")
        #expect(reader.commentID == "a" && !reader.screen.contains("Text of a"))
    }

    @Test mutating func aKeptCopyOpensTheStoryButOnlyTheFreshOneCountsAsShown() {
        reader.thread(ids, isKeptCopy: true)
        #expect(reader.state.list.selected?.isRead == true)
        reader.thread(ids)
        #expect(reader.effects.count { if case .noteThreadOpened = $0 { true } else { false } } == 1)
    }

    @Test mutating func actionsApplyToTheCommentUnderTheCursor() {
        reader.thread(ids, focus: "b.1")
        reader.press("1", "v", "R")
        let key = ItemKey("hn:b.1")
        #expect(reader.effects.contains(.browse("https://example.org/b.1")))
        #expect(reader.actions == [.item(.vote, isOn: true, .target(ItemTarget(key: key)))])
        #expect(reader.effects.last == .compose(.reply, key: key))
    }

    @Test mutating func aCommentsVoteFollowsTheLibraryOnceItHasBeenUndone() throws {
        reader.thread(ids, focus: "b.1")
        let unvoted = try #require(reader.state.comment)
        reader.press("v")
        reader.confirmOldest()
        #expect(reader.screen.contains("by-b.1 ▲"))
        reader.send(.changed([.items]))
        reader.send(.listed(ticket: reader.state.list.ticket, .success(ListUpdate(comments: [unvoted]))))
        #expect(!reader.screen.contains("by-b.1 ▲"))
    }

    @Test mutating func aFailedReloadLeavesTheThreadOnScreen() {
        reader.thread(ids)
        reader.press("r")
        var model = StoryModel(story: Driver.story(0))
        model.failure = AggError(.loginRequired, "The session has ended.")
        reader.load(model)
        #expect(reader.screen.contains("Text of a,"))
        #expect(reader.screen.contains("The session has ended."))
    }
}
