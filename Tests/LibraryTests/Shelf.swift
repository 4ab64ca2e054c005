import AggKit
import FoundationEssentials
import OldLibrary
import Platform

/// A library in a scratch folder, with short ways to fill and read it.
final class Shelf: Sendable {
    let folder: Path
    let library: Library

    init() throws {
        folder = try Path.makeTemporaryDirectory()
        library = try Library(file: folder / "library.db")
    }

    deinit { try? folder.remove() }

    /// Subscribes to the feed and stores a fetch of it. An item's key is `FEED:ID`.
    func fetch(_ name: String, _ items: [Item], isRanked: Bool = false, at now: Date = .now) async throws {
        var feed = try await library.feed(key: name) ?? Feed(address: name)
        try await library.subscribe([feed])
        (feed.isRanked, feed.fetchedAt) = (isRanked, now)
        try await library.store(
            [Fetch(feed: feed, arrivals: items.map { Arrival(key: "\(name):\($0.id)", item: $0) })], at: now)
    }

    func keys(_ scope: Selection.Scope = .subscriptions, where query: String? = nil, limit: Int? = nil) async throws
        -> [String]
    {
        var selection = Selection(scope, limit: limit)
        selection.conditions = try query.map { [try Query($0)] } ?? []
        return try await library.items(selection).map(\.key)
    }
}

func story(
    _ id: String, _ title: String = "Title", url: String? = nil, hoursOld: Double = 1, score: Int? = nil,
    text: String? = nil
) -> Item {
    Item(id: id, title: title, url: url, published: .now - hoursOld * 3600, score: score, body: .html(text))
}
