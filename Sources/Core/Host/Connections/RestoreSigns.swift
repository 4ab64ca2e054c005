import Library

/// Tells a server that was restored or replaced from one on which items were edited, pruned or unsubscribed from.
struct RestoreSigns {
    /// The links, with the highest id first.
    let copies: [ServerCopy]
    let feeds: FeedListing
    let listed: Set<String>
    /// The ids that name the same post as before, another post, or nothing.
    let confirmed: Set<String>
    let reused: Set<String>
    let gone: Set<String>

    var indicateRestore: Bool { hasReusedIDs || hasLostNewestItems || isReplaced }

    /// A restore reuses the highest ids. So one changed id below an unchanged one is an edit.
    private var hasReusedIDs: Bool {
        guard reused.count == 1 else { return !reused.isEmpty }
        let higher = copies.prefix { !reused.contains($0.remote) }
        return !higher.contains { confirmed.contains($0.remote) }
    }

    /// A feed that was unsubscribed from takes its items along, so only the other feeds count.
    private var hasLostNewestItems: Bool {
        let candidates = copies.filter { feeds.standing.contains($0.feed) }
        let lost = candidates.prefix { gone.contains($0.remote) }
        guard let newest = lost.first, !listed.isEmpty, !isPurge(of: lost, among: candidates) else { return false }
        let known = Set(copies.map(\.remote))
        let hasNewerIDs = listed.contains { !known.contains($0) && Self.isHigher($0, than: newest.remote) }
        guard hasNewerIDs else { return true }
        // Pruning takes a feed's oldest items first, and spares only stars.
        let losingFeeds = Set(lost.map(\.feed))
        return candidates.contains { losingFeeds.contains($0.feed) && !$0.isStarred && !gone.contains($0.remote) }
    }

    /// Whether the loss is that of a user who has had the server delete what is read: most read items are gone, and
    /// either older ones are among them or nothing else was lost.
    private func isPurge(of lost: ArraySlice<ServerCopy>, among candidates: [ServerCopy]) -> Bool {
        let isPurgeable = { (copy: ServerCopy) in copy.isRead && !copy.isStarred }
        let purgeable = candidates.filter(isPurgeable)
        let goneCount = purgeable.count { gone.contains($0.remote) }
        let lostCount = lost.count(where: isPurgeable)
        let areMostGone = goneCount > purgeable.count - goneCount
        return areMostGone && (goneCount > lostCount || lostCount == lost.count)
    }

    /// A server that was set up afresh may reuse no id. It lacks several feeds and every item, and has others.
    private var isReplaced: Bool {
        let hasLostEveryItem = !copies.isEmpty && copies.allSatisfy { gone.contains($0.remote) }
        let hasOthers = feeds.hasOtherFeeds || !listed.isEmpty
        return feeds.lostCount > 1 && hasLostEveryItem && hasOthers
    }

    /// Orders decimal ids by their values, and any others consistently.
    static func isHigher(_ one: String, than other: String) -> Bool {
        one.utf8.count == other.utf8.count ? one > other : one.utf8.count > other.utf8.count
    }
}
