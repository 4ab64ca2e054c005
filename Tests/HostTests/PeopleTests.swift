import AggKit
import Library
import Model
import Platform
import StandIn
import Testing

@testable import Host

struct PeopleTests {
    private let device: Device
    private let bo: Person
    private let story = ItemTarget(key: ItemKey("toy:1"))
    private var host: Aggregator { device.host }

    init() async throws {
        device = try Device()
        bo = try #require(Person("toy:bo"))
        device.toy.change { site in
            site.pages = [["Bo", "bob", "cy (boosted by bo)", "cy"].enumerated().map(Self.story)]
            site.comments = [Self.comment("c1", by: "bo"), Self.comment("c2", by: "bob", under: "c1")]
        }
        _ = try await device.host.subscriptions.add("toy:top")
    }

    private static func story(number: Int, by author: String) -> Item {
        Item(id: String(number + 1), title: "By " + author, url: "http://story.test/\(number)", author: author)
    }

    private static func comment(_ id: String, by author: String, under parent: String? = nil) -> AggKit.Comment {
        AggKit.Comment(id: id, parent: parent, author: author, body: .text("Words"))
    }

    private func mutedComments() async throws -> [String] {
        try await host.threads.thread(story).entries.filter(\.isMuted).map(\.comment.id)
    }

    // MARK: Mutes

    @Test func aMuteCoversOneWholeNameOnOneSource() async throws {
        _ = try await host.people.mute(#require(Person("elsewhere:bob")))
        _ = try await host.people.mute(bo)
        #expect(try await device.titles() == ["By bob", "By cy"])
        #expect(try await mutedComments() == ["c1"])
        #expect(try await host.people.mute(bo) == nil)
    }

    @Test(arguments: [
        ("author:BO", ["c1"]), ("author:bo OR author:bob OR site:a.test", ["c1", "c2"]), ("author:b", []),
        ("author:bo score:<5", []), ("-author:bo", []), ("bo", []),
    ])
    func aQueryFoldsCommentsOnlyIfANameIsEnoughToMatchIt(query: String, muted: [String]) async throws {
        _ = try await host.filters.mute(query)
        #expect(try await mutedComments() == muted)
    }

    @Test func unmutingRemovesNoMuteThatCoversOthersToo() async throws {
        for query in ["author:bo", "author:bo OR author:cy", "person:toy:BO"] { _ = try await host.filters.mute(query) }
        let unmuting = try await host.people.unmute(bo)
        #expect(unmuting.removed == ["author:bo", "person:toy:BO"])
        #expect(try await host.filters.mutes() == ["author:bo OR author:cy"])
    }

    @Test func aMutedCommentIsNotNewUntilItsAuthorIsUnmuted() async throws {
        func newCount() async throws -> Int? { try await host.timeline.items([story.key])[story.key]?.newComments }
        try await host.marks.noteShown(host.threads.thread(story))
        device.toy.change { $0.comments += [Self.comment("c3", by: "bo"), Self.comment("c4", by: "cy")] }
        _ = try await host.threads.thread(story)
        #expect(try await newCount() == 2)

        _ = try await host.people.mute(bo)
        #expect(try await newCount() == 1)
        #expect(try await host.threads.thread(story).entries.filter(\.isNew).map(\.comment.id) == ["c4"])
        _ = try await host.people.unmute(bo)
        #expect(try await newCount() == 2)
    }

    @Test func aWatchAnnouncesNoMutedComment() async throws {
        _ = try await host.watches.watch(story)
        _ = try await host.people.mute(bo)
        device.toy.change { $0.comments.append(Self.comment("c3", by: "bo")) }
        #expect(try await device.refresh().notices == [])
        #expect(try await host.timeline.items([story.key])[story.key]?.newComments == 0)
    }

    @Test func theInboxLeavesOutMutedPeople() async throws {
        device.toy.change { $0.inbox = [Self.story(number: 10, by: "bo"), Self.story(number: 11, by: "cy")] }
        device.web.network.answer("http://www.toy.test/login") { _ in .ok("") }
        var form = try await host.accounts.form(for: "toy")
        for question in form.questions { try form.answer(question, with: "ann") }
        _ = try await host.accounts.submit(form)
        _ = try await host.people.mute(bo)
        #expect(try await host.inbox.replies().replies.map(\.title) == ["By cy"])
    }

    @Test(arguments: ["Ann Lee (she/her)", "Ann \"Kiln\" Lee", "a:b*", "ÅSA"])
    func anyNameCanBeWrittenAsAQuery(name: String) throws {
        let person = try #require(Person(author: name, of: ItemKey("feed:0123456789ab:post")))
        #expect(try Query(person.query).alternatives == [.person(person)])
    }

    // MARK: Notes

    @Test func aNoteStandsBesideTheNameAndChangesAnOfflineCopy() async throws {
        let ref = try #require(await host.threads.thread(story).story.ref)
        func version() async throws -> String? {
            try await host.library.read { try $0.itemVersions.versions(of: [ref])[ref.id] }
        }
        let before = try await version()
        _ = try await host.people.setNote("Writes elsewhere", on: #require(Person("toy:dee")))
        #expect(try await version() == before)

        _ = try await host.people.setNote(" Knows\nkilns ", on: bo)
        let thread = try #require(await host.threads.keptThread(story))
        #expect(thread.entries.map(\.authorNote) == ["Knows kilns", nil])
        #expect(thread.story.authorNote == "Knows kilns")
        #expect(try await version() != before)
    }

    @Test func aNoteThatIsTooLongIsRefused() async throws {
        await #expect(throws: AggError.self) {
            try await host.people.setNote(String(repeating: "x", count: 201), on: bo)
        }
        #expect(try await host.people.note(on: bo) == nil)
    }

    // MARK: Sync and backups

    @Test func mutesAndNotesReachAnotherDeviceAndSoDoTheirRemovals() async throws {
        let other = try device.neighbour()
        for each in [device, other] { try each.host.sync.setFolder(device.folder / "shared") }
        func synced() async throws -> PersonMarks {
            for each in [device, other] { _ = try await each.host.sync.run() }
            return try await other.host.people.marks()
        }
        _ = try await host.people.mute(bo)
        _ = try await host.people.setNote("Knows kilns", on: bo)
        #expect(try await synced().notes == [bo: "Knows kilns"])
        #expect(try await synced().muted.contains(bo))

        _ = try await host.people.unmute(bo)
        _ = try await host.people.setNote("", on: bo)
        #expect(try await synced().isEmpty)
    }

    @Test func theAuthorOfAPrivateFeedStaysOutOfTheSyncFolder() async throws {
        var edit = FeedEdit()
        edit.isPrivate = true
        try await device.follow("diary", "one", edit: edit)
        let author = try #require(Person(author: "Zebedee", of: await device.item("one").key))
        _ = try await host.people.mute(author)
        _ = try await host.people.setNote("A cousin", on: author)
        _ = try await host.people.setNote("Knows kilns", on: bo)
        try host.sync.setFolder(device.folder / "shared")
        _ = try await host.sync.run()
        let text = try (device.folder / "shared").children.compactMap { try $0.readText() }.joined().lowercased()
        #expect(text.contains("knows kilns") && !text.contains("zebedee") && !text.contains("cousin"))
    }

    @Test func aBackupRestoresMutesAndNotes() async throws {
        _ = try await host.people.mute(bo)
        _ = try await host.people.setNote("Knows kilns", on: bo)
        let restored = try device.neighbour()
        #expect(try await restored.importText(host.backupText()).kept.contains("1 note"))
        #expect(try await restored.host.people.marks() == host.people.marks())
    }
}
