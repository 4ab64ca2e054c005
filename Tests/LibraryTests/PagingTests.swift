import AggKit
import Library
import Model
import StandIn
import Testing

struct PagingTests {
    private let test: TestLibrary

    /// Three feeds with equal times and scores among their items, and with stories in common.
    init() async throws {
        test = try TestLibrary()
        var random = Seeded(3)
        for feed in ["a", "b", "ranked", "ranked"] {
            let items = (0..<40).map { _ in
                let number = random.number(0...70)
                return story(
                    "\(number)", random.pick(["moss", "fern"]), url: "https://example.org/\(number)",
                    hoursOld: Double(number / 4), score: number % 3 == 0 ? nil : number % 5)
            }
            try await test.fetch(feed, items, isRanked: feed == "ranked")
        }
        for key in try await test.keys(limit: 15) { try await test.save(key) }
    }

    private static let selections: [Selection] = {
        let scopes: [Selection.Scope] = [
            .subscriptions, .everything, .saved, .feeds([FeedKey("a")]), .feeds([FeedKey("b"), FeedKey("ranked")]),
        ]
        return scopes.flatMap { scope in
            Selection.Order.allCases.map { order in
                var selection = Selection(scope)
                selection.order = order
                return selection
            }
        }
    }()

    private func pages(of selection: Selection, between: ([StoredItem]) async throws -> Void) async throws -> [ItemKey]
    {
        var selection = selection
        selection.limit = 7
        var keys: [ItemKey] = []
        repeat {
            let page = try await test.page(selection)
            keys += page.items.map(\.key)
            try await between(page.items)
            selection.after = page.next
        } while selection.after != nil
        return keys
    }

    @Test(arguments: selections, [Query.all([]), .text("moss")])
    func pagesAddUpToTheWholeList(selection: Selection, query: Query) async throws {
        var selection = selection
        selection.conditions = [query]
        let whole = try await test.page(selection).items.map(\.key)
        #expect(!whole.isEmpty)
        #expect(try await pages(of: selection) { _ in } == whole)
    }

    @Test(arguments: ["a", "ranked"], [Query.all([]), .marked(.unread)])
    func oldestFirstIsNewestFirstReversed(feed: String, query: Query) async throws {
        var selection = Selection(.feeds([FeedKey(feed)]))
        selection.conditions = [query]
        selection.order = .new
        let newest = try await test.page(selection).items.map(\.key)
        selection.order = .old
        #expect(try await pages(of: selection) { _ in } == newest.reversed())
    }

    @Test(arguments: selections)
    func readingEachPageSkipsNothingOnTheNext(selection: Selection) async throws {
        var selection = selection
        selection.conditions = [.marked(.unread)]
        let whole = try await test.page(selection).items.map(\.key)
        let paged = try await pages(of: selection) { items in
            for item in items { try await test.markRead(item.key.description) }
        }
        #expect(paged.count == whole.count)
        #expect(try await test.page(selection).items == [])
    }
}
