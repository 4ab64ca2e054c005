import AggKit
import FoundationEssentials
import Model
import Support

/// Follows a podcast to the new address that its feed names, while the old address still answers.
///
/// Feeds often name a dead address, another show or themselves, so the new address is tried first.
struct AnnouncedMove {
    /// The address that was asked for.
    let address: FeedAddress
    let isPrivate: Bool
    let fetch: (_ address: String) async throws -> Page

    /// The page at the new address, marked as moved, or else `page` with a notice that says why not.
    func follow(from page: Page) async throws -> Page {
        let current = [address.description, page.movedTo, page.canonicalFeed].compactMap { $0?.linkKey }
        func isCurrent(_ other: String?) -> Bool { other.map { current.contains($0.linkKey) } ?? false }
        guard let announced = page.announcedAddress, WebAddress(announced) != nil, !isCurrent(announced) else {
            return page
        }
        // A members' edition often repeats the public edition's address, and moving there would lose the token.
        // Public addresses can look as if they had a token, so it must be the same one.
        let reached = (page.movedTo ?? page.canonicalFeed).map(FeedAddress.init) ?? address
        let hasNewToken = reached.hasToken(notIn: address)
        let keepsToken = reached.hasToken && !reached.hasToken(notIn: FeedAddress(announced))
        guard keepsToken || !(isPrivate || hasNewToken) else {
            return page.staying(despite: announced, because: "this feed is private, and that one may not be.")
        }

        var moved: Page
        do {
            moved = try await fetch(announced)
        } catch let error as AggError {
            var page = page.staying(despite: announced, because: "it does not work. \(error.problem)")
            // Without validators the next refresh reads the announcement again, and so tries again.
            if ![.notFound, .gone, .unreadable].contains(error.kind) { page.validators = nil }
            return page
        }
        if isCurrent(moved.movedTo) || isCurrent(moved.announcedAddress) { return page }
        guard moved.continues(page) else {
            return page.staying(despite: announced, because: "it has another show, or lacks the latest episode.")
        }
        let destination = moved.movedTo ?? announced
        let announcesFurtherMove = moved.announcedAddress.map { $0.linkKey != destination.linkKey } ?? false
        if announcesFurtherMove { moved.validators = nil }
        moved.movedTo = destination
        moved.canonicalFeed = page.canonicalFeed
        moved.addNotice("The podcast has moved to \(destination.maskingSecrets).")
        return moved
    }
}

extension Page {
    /// Dates may shift by this many seconds when another host takes a show over.
    private static let dateTolerance: Double = 86_400

    /// Whether this is the same show as `old`, and no older a copy of it.
    fileprivate func continues(_ old: Page) -> Bool {
        guard !old.items.isEmpty else { return !items.isEmpty }
        let ids = Set(old.items.map(\.id))
        let titles = Set(old.items.compactMap(\.title))
        let sharesEpisode = items.contains { ids.contains($0.id) || $0.title.map(titles.contains) == true }
        let sharesTitle = title != nil && title == old.title && !items.isEmpty
        guard sharesEpisode || sharesTitle else { return false }
        guard let newest = items.compactMap(\.published).max(), let oldNewest = old.items.compactMap(\.published).max()
        else { return true }
        return newest >= oldNewest - Self.dateTolerance
    }

    fileprivate func staying(despite announced: String, because reason: String) -> Page {
        var page = self
        page.addNotice("The podcast names a new address, \(announced), which was not taken: \(reason)".maskingSecrets)
        return page
    }

    fileprivate mutating func addNotice(_ text: String) {
        notice = [notice, text.singleLine].compactMap(\.self).joined(separator: " ")
    }
}
