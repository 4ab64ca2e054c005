import AggKit
import Library
import Model

extension Library {
    /// Stores items that a source gave outside any feed, so that their refs work everywhere.
    func shelve(_ items: [Item], on shelf: FeedKey.Shelf, of source: String, in registry: Registry) async throws
        -> [StoredItem]
    {
        guard !items.isEmpty else { return [] }
        let label = try await registry.label(of: shelf, source: source)
        let incoming = items.map { IncomingItem($0, namespace: source, authority: .partial) }
        return try await write { try $0.entries.shelve(incoming, under: label) }
    }
}
