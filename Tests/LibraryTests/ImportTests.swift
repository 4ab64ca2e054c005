import AggKit
import FoundationEssentials
import Model
import StandIn
import Testing

@testable import Library

/// Items from another reader, which has its own ids for those that their feed gave none.
struct ImportTests {
    private let test: TestLibrary

    init() throws { test = try TestLibrary() }

    private static func posts(ids: [String], link: String?, isDated: Bool) -> [Item] {
        zip(ids, ["Frost", "Thaw"]).enumerated().map { number, post in
            var item = story(post.0, post.1, url: link, hoursOld: Double(number + 1), text: "About \(post.1).")
            if !isDated { item.published = nil }
            return item
        }
    }

    @Test(arguments: ["https://a.example/today", nil], [(true, true), (true, false), (false, true), (false, false)])
    func eachIsOnePostWithItsOwnMarks(link: String?, order: (isDated: Bool, importsFirst: Bool)) async throws {
        var fetched = Self.posts(ids: ["1", "2"], link: link, isDated: order.isDated)
        for index in fetched.indices { fetched[index].hasOwnID = false }
        let imported = Self.posts(ids: ["their-1", "their-2"], link: link, isDated: true).map { item in
            let incoming = IncomingItem(item, namespace: "a", authority: .partial)
            return EntryWriter.Imported(incoming, isRead: item.title == "Frost", isSaved: item.title == "Thaw")
        }
        if !order.importsFirst { try await test.fetch("a", fetched) }
        try await test.library.write { try $0.entries.takeIn(imported, into: FeedLabel(key: FeedKey("a"), title: "A")) }
        try await test.fetch("a", fetched)

        let items = try await test.page(Selection(.everything)).items
        #expect(items.count == 2)
        #expect(items.filter(\.isRead).map(\.title) == ["Frost"])
        #expect(items.filter(\.isSaved).map(\.title) == ["Thaw"])
    }
}
