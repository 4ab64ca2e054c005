import Actions
import AggKit
import Host
import Markup
import Model
import Testing

@testable import TerminalUI

struct ThreadReturnTests {
    private var reader = Driver(width: 80, height: 14)
    private let ids = ["a", "a.1", "a.2", "a.3", "a.4", "a.5", "a.6", "b", "b.1", "c", "d", "e", "f", "g"]

    init() { reader.press("c") }

    private var keptPositions: [ThreadPosition] {
        reader.effects.compactMap { if case .keepPosition(let position, _) = $0 { position } else { nil } }
    }

    private var seenComments: [String] {
        reader.effects.flatMap { effect -> [String] in
            if case .noteSeen(let keys, _) = effect { keys.map(\.id) } else { [] }
        }
    }

    @Test mutating func aPostThatIsBeingReadStaysWhereItIsWhenItsRepliesArrive() {
        let story = Driver.story(0)
        let text = RichText(.html((100..<200).map { "<p>Part \($0)</p>" }.joined()))
        var post = StoryModel(story: story, side: .thread(story.key), text: text)
        post.isKeptCopy = true
        reader.load(post)
        reader.press("space", "space")
        let lines = reader.screen.split(separator: "\n").filter { $0.contains("Part") }
        #expect(!lines.isEmpty && !reader.screen.contains("Part 100"))

        post.thread = StoredThread(story: story, entries: [])
        post.isKeptCopy = false
        reader.load(post)
        #expect(reader.screen.split(separator: "\n").filter { $0.contains("Part") } == lines)
    }

    @Test(arguments: ["q", "Q", "a"])
    mutating func anotherReaderReopensWhereThisOneLeft(leavingKey: String) {
        reader.thread(ids)
        reader.press("n", "n", "h", "j")
        let screen = reader.screen.split(separator: "\n").dropLast()
        #expect(keptPositions.isEmpty)
        reader.press(leavingKey)

        var next = Driver(width: 80, height: 14)
        next.press("c")
        next.thread(ids, position: keptPositions.last)
        #expect(next.commentID == "c" && next.screen.contains("[folded, 1 reply]"))
        #expect(next.screen.split(separator: "\n").dropLast() == screen)
    }

    @Test mutating func aThreadThatHasChangedReopensAtTheSameCommentOrItsTop() {
        reader.thread(ids)
        reader.press("n", "n", "j", "q", "j", "k", "c")
        reader.thread(["z", "z.1"] + ids)
        #expect(reader.commentID == "b.1" && reader.screen.contains("Text of b.1"))
        reader.press("q", "j", "k", "c")
        reader.thread(["z"])
        #expect(reader.commentID == nil && reader.screen.contains("Text of z"))
    }

    @Test mutating func aLinkToACommentOverrulesThePosition() {
        var position = ThreadPosition()
        position.selected = ItemKey("hn:g")
        position.folded = [ItemKey("hn:b")]
        reader.thread(ids, focus: "b.1", position: position)
        #expect(reader.commentID == "b.1" && reader.screen.contains("Text of b.1"))
    }

    @Test mutating func everyNewCommentIsReachedAndShownWithItsParent() {
        var position = ThreadPosition()
        position.selected = ItemKey("hn:b")
        reader.thread(ids, new: ["a.1", "a.6", "b.1"], position: position)
        #expect(reader.screen.contains("3 new comments"))
        for (id, parent) in [("b.1", "b"), ("a.1", "a"), ("a.6", "a"), ("b.1", "b")] {
            reader.press("x")
            #expect(reader.commentID == id)
            #expect(reader.screen.contains("Text of \(id),") && reader.screen.contains("Text of \(parent),"))
        }
    }

    @Test mutating func aNewCommentIsSeenOnceItsTextHasBeenOnTheScreen() {
        var position = ThreadPosition()
        position.folded = [ItemKey("hn:b")]
        reader.thread(ids, new: ["a", "b", "b.1", "g"], isKeptCopy: true, position: position)
        #expect(seenComments == [])
        reader.thread(ids, new: ["a", "b", "b.1", "g"], position: position)
        #expect(seenComments == ["a"])
        reader.press("n", "n", "G", "g")
        #expect(seenComments == ["a", "g"])
    }

    @Test mutating func copyOpenAndSaveActOnTheSelectedComment() {
        reader.thread(ids, focus: "b.1")
        reader.press("y", "o", "s")
        let link = "https://example.org/comments/b.1"
        let expected: [Effect] = [.copy(link), .browse(link)]
        let comment = Action.Items.target(ItemTarget(key: ItemKey("hn:b.1")))
        #expect(expected.allSatisfy(reader.effects.contains))
        #expect(reader.screen.contains("by-b.1 ★") && reader.state.item?.isSaved == false)
        reader.press("s")
        #expect(reader.actions == [.item(.save, isOn: true, comment), .item(.save, isOn: false, comment)])
    }
}
