import AggKit
import Library
import Model
import Support

/// Adds, changes and removes subscriptions.
package struct Subscriptions: Sendable {
    package struct Addition: Sendable {
        package let feed: Feed
        package let wasSubscribed: Bool
        package let undo: UndoOffer?
        package fileprivate(set) var notice: String?
    }

    /// Subscriptions as they are after an edit.
    package struct Edited: Sendable {
        package let feeds: [Feed]
        /// `nil` if nothing changed.
        package let undo: UndoOffer?
    }

    package struct Removal: Sendable {
        package let feeds: [Feed]
        package let undo: UndoOffer?
        let erasure: Eraser.FeedOutcome?

        /// What to tell the user about connected servers and erased data, if anything.
        package var notice: String? {
            let accounts = feeds.compactMap(\.server).distinct.map { "`\($0)`" }.joined(separator: " and ")
            let onServers = accounts.nonBlank.map {
                "The next sync unsubscribes in \($0) too, which deletes its stars there."
            }
            return [onServers, erasure?.notice].compactMap(\.self).joined(separator: " ").nonBlank
        }
    }

    let library: Library
    let resolver: FeedResolver
    let fetcher: FeedFetcher
    let feedSecrets: FeedSecretStore
    let eraser: Eraser
    let caller: ChoiceOrigin

    /// The subscriptions with any of `tags`, or all of them if there are none.
    package func all(tagged tags: [String] = []) async throws -> [Feed] {
        try await library.read { try $0.subscriptions(taggedWithAny: tags) }
    }

    /// The subscriptions that the user means by ids, names or addresses.
    package func named(_ names: [String]) async throws -> [Feed] {
        var feeds: [Feed] = []
        for name in names { feeds.append(try await resolver.subscription(named: name)) }
        return feeds.distinct
    }

    package func subscriptions(_ keys: [FeedKey]) async throws -> [Feed] {
        try await library.read { try keys.map($0.subscription) }
    }

    /// When each subscription last posted, and whether the user reads it.
    package func activity() async throws -> [FeedKey: FeedActivity] {
        try await library.read { try $0.feeds.activity() }
    }

    /// Fetches a feed once and, if that works, subscribes to it.
    package func add(_ text: String, with edit: FeedEdit = FeedEdit(), secrets: SecretsEdit = SecretsEdit())
        async throws -> Addition
    {
        var request = try await request(toAdd: text)
        request.feed.options.isPrivate = edit.isPrivate ?? request.feed.options.isPrivate
        try request.apply(secrets, keptIn: feedSecrets)
        if request.feed.server != nil, let again = try await addAgain(request.feed, with: edit) { return again }
        let outcome = try await fetcher.fetchOne(request)
        var addition = try await library.write { [asked = request.feed] transaction in
            let stored = try transaction.feeds.feed(outcome.key) ?? asked
            // A feed that was removed is added afresh, without the secrets that undoing would have brought back.
            if stored.wasRemoved {
                try transaction.feeds.setHasSecrets(false, for: outcome.key)
                try feedSecrets.set(outcome.newSecrets, of: outcome.key, in: transaction)
            }
            var edit = edit
            edit.isEnabled = true
            let feed = try apply(edit, to: stored, at: outcome.address, in: transaction)
            let summary = "\(stored.isSubscribed ? "changing" : "subscribing to") \(feed.title)"
            let undo = try transaction.undo.record(Reversal(feeds: [(stored, feed)]), summary: summary, size: .small)
            return Addition(feed: feed, wasSubscribed: stored.isSubscribed, undo: undo, notice: outcome.notice)
        }
        if let lost = request.newSecrets, !lost.suitAnyOrigin, outcome.newSecrets?.suitAnyOrigin == true {
            let subject = lost.hasPassword ? "password was" : "headers were"
            let remark = "The feed is on another site than the address that you gave, so its \(subject) not kept."
            addition.notice = [addition.notice, remark].compactMap(\.self).joined(separator: " ")
        }
        return addition
    }

    /// The key of the feed that `name` is the key or the ``FeedKey/alias`` of.
    package func key(named name: String) async throws -> FeedKey {
        guard !name.contains(":") else { return FeedKey(name) }
        return try await library.read { try $0.feeds.key(withAlias: name) } ?? FeedKey(name)
    }

    /// Throws if the file of the feeds' passwords and headers cannot be read, which makes every fetch fail.
    package func verifySecrets() throws { try feedSecrets.verify() }

    /// The names of the request headers that a subscription is fetched with.
    package func headerNames(of feed: Feed) throws -> [String] {
        try feedSecrets.secrets(of: feed).fields.keys.sorted()
    }

    /// Changes all of the subscriptions, or none.
    ///
    /// - Parameters:
    ///   - verb: Begins the summary of the step to undo, such as "pinning".
    ///   - begun: A step that this edit becomes part of.
    @discardableResult
    package func edit(
        _ keys: [FeedKey], _ edit: FeedEdit, verb: String = "changing", continuing begun: UndoOffer? = nil
    )
        async throws -> Edited
    {
        try await library.write { transaction in
            let before = try keys.map(transaction.subscription)
            let after = try before.map { feed in
                try requireRight(to: feed)
                if edit.isEnabled == false, let server = feed.server {
                    throw AggError(
                        .misuse, "\(feed.title) comes through the account `\(server)`, so it cannot be paused.",
                        remedy: "Hide it instead.")
                }
                return try apply(edit, to: feed, at: feed.address, in: transaction)
            }
            let reversal = Reversal(feeds: Array(zip(before, after)))
            let summary = "\(verb) \(before.titleOrCount)"
            let undo = try transaction.undo.record(reversal, summary: summary, size: .small, continuing: begun)
            return Edited(feeds: after, undo: undo)
        }
    }

    /// Unsubscribes. Saved items stay. A private feed is erased; any other keeps its items until they are pruned.
    @discardableResult
    package func remove(_ keys: [FeedKey]) async throws -> Removal {
        let feeds = try await subscriptions(keys)
        for feed in feeds { try requireRight(to: feed) }
        let (undo, erasure) = try await eraser.remove(feeds) {
            try await library.write { transaction in
                let reversal = try transaction.marks.unsubscribe(feeds.map(\.key))
                return try transaction.undo.record(reversal, summary: "removing \(feeds.titleOrCount)")
            }
        }
        return Removal(feeds: feeds, undo: undo, erasure: erasure)
    }

    /// Subscribes again to a feed that comes through a connected server, without fetching it.
    ///
    /// - Returns: `nil` if the server has been told of its removal, so that it is a feed like any other again.
    private func addAgain(_ feed: Feed, with edit: FeedEdit) async throws -> Addition? {
        try await library.write { transaction in
            let links = transaction.feedLinks(of: feed.server ?? "")
            guard try feed.isSubscribed || links.link(of: feed.key)?.remote != nil else {
                try links.remove(feed.key)
                return nil
            }
            try transaction.choices.subscribe(
                to: feed.key, at: feed.address, options: feed.options.applying(edit), by: caller)
            return Addition(feed: try transaction.subscription(feed.key), wasSubscribed: feed.isSubscribed, undo: nil)
        }
    }

    private func request(toAdd text: String) async throws -> FetchRequest {
        var request = try await resolver.feed(named: text)
        // An imported command can have any name, even an address. Typing that address must not enable the command.
        if request.address.isLocal, !request.feed.isEnabled, request.feed.isCalled(text) {
            guard WebAddress(pasted: text) != nil else { return request }
            request = try await resolver.feed(addressed: text)
        }
        try requireRight(to: request.feed)
        request.feed.isEnabled = true
        return request
    }

    private func requireRight(to feed: Feed) throws {
        guard caller.permission(of: feed.address, as: feed.key) == .allowed else { throw AggError.localFeedRefused }
    }

    /// Stores the edited subscription. The caller's permission for the address must have been checked.
    private func apply(_ edit: FeedEdit, to feed: Feed, at address: FeedAddress, in transaction: Transaction) throws
        -> Feed
    {
        let options = feed.standingOptions.applying(edit)
        try transaction.choices.subscribe(to: feed.key, at: address, options: options, by: caller)
        if let isEnabled = edit.isEnabled { try transaction.feeds.setEnabled(isEnabled, for: feed.key) }
        return try transaction.feeds.feed(feed.key) ?? feed
    }
}

extension Tables {
    func subscription(_ key: FeedKey) throws -> Feed {
        guard let feed = try feeds.feed(key), feed.isSubscribed else {
            throw AggError(.notFound, "You are no longer subscribed to `\(key.masked)`.", reason: .unknownFeed)
        }
        return feed
    }
}
