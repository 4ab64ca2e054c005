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

    /// Saves the links, and counts them in the report.
    func save(_ links: [SavedLink], report: inout ImportReport, progress: Progress?) async throws {
        guard !links.isEmpty else { return }
        let privateFeeds = try await privateFeeds(among: Set(links.flatMap(\.feeds)))
        var privateCount = 0
        for (number, slice) in links.batches(of: Self.sliceSize).enumerated() {
            progress?(number * Self.sliceSize, links.count)
            let marked = try await markingPrivate(Array(slice), privateFeeds: privateFeeds)
            privateCount += marked.count(where: \.item.isPrivate)
            let prepared = marked.map { link in
                let isSafe = link.address?.isSafeToFetchUnasked == true
                return SavedLinkWriter.Link(
                    link.item, savedAt: link.savedAt, isRead: link.isRead, wantsArticle: link.isForReading && isSafe)
            }
            await library.giveWay()
            report.saved += try await library.write(isFlushed: false) { try $0.savedLinks.save(prepared) }
        }
        try await library.flush()
        report.alreadySaved = links.count - report.saved
        report.awaitsArticles = try await library.read { try $0.articles.wantedCount(in: .imported) } > 0
        if privateCount > 0, report.saved > 0 {
            report.notices.append(
                "Items that will not be synced, as they are from a private feed or have a secret link (\(privateCount))."
            )
        }
    }

    /// The links, with those marked as private that hold a secret or may have come from a private feed.
    private func markingPrivate(_ links: [SavedLink], privateFeeds: Set<String>) async throws -> [SavedLink] {
        try await library.read { snapshot in
            let privateSites = Set(try snapshot.feeds.privateFeeds().compactMap { $0.address.site?.site })
            return try links.map { link in
                // Feedbin does not say which feed a post is from, and an old post is no longer in its feed.
                let isStrayPost = link.feeds.isEmpty && link.item.body?.format == .html
                let isOnPrivateSite = link.address.map { privateSites.contains($0.site) } ?? false
                let isFromPrivateFeed = !link.feeds.isDisjoint(with: privateFeeds) || (isStrayPost && isOnPrivateSite)
                let isStoredAsPrivate = try link.item.url.map(snapshot.items.hasPrivateItem(linkingTo:)) ?? false
                var marked = link
                marked.item.isPrivate = isFromPrivateFeed || isStoredAsPrivate || link.address?.holdsSecret == true
                return marked
            }
        }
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

extension SavedLink {
    fileprivate var address: WebAddress? { item.url.flatMap { WebAddress($0) } }
}
