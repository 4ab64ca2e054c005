import Actions
import AggKit
import Host
import Model
import Preferences
import Rendering
import Screen
import StandIn
import Support
import Testing

@testable import TerminalUI

struct ListTests {
    @Test func rowsHoldStillUntilTheNewOnesAreAskedFor() {
        var reader = Driver(stories: 3)
        reader.press("j")
        reader.send(.changed([.items]))
        reader.list([7, 2, 1, 8])
        #expect(
            reader.state.list.current.rows.map(\.item.id) == ["0", "1", "2"]
                && reader.state.item?.key == ItemKey("hn:1"))
        #expect(reader.screen.contains("2 new"))
        reader.press("g")
        reader.list([7, 2, 1, 8])
        #expect(reader.state.list.current.rows.count == 4 && reader.state.item?.key == ItemKey("hn:7"))
    }

    @Test func theNextPageIsAskedForOnceAndJoinsTheEnd() {
        var reader = Driver(stories: 10)
        reader.press("G", "k", "j")
        #expect(reader.effects.count { $0 == .fetch(.timeline, page: 1) } == 1)
        reader.send(.pageFetched(.timeline, .success(RemotePage(hasMore: false))))
        reader.list(Array(0..<20))
        #expect(reader.state.list.current.rows.count == 20 && reader.state.item?.key == ItemKey("hn:9"))
    }

    @Test func aPageThatIsBeingFetchedIsNotTakenForNews() {
        var reader = Driver(stories: 10)
        reader.press("G")
        let ticket = reader.state.list.ticket
        reader.send(.changed([.items]))
        #expect(reader.state.list.ticket == ticket)
    }

    @Test func storedRowsAreAskedForFromWhereTheListEnds() {
        var reader = Driver(stories: 0)
        var cursor = Cursor()
        _ = cursor.admit(item: 9, story: nil)
        reader.list(Array(0..<10), next: cursor)
        reader.press("G")
        #expect(
            reader.effects.contains { if case .list(_, let request, _) = $0 { request.after == cursor } else { false } }
        )
        reader.list([10, 11])
        #expect(reader.state.list.current.rows.count == 12)
    }

    @Test func anEmptyListFillsWithAllThatItsFirstRefreshBrings() {
        var reader = Driver(stories: 0)
        for stories in [[1], [2, 1, 3]] {
            reader.send(.changed([.items]))
            reader.list(stories)
        }
        #expect(reader.state.list.current.rows.map(\.item.id) == ["2", "1", "3"])
    }

    @Test func aRefreshThatIsAskedForDoesNotWaitForOneInTheBackground() {
        var reader = Driver()
        reader.press("r")
        #expect(reader.effects.contains(.refresh(.timeline, isForced: true)))
    }

    @Test func aSearchAndALoginCanGoToAnySource() {
        var reader = Driver()
        reader.press("S")
        reader.send(.sourcesFound(.search, ["hn", "board"]))
        #expect(reader.screen.contains("another site"))
        reader.press("ctrl-n")
        #expect(reader.screen.contains("Search board"))

        reader.press("escape", "I")
        reader.send(.sourcesFound(.accounts, ["hn", "board"]))
        reader.press("ctrl-n")
        #expect(reader.screen.contains("User on board"))
    }

    @Test func aMarkStaysOnScreenUntilItIsStoredOrHasFailed() {
        var reader = Driver(stories: 1)
        let unsaved = ListUpdate(items: [ItemKey("hn:0"): Driver.story(0)])
        reader.press("s")
        reader.send(.listed(ticket: reader.state.list.ticket, .success(unsaved)))
        #expect(reader.state.item?.isSaved == true)
        reader.confirmOldest()
        reader.send(.listed(ticket: reader.state.list.ticket, .success(unsaved)))
        #expect(reader.state.item?.isSaved == false)
    }

    @Test func storiesThatOnlyMoveUpAreNotNewsAndThoseThatLeaveTheLibraryGo() {
        var reader = Driver(stories: 0)
        func stored(_ number: Int) -> StoredItem {
            var story = Driver.story(number)
            story.ref = Ref(id: number)
            return story
        }
        func list(_ rows: [Int], known: [Int]) {
            let known = Dictionary(uniqueKeysWithValues: known.map { (stored($0).key, stored($0)) })
            let listing = ListUpdate(list: ListModel(rows: rows.map(stored), lastRef: Ref(id: 5)), items: known)
            reader.send(.listed(ticket: reader.state.list.ticket, .success(listing)))
        }
        reader.press("U")
        list([1, 2, 3], known: [])
        list([9, 4, 2, 3], known: [1, 2, 3])
        #expect(reader.state.list.current.rows.map(\.item.id) == ["1", "2", "3", "4"])
        #expect(reader.state.list.current.held == [ItemKey("hn:9")])

        reader.press("j", "j")
        list([3, 4], known: [3, 4])
        #expect(reader.state.list.current.rows.map(\.item.id) == ["3", "4"])
        #expect(reader.state.item?.key == ItemKey("hn:3"))
    }

    @Test func aFailureIsNotTalkedOverBeforeTheNextKey() {
        var reader = Driver()
        reader.send(.notice(Notice(AggError(.failed, "Not saved."))))
        reader.send(.notice(Notice("Marked 3 read.")))
        #expect(reader.screen.contains("Not saved."))
    }

    @Test func anAnswerThatWasOvertakenCannotUndoAMark() {
        var reader = Driver()
        reader.send(.changed([.items]))
        let ticket = reader.state.list.ticket
        reader.press("s")
        reader.confirmOldest()
        reader.send(.listed(ticket: ticket, .success(ListUpdate(items: [ItemKey("hn:0"): Driver.story(0)]))))
        #expect(
            reader.state.item?.isSaved == true
                && reader.actions == [.item(.save, isOn: true, .target(ItemTarget(Driver.story(0))))])
    }

    @Test func aVoteShowsAtOnceAndIsRolledBackWithTheReason() {
        var reader = Driver()
        reader.press("v")
        #expect(reader.screen.contains("10▲"))
        reader.confirmOldest(with: .failure(AggError(.failed, "Too old.")))
        #expect(!reader.screen.contains("▲") && reader.screen.contains("Too old."))
    }

    @Test func backLeavesASearchAndOnlyThenQuits() {
        var reader = Driver()
        reader.press("j", "/")
        reader.type("score:x")
        #expect(reader.state.prompts.current != nil && reader.screen.contains("needs a number"))
        reader.press("ctrl-u", "tab", "up", "down")
        reader.type("moss")
        var search = SiteSearch(source: "hn")
        search.words = "moss"
        search.order = .recent
        search.span = "day"
        #expect(reader.effects.contains(.fetch(.searched(search), page: 1)))
        reader.press("q")
        #expect(reader.state.item?.key == ItemKey("hn:1") && !reader.effects.contains(.quit))
        reader.press("q")
        #expect(reader.effects.last == .quit)
    }

    @Test func aPasswordIsNotShownAndAPasteIsNotKeys() throws {
        var reader = Driver()
        let before = reader.effects
        reader.send(.input(.paste("vsq")))
        #expect(reader.effects == before)
        reader.press("I")
        reader.type("ann")
        reader.press("z", "space", "z")
        #expect(reader.screen.contains("•••") && !reader.screen.contains("z z"))
        reader.press("enter")
        var form = reader.state.prompts.sources.loginForm(of: "hn")
        try form.answer(.user(), with: "ann")
        try form.answer(.password(), with: "z z")
        #expect(reader.effects.last == .submit(form))
    }

    @Test func aLoginWithNoNameAsksForTheCookieInstead() {
        var reader = Driver()
        reader.press("I", "enter", "z")
        #expect(reader.screen.contains("Session cookie on hn: •"))
    }

    @Test func theMouseSelectsThenOpens() {
        var reader = Driver(width: 90)
        reader.send(.input(.wheel(Cell(column: 5, row: 5), lines: 3)))
        #expect(reader.state.item?.key == ItemKey("hn:1"))
        reader.send(.input(.click(Cell(column: 5, row: 4))))
        #expect(reader.state.item?.key == ItemKey("hn:3") && reader.state.context.focus == .list)
        reader.send(.input(.click(Cell(column: 5, row: 4))))
        #expect(reader.state.context.focus == .story)
    }

    @Test(arguments: [(200, 3), (130, 3), (100, 2), (60, 1)])
    func panesFollowTheWidth(width: Int, count: Int) {
        #expect(Driver(width: width).state.context.layout.areas.count == count)
    }

    @Test(arguments: 1...10)
    func anyKeysAtAnySizeGiveAFrameThatFitsAndPostNothing(seed: Int) {
        var random = Seeded(seed)
        var reader = Driver(stories: seed % 3 * 20)
        let keys =
            KeyAction.allCases.map(reader.state.context.keymap.key(for:)) + [
                "1", "escape", "escape", "enter", "j", "c",
            ]
        for _ in 0..<500 {
            let cell = Cell(column: random.number(0...150), row: random.number(0...45))
            switch random.number(0...14) {
            case 0: reader.send(.input(.resized(Size(width: cell.column + 1, height: cell.row + 1))))
            case 1: reader.send(.input(random.pick([.click(cell), .wheel(cell, lines: 3), .wheel(cell, lines: -3)])))
            case 2:
                reader.thread(Array(["a", "a.1", "a.1.1", "b", "b.1", "c"].prefix(random.number(0...6))), focus: "a.1")
            case 3: reader.list(Array(0..<random.number(0...120)))
            default: reader.press(random.pick(keys))
            }
            let lines = reader.frame.lines
            let size = reader.state.context.size
            #expect(lines.count == size.height && lines.allSatisfy { $0.width <= size.width })
        }
        #expect(!reader.actions.contains { if case .post = $0 { true } else { false } })
    }
}
