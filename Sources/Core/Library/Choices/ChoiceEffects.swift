import AggKit
import Model
import SQLite

/// Carries a choice into the tables that listings read.
struct ChoiceEffects: Table {
    let tables: Transaction

    func apply(_ choice: Choice, from origin: Origin) throws {
        switch choice.kind {
        case .read:
            guard try !isOutdated(choice, from: origin) else { return }
            try setRead(choice.value != nil, ItemKey(choice.key))
        case .saved:
            try setBookmark(choice.bookmark, at: choice.stamp, ItemKey(choice.key))
        case .subscription:
            guard let subscription = try choice.subscription else { return try unsubscribe(FeedKey(choice.key)) }
            try subscribe(FeedKey(choice.key), subscription, admission: choice.admission(from: origin))
        case .mute, .view:
            break
        }
    }

    /// Whether a mark that was made elsewhere is older than one on another sighting of its story.
    private func isOutdated(_ mark: Choice, from origin: Origin) throws -> Bool {
        let keepsItsStamp = origin == .synced || origin == .salvaged
        guard keepsItsStamp, let item = try tables.items.id(of: ItemKey(mark.key)) else { return false }
        let latest = try StoryMatcher(tables: tables).latestMark(onStoryOf: item) ?? mark.stamp
        return latest > mark.stamp
    }

    private func setRead(_ isRead: Bool, _ key: ItemKey) throws {
        try database.run(
            "UPDATE items SET read = \(isRead) WHERE key = \(key) OR story = (SELECT story FROM items WHERE key = \(key))"
        )
    }

    private func setBookmark(_ bookmark: Bookmark?, at stamp: Int, _ key: ItemKey) throws {
        let savedAt = bookmark == nil ? nil : stamp
        let isStored = try database.run("UPDATE items SET saved_at = \(savedAt) WHERE key = \(key)") > 0
        guard let bookmark else { return }
        if !isStored {
            var item = bookmark.item
            item.upvoted = nil
            try tables.entries.shelve([IncomingItem(item, key: key, authority: .partial)], under: bookmark.portableFeed)
        }
        if let article = bookmark.article, try tables.articles.article(of: key) == nil {
            try tables.articles.store(article, of: key)
        }
    }

    private func unsubscribe(_ key: FeedKey) throws {
        try database.run("UPDATE feeds SET subscribed = 0, removed_at = \(now) WHERE key = \(key) AND subscribed")
    }

    private func subscribe(_ key: FeedKey, _ subscription: Subscription, admission: Origin.Admission) throws {
        let known = try tables.feeds.feed(key) ?? Feed(key: key, address: subscription.feedAddress)
        // Choices carry no credentials, so this device's own are kept.
        let address = subscription.feedAddress.keepingCredentials(of: known.address)
        let isAlreadyAgreed = known.isSubscribed && address == known.address
        let isEnabled = known.isEnabled && (admission == .allowed || isAlreadyAgreed)
        let options = subscription.options
        try database.run(
            """
            UPDATE feeds SET subscribed = 1, enabled = \(isEnabled), address = \(address.withCredentials),
                name = \(options.name), tags = \(options.storedTags), full_text = \(options.wantsFullText)
            WHERE id = \(tables.feeds.makeID(of: key))
            """)
    }
}
