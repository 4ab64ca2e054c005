import AggKit
import FoundationEssentials
import Model
import Platform
import StandIn

@testable import Library

/// A library in a scratch folder, with short ways to fill and read it.
final class TestLibrary: Sendable {
    let folder: Path
    let clock = FakeClock()
    let library: Library

    init() throws {
        folder = try Path.makeTemporaryDirectory()
        library = Library(file: folder / "library.db", clock: clock)
    }

    deinit { try? folder.remove() }

    /// The same file as another process has it, which may know other migrations.
    func reopened(migrations: [Migration] = Schema.migrations) -> Library {
        Library(LibraryFile(path: library.path, defaultFeeds: [], clock: clock, migrations: migrations))
    }

    /// Subscribes to the feed and stores a fetch of it. An item's key is `FEED:ID`.
    func fetch(_ name: String, _ items: [Item], isRanked: Bool = false) async throws {
        try await library.write { transaction in
            let key = FeedKey(name)
            try transaction.choices.subscribe(to: key, at: key.address, options: FeedOptions(), by: .user)
            var state = FetchState()
            state.isRanked = isRanked
            state.fetchedAt = transaction.now
            try transaction.feeds.setState(state, of: key)
            let incoming = items.map { IncomingItem($0, namespace: name, authority: .whole) }
            _ = try transaction.entries.replace(with: incoming, in: key, isRanked: isRanked)
        }
    }

    func keys(_ scope: Selection.Scope = .subscriptions, where query: String? = nil, limit: Int? = nil) async throws
        -> [String]
    {
        var selection = Selection(scope, limit: limit)
        selection.conditions = try query.map { [try Query($0)] } ?? []
        return try await page(selection).items.map(\.key.description)
    }

    func page(_ selection: Selection) async throws -> ItemPage {
        try await library.read { try $0.timeline.page(selection) }
    }

    func item(_ name: String) async throws -> StoredItem? { try await library.read { try $0.items.item(named: name) } }

    func markRead(_ key: String) async throws {
        try await library.write { try $0.marks.setRead(true, [ItemKey(key)], by: .user) }
    }

    func save(_ key: String) async throws {
        try await library.write { try $0.marks.setSaved(true, [ItemKey(key)], by: .user) }
    }

    func index() async throws { try await Indexer(library: library).update() }
}

func story(
    _ id: String, _ title: String? = nil, url: String? = nil, hoursOld: Double = 1, score: Int? = nil,
    text: String? = nil
) -> Item {
    let published = FakeClock.defaultStart - hoursOld * 3600
    return Item(id: id, title: title ?? "Story \(id)", url: url, published: published, score: score, body: .html(text))
}
