import AggKit
import Model
import StandIn
import Testing

@testable import Host

struct SeenCommentTests {
    private let device: Device
    private let story = ItemTarget(key: ItemKey("toy:1"))
    private var host: Aggregator { device.host }

    init() async throws {
        device = try Device()
        _ = try await device.host.subscriptions.add("toy:top")
        _ = try await device.host.threads.thread(story)
        try await device.host.threads.noteOpened(story.key)
    }

    private func post(_ id: String, by author: String = "bo") {
        device.toy.change { $0.comments.append(AggKit.Comment(id: id, author: author, body: .html("Text"))) }
    }

    private func fetchNew() async throws -> [String] {
        try await host.threads.thread(story).entries.filter(\.isNew).map(\.comment.id)
    }

    @Test func aCommentStaysNewUntilItIsSeen() async throws {
        post("c2")
        post("c3")
        #expect(try await fetchNew() == ["c2", "c3"])
        try await host.threads.noteOpened(story.key)
        try await host.threads.noteSeen([ItemKey("toy:c3")], in: story.key)
        #expect(try await device.items().first?.newComments == 1)
        #expect(try await fetchNew() == ["c2"])
        _ = try await host.maintenance.clearCache()
        #expect(try await fetchNew() == ["c2"])
    }

    @Test func theUsersOwnCommentIsNeverNew() async throws {
        post("c2", by: "ann")
        #expect(try await fetchNew() == [])
    }

    @Test func aKeptThreadIsBehindWhileItsRowKnowsOfMore() async throws {
        let kept = try await host.threads.thread(story)
        #expect(try await !host.threads.isBehind(kept))
        post("c2")
        device.toy.change { $0.pages[0][0].comments = 2 }
        try await device.refresh()
        #expect(try await host.threads.isBehind(kept))
        #expect(try await !host.threads.isBehind(host.threads.thread(story)))
    }

    @Test(arguments: [false, true])
    func aLinkOpensTheSameWayOnceItHasAText(prefersArticles: Bool) async throws {
        func side() async throws -> String {
            let item = try await host.itemLoader.item(named: "toy:1")
            return "\(try await host.itemLoader.bestSide(of: item, prefersArticles: prefersArticles))"
        }
        let first = try await side()
        device.toy.change { $0.pages[0][0].body = .text("I made this.") }
        try await device.refresh()
        #expect(try await side() == first)
    }
}
