import AggKit
import Model
import SQLite
import StandIn
import Testing

@testable import Library

/// A listing finds words in one of several ways, by how common they are. Each must give the same rows.
struct WordPlanTests {
    private struct Post {
        let key: String
        let words: Set<String>
        var isRead = false
    }

    /// In how many posts of a hundred each word is.
    private static let frequencies = [("moss", 95), ("fern", 50), ("ferret", 10), ("orchid", 2)]

    private static let queries: [(text: String, holds: @Sendable (Post) -> Bool)] = [
        ("moss", { $0.words.contains("moss") }),
        ("orchid", { $0.words.contains("orchid") }),
        ("fer*", { !$0.words.isDisjoint(with: ["fern", "ferret"]) }),
        ("moss -fern", { $0.words.contains("moss") && !$0.words.contains("fern") }),
        ("moss is:unread", { $0.words.contains("moss") && !$0.isRead }),
        ("orchid OR is:unread", { $0.words.contains("orchid") || !$0.isRead }),
    ]

    private let test: TestLibrary
    private var random = Seeded(5)
    /// Newest first.
    private var posts: [Post] = []

    init() throws { test = try TestLibrary() }

    /// - Parameter gap: How many texts have come and gone since the last feed.
    private mutating func addFeed(_ name: String, after gap: Int) async throws {
        try await test.library.write {
            try $0.database.run("UPDATE sqlite_sequence SET seq = seq + \(gap) WHERE name = 'texts'")
        }
        var items: [Item] = []
        for number in 0..<200 {
            let words = Self.frequencies.filter { random.number(1...100) <= $0.1 }.map(\.0)
            items.append(story("\(number)", hoursOld: Double(posts.count + 1), text: words.joined(separator: " ")))
            posts.append(Post(key: "\(name):\(number)", words: Set(words), isRead: random.number(1...10) > 1))
        }
        try await test.fetch(name, items)
        let read = posts.filter(\.isRead).map { ItemKey($0.key) }
        try await test.library.write { try $0.marks.setRead(true, read, by: .user) }
    }

    private func setMuted(_ isMuted: Bool, _ query: String) async throws {
        _ = try await test.library.write { try $0.marks.setMuted(isMuted, query: query, by: .user) }
    }

    private func expectRightListings(muting muted: Set<String> = []) async throws {
        for query in Self.queries {
            let expected = posts.filter { query.holds($0) && $0.words.isDisjoint(with: muted) }.map(\.key)
            var newest = Selection(.subscriptions, limit: 30)
            newest.order = .new
            newest.conditions = [try Query(query.text)]
            #expect(try await test.page(newest).items.map(\.key.description) == Array(expected.prefix(30)))
            let mixed = try await test.keys(where: query.text, limit: 30)
            #expect(mixed.count == min(30, expected.count) && Set(mixed).isSubset(of: expected), "\(query.text)")
            #expect(try await Set(test.keys(where: query.text)) == Set(expected), "\(query.text)")
        }
    }

    @Test(arguments: [0, 4000, 12_000])
    mutating func wordsAndMutesHoldWhetherOrNotTheIndexHasCaughtUp(gap: Int) async throws {
        try await addFeed("a", after: 0)
        try await addFeed("b", after: gap)
        try await test.index()
        try await expectRightListings()

        try await setMuted(true, "ferret")
        try await expectRightListings(muting: ["ferret"])
        try await test.index()
        try await addFeed("c", after: gap)
        try await expectRightListings(muting: ["ferret"])
        try await test.index()
        try await expectRightListings(muting: ["ferret"])

        try await setMuted(false, "ferret")
        try await setMuted(true, "fern")
        try await test.index()
        try await expectRightListings(muting: ["fern"])
    }

    @Test func anEditMovesAPostInAndOutOfAMute() async throws {
        try await setMuted(true, "fern")
        for (text, expected) in [("moss", ["a:1"]), ("fern", []), ("moss again", ["a:1"])] {
            try await test.fetch("a", [story("1", text: text)])
            try await test.index()
            #expect(try await test.keys() == expected)
        }
    }
}
