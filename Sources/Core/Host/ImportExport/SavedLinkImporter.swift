import AggKit
import ImportFormats
import Library
import Model
import Support

/// Saves the links from another program's export. Doing so twice changes nothing, so it can be run again if it stops.
struct SavedLinkImporter {
    /// Links per transaction. Saving this many keeps another writer waiting for about a tenth of a second.
    private static let sliceSize = 1000

    let library: Library

    /// - Returns: How many of the links were not saved before.
    func save(_ links: [SavedLink], progress: Progress?) async throws -> Int {
        guard !links.isEmpty else { return 0 }
        let privateFeeds = try await privateFeeds(among: Set(links.compactMap(\.feed)))
        var savedCount = 0
        for (number, slice) in links.batches(of: Self.sliceSize).enumerated() {
            progress?(number * Self.sliceSize, links.count)
            let prepared = slice.map { link in
                var item = link.item
                item.isPrivate = link.feed.map(privateFeeds.contains) ?? false
                return SavedLinkWriter.Link(item, savedAt: link.savedAt, isRead: link.isRead)
            }
            await library.giveWay()
            savedCount += try await library.write(isFlushed: false) { try $0.savedLinks.save(prepared) }
        }
        try await library.flush()
        return savedCount
    }

    /// The addresses of the private feeds. Their posts are stored apart from them, so each must be marked as private.
    private func privateFeeds(among addresses: Set<String>) async throws -> Set<String> {
        try await library.read { snapshot in
            try addresses.filter { address in
                let given = GivenAddress(address)
                let feed = try snapshot.feeds.feed(at: given.address) ?? Feed(address: given.address)
                return feed.isPrivate || given.password != nil
            }
        }
    }
}
