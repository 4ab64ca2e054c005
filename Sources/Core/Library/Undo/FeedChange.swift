import Model

/// A change to one subscription that undo can make.
///
/// Only the fields that differ between ``from`` and ``to`` are set, so later changes to the others are kept.
struct FeedChange: Sendable, Codable {
    struct State: Sendable, Hashable, Codable {
        let subscription: Subscription
        let isEnabled: Bool

        /// Fails if the feed is not subscribed.
        init?(_ feed: Feed) {
            guard feed.isSubscribed else { return nil }
            subscription = Subscription(address: feed.address, options: feed.options)
            isEnabled = feed.isEnabled
        }
    }

    let key: String
    /// `nil` if the change subscribes.
    let from: State?
    /// `nil` if the change unsubscribes.
    let to: State?
    /// The title that the feed had at the address to which it returns. It would keep the other's until its next fetch.
    private let title: String?

    /// The change that turns `after` back into `before`. Fails if there is nothing that undo may change.
    init?(reversing before: Feed, into after: Feed) {
        key = after.key.description
        from = State(after)
        to = State(before)
        title = before.address == after.address ? nil : before.state.title
        guard from != to, to != nil || after.canBeRemovedWithoutLoss else { return nil }
    }

    /// Makes the change, unless the feed has been removed or added since.
    ///
    /// - Returns: The change that reverses it in turn, or `nil` if nothing changed.
    func apply(in tables: Transaction) throws -> FeedChange? {
        let key = FeedKey(key)
        guard let feed = try tables.feeds.feed(key), feed.isSubscribed == (from != nil) else { return nil }
        switch (from, to) {
        case (let from?, let to?):
            try edit(feed, from: from, to: to, in: tables)
        case (nil, let to?):
            let subscription = to.subscription
            try tables.choices.subscribe(
                to: key, at: subscription.feedAddress, options: subscription.options, by: .user)
        case (_, nil):
            if feed.canBeRemovedWithoutLoss { _ = try tables.marks.unsubscribe([key]) }
        }
        return try tables.feeds.feed(key).flatMap { FeedChange(reversing: feed, into: $0) }
    }

    private func edit(_ feed: Feed, from: State, to: State, in tables: Transaction) throws {
        let old = from.subscription
        let new = to.subscription
        var options = feed.options.applying(FeedEdit(from: old.options, to: new.options))
        // A `FeedEdit` can neither restore the order of tags nor reset privacy to automatic.
        if feed.options.tags == old.tags { options.tags = new.tags }
        if old.isPrivate != new.isPrivate { options.isPrivate = new.isPrivate }
        try tables.choices.subscribe(to: feed.key, at: feed.address, options: options, by: .user)

        if from.isEnabled != to.isEnabled { try tables.feeds.setEnabled(to.isEnabled, for: feed.key) }
        if old.address != new.address, try tables.subscription(at: new.feedAddress, otherThan: feed.key) == nil {
            try tables.changeAddress(of: feed.key, to: new.feedAddress, titled: title, by: .user)
        }
    }
}

extension Feed {
    /// Whether unsubscribing loses nothing. A private feed would be erased, and a server would delete its stars.
    fileprivate var canBeRemovedWithoutLoss: Bool { !isPrivate && server == nil }
}

extension Reversal {
    /// What it takes to turn each feed back from `after` to `before`.
    package init(feeds: [(before: Feed, after: Feed)]) {
        feedChanges = feeds.compactMap { FeedChange(reversing: $0.before, into: $0.after) }
    }
}
