import Actions
import AggKit
import Model
import Rendering
import Screen
import Testing

@testable import TerminalUI

struct PeopleTests {
    private var reader = Driver(width: 80, height: 24)
    private let author: Person

    init() throws {
        author = try #require(Person("hn:by-a.1"))
        reader.press("c")
        reader.thread(["a", "a.1", "a.1.1", "b", "c"], new: ["c"])
    }

    private func marks(muting people: [Person] = [], notes: [Person: String] = [:]) -> Event {
        .personMarksLoaded(PersonMarks(muted: MutedPeople(people.map(Query.person)), notes: notes))
    }

    @Test mutating func aMutedCommentFoldsWithoutItsRepliesAndCanBeUnfolded() {
        reader.send(.changed([.filters]))
        #expect(reader.effects.contains(.loadPersonMarks))
        reader.send(marks(muting: [author], notes: [author: "Shouts"]))
        #expect(reader.screen.contains("by-a.1 [muted] (Shouts)"))
        #expect(!reader.screen.contains("Text of a.1,") && reader.screen.contains("Text of a.1.1"))
        reader.press("j", "j", "l")
        #expect(reader.screen.contains("Text of a.1,"))
        reader.press("h")
        #expect(!reader.screen.contains("Text of a.1,") && reader.screen.contains("Text of a.1.1"))
    }

    @Test mutating func theNoteOnAStorysAuthorOutlastsAnUpdateOfItsRow() throws {
        var story = Driver.story(0)
        story.item.author = "by-a.1"
        reader.state.story.open(StoryRequest(.item(ItemTarget(story)), side: .text), in: &reader.state.context)
        reader.send(marks(notes: [author: "Shouts"]))
        var update = ListUpdate(list: nil)
        update.items[story.key] = story
        reader.send(.listed(ticket: reader.state.list.ticket, .success(update)))
        #expect(reader.screen.contains("by-a.1 (Shouts)"))
    }

    @Test mutating func wordsTypedBeforeTheNoteHasBeenReadGoIntoIt() {
        reader.press("j", "j", "#", "s", "h", "y", "enter")
        #expect(reader.actions == [])
        reader.send(.noteFound(.success("Very "), on: author))
        #expect(reader.actions == [.note("Very shy", on: author)])
    }

    @Test mutating func aClickOnANameOpensTheProfile() throws {
        let lines = reader.frame.lines.map(\.text)
        let row = try #require(lines.firstIndex { $0.contains("by-a.1") })
        reader.send(.input(.click(Cell(column: lines[row].prefix { $0 != "b" }.count, row: row))))
        #expect(reader.effects.contains(.loadProfile(.person(author))))
    }

    @Test mutating func aThreadNarrowsToOnePersonAndComesBack() {
        reader.press("j", "j", "=")
        #expect(reader.screen.contains("1 comment by by-a.1") && reader.screen.contains("Text of a,"))
        reader.press("x", "G", "L")
        #expect(reader.commentID == "a.1" && !reader.screen.contains("by-a.1.1") && !reader.screen.contains("by-c"))

        reader.press("r")
        reader.thread(["z", "a", "a.1", "b"])
        #expect(reader.commentID == "a.1" && !reader.screen.contains("by-z"))
        reader.press("q")
        #expect(reader.commentID == "a.1" && reader.screen.contains("Text of b"))
    }

    @Test mutating func aProfileMutesNotesAndFollowsWithoutLeavingTheThread() {
        reader.press("j", "j", "@")
        #expect(reader.effects.contains(.loadProfile(.person(author))))
        var model = ProfileModel(person: author)
        model.profile = Profile(name: author.name, karma: 12, about: .text("Makes pots."))
        model.feeds = ["user", "comments"].map { .init(key: FeedKey("hn:\($0)/x"), title: $0, isFollowed: false) }
        reader.send(.profileLoaded(.person(author), .success(model), isLoading: false))
        #expect(reader.screen.contains("12 karma") && reader.screen.contains("Makes pots."))

        reader.press("j", "+", "M", "#")
        reader.type("Potter")
        #expect(
            reader.actions == [
                .subscribe("hn:comments/x"), .mutePerson(author, isOn: true), .note("Potter", on: author),
            ])
        reader.confirmOldest(with: .success(Outcome(destination: .feed(FeedKey("hn:comments/x")))))
        reader.press("q")
        #expect(reader.commentID == "a.1")
    }

    @Test mutating func aProfileThatCannotBeHadStillOffersTheMute() {
        reader.press("j", "j", "@")
        var model = ProfileModel(person: author)
        model.failure = AggError(.unreachable, "The site is down.")
        reader.send(.profileLoaded(.person(author), .success(model), isLoading: false))
        #expect(reader.screen.contains("The site is down.") && reader.screen.contains("M mute"))
    }
}
