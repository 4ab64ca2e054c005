import AggKit
import Library
import Model
import Support
import Syndication

/// Gives a subscription another address, other selectors or other secrets. It keeps its id, items and marks.
package struct AddressChanges: Sendable {
    package struct Change: Sendable, Hashable {
        package var address: String?
        /// A blank selector removes the part.
        package var selectors: [PageRecipe.Part: String]
        package var secrets = SecretsEdit()

        package init(address: String?, selectors: [PageRecipe.Part: String] = [:]) {
            self.address = address
            self.selectors = selectors
        }

        package var isEmpty: Bool { !movesFeed && secrets.isEmpty }

        fileprivate var movesFeed: Bool { address != nil || !selectors.isEmpty }
    }

    package struct Moved: Sendable {
        package let feed: Feed
        /// `nil` if only secrets changed, which no step to undo may hold.
        package let undo: UndoOffer?
    }

    let library: Library
    let resolver: FeedResolver
    let loader: PageLoader
    let previews: Previews
    let feedSecrets: FeedSecretStore
    let isOffline: Bool
    let caller: ChoiceOrigin

    /// Makes the change if a fetch with it works. Offline, or to remove headers, there is no fetch first.
    @discardableResult
    package func changeAddress(_ key: FeedKey, _ change: Change) async throws -> Moved {
        let feed = try await library.read { try $0.subscription(key) }
        let request = try await trial(of: change, to: feed)
        let isAutomatic = try request.address.recipe?.isAutomatic == true
        if isOffline, isAutomatic {
            throw AggError(.unreachable, "Finding selectors takes a look at the page.", reason: .offline)
        }
        let isTried = !isOffline && (change.movesFeed || !change.secrets.addedHeaders.isEmpty)
        guard isTried else { return try await move(feed.key, to: request.address, secrets: request.newSecrets) }
        let fetched = try await loader.attempt(request).result.get()
        return try await move(feed.key, to: fetched.address, secrets: fetched.newSecrets)
    }

    /// What the feed would list after the change, which is not made.
    package func preview(_ key: FeedKey, _ change: Change) async throws -> Previews.Preview {
        let feed = try await library.read { try $0.subscription(key) }
        return try await previews.preview(trial(of: change, to: feed))
    }

    /// - Parameter secrets: With `nil`, they stay as they are.
    private func move(_ key: FeedKey, to address: FeedAddress, secrets: FeedSecrets?) async throws -> Moved {
        try admit(address, as: key)
        return try await library.write { transaction in
            let before = try transaction.subscription(key)
            if let other = try transaction.subscription(at: address, otherThan: key) {
                throw AggError(
                    .misuse, "You subscribe to that address already, as \(other.title).",
                    remedy: "Remove one of the two.")
            }
            try transaction.changeAddress(of: key, to: address, by: caller)
            if let secrets { try keep(secrets, of: before, at: address, in: transaction) }
            let after = try transaction.subscription(key)
            let undo = try transaction.undo.record(
                Reversal(feeds: [(before, after)]), summary: "changing the address of \(before.title)", size: .small)
            return Moved(feed: after, undo: undo)
        }
    }

    private func keep(_ secrets: FeedSecrets, of feed: Feed, at address: FeedAddress, in transaction: Transaction)
        throws
    {
        // The items that came from an earlier address stay private.
        if address == feed.address { try transaction.feeds.setHasSecrets(secrets.areSecret, for: feed.key) }
        try feedSecrets.update(to: secrets, of: feed.key, in: transaction)
    }

    /// The request that tests the change. It counts as a first fetch, so that a site's address leads to its feed.
    private func trial(of change: Change, to feed: Feed) async throws -> FetchRequest {
        try admit(feed.address, as: feed.key)
        if let server = feed.server {
            throw AggError(
                .misuse, "The feed comes through the account `\(server)`.", remedy: "Change its address there.")
        }
        let wanted = try await address(for: change, of: feed)
        try admit(wanted.address, as: feed.key)
        var request = FetchRequest(Feed(address: wanted.address))
        request.feed.options.isPrivate = feed.options.isPrivate
        request.newSecrets = try feedSecrets.secrets(of: feed, at: wanted.address)
            .following(to: wanted.address)
            .taking(wanted.password)
            .applying(change.secrets, for: feed)
        return request
    }

    private func admit(_ address: FeedAddress, as key: FeedKey) throws {
        guard caller.permission(of: address, as: key) == .allowed else { throw AggError.localFeedRefused }
    }

    private func address(for change: Change, of feed: Feed) async throws -> GivenAddress {
        guard change.movesFeed else { return GivenAddress(feed.address.description) }
        let typed = change.address.map { feed.address.unmasking($0, isPrivate: feed.options.isPrivate) }
        let isWholeRecipe = typed?.hasPrefix("page:") == true
        let hasRecipe = feed.address.isPage || !change.selectors.isEmpty
        guard hasRecipe, !isWholeRecipe else { return try await resolver.address(of: typed ?? "") }

        let stored = try feed.address.recipe
        let page = typed ?? stored?.url ?? feed.address.description
        guard let url = WebAddress(pasted: page) else { throw AggError.malformedAddress(page) }
        // With `--select auto`, the stored selectors are dropped, since they describe the old rows.
        let kept = change.selectors[.select] == PageRecipe.automatic ? nil : stored?.selectors
        let selectors = (kept ?? [:]).merging(change.selectors) { $1 }.compactMapValues(\.nonBlank)
        guard selectors[.select] != nil else { throw AggError.noRowSelector }
        return GivenAddress(PageRecipe(url: url.description, selectors: selectors).feedID)
    }
}
