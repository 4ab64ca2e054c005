import AggKit
import Library
import Model
import Support

/// Adds, changes and removes subscriptions.
package struct Subscriptions: Sendable {
    package struct Addition: Sendable {
        package let feed: Feed
        package let wasSubscribed: Bool
        package let notice: String?
    }

    package struct Removal: Sendable {
        package let feeds: [Feed]
        package let undo: UndoOffer?
    }

    let library: Library
    let resolver: FeedResolver
    let fetcher: FeedFetcher
    let filters: Filters
    let caller: Origin

    /// The subscriptions with any of `tags`, or all of them if there are none.
    package func all(tagged tags: [String] = []) async throws -> [Feed] {
        try await library.read { try $0.subscriptions(taggedWithAny: tags) }
    }

    /// Fetches a feed once and, if that works, subscribes to it.
    package func add(_ text: String, with edit: FeedEdit = FeedEdit()) async throws -> Addition {
        let request = try await request(toAdd: text)
        let outcome = try await fetcher.fetchOne(request)
        return try await library.write { transaction in
            let stored = try transaction.feeds.feed(outcome.key) ?? request.feed
            var edit = edit
            edit.isEnabled = true
            let feed = try apply(edit, to: stored, at: outcome.address, in: transaction)
            return Addition(feed: feed, wasSubscribed: stored.isSubscribed, notice: outcome.notice)
        }
    }

    /// - Returns: The subscription as it then is.
    package func edit(_ text: String, _ edit: FeedEdit) async throws -> Feed {
        let key = try await resolver.subscription(named: text).key
        return try await library.write { transaction in
            // It is read again here, since a refresh or a sync may have changed it meanwhile.
            guard let feed = try transaction.feeds.feed(key), feed.isSubscribed else {
                throw AggError(.notFound, "You are no longer subscribed to `\(key)`.", reason: .unknownFeed)
            }
            if edit.isEnabled == true, !feed.isEnabled {
                try requireRight(toEnable: feed)
                try requireNothingHidden(in: feed)
            }
            return try apply(edit, to: feed, at: feed.address, in: transaction)
        }
    }

    /// Removes the view with that name or, if there is none, unsubscribes from the named feeds.
    ///
    /// - Returns: `nil` if it was a view.
    package func removeViewOrFeeds(_ names: [String]) async throws -> Removal? {
        guard names.count == 1, case .view? = try await resolver.storedList(named: names[0]) else {
            return try await remove(names)
        }
        try await filters.removeView(named: names[0])
        return nil
    }

    /// Unsubscribes. Bookmarks stay, and so do the items until retention takes them.
    package func remove(_ names: [String]) async throws -> Removal {
        var named: [Feed] = []
        for name in names { named.append(try await resolver.subscription(named: name)) }
        let feeds = named.distinct
        let undo = try await library.write { transaction in
            let reversal = try transaction.marks.unsubscribe(feeds.map(\.key))
            let subject = feeds.count == 1 ? feeds[0].title : feeds.count.counting("feed")
            return try transaction.undo.record(reversal, summary: "removing \(subject)")
        }
        return Removal(feeds: feeds, undo: undo)
    }

    private func request(toAdd text: String) async throws -> FetchRequest {
        var request = try await resolver.feed(named: text)
        // An import chooses a command's name, and could make it whatever the user is about to type.
        if request.address.isLocal, !request.feed.isEnabled, request.feed.isCalled(text) {
            guard WebAddress(pasted: text) != nil else { return request }
            request = try await resolver.feed(addressed: text)
        }
        try requireRight(toEnable: request.feed)
        let isStoredCommand = !request.feed.isEnabled && request.address == request.feed.address
        if isStoredCommand { try requireNothingHidden(in: request.feed) }
        request.feed.isEnabled = true
        return request
    }

    /// 1.0 imported a command with whatever stood where credentials would.
    private func requireNothingHidden(in feed: Feed) throws {
        guard feed.address.hidesShellSyntax else { return }
        throw AggError(
            .failed, "The command holds more than `\(feed.address)` shows.",
            remedy: "Remove the feed and, if you want it, add the command yourself.")
    }

    private func requireRight(toEnable feed: Feed) throws {
        guard caller.admission(of: feed.address, as: feed.key) == .allowed else { throw AggError.localFeedRefused }
    }

    /// The caller's right to the address has been checked by now, or the address is the subscription's own.
    private func apply(_ edit: FeedEdit, to feed: Feed, at address: FeedAddress, in transaction: Transaction) throws
        -> Feed
    {
        let options = feed.standingOptions.applying(edit)
        try transaction.choices.subscribe(
            to: feed.key, at: address, options: options, by: address.isLocal ? .user : caller)
        if let isEnabled = edit.isEnabled { try transaction.feeds.setEnabled(isEnabled, for: feed.key) }
        return try transaction.feeds.feed(feed.key) ?? feed
    }
}
