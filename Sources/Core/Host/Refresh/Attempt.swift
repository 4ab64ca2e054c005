import AggKit
import FoundationEssentials
import Library
import Model

/// A page of a feed that someone wants.
struct FetchRequest: Sendable {
    enum Position: Sendable, Hashable {
        case first
        /// The page after those that are stored, for a user who wants older posts.
        case older
        /// The next page of a ``FeedGap``.
        case gap(cursor: String)
    }

    /// The feed as it was stored when it was asked for.
    var feed: Feed
    /// The address to fetch: the stored address, unless a password was given with the address from before a move.
    var address: FeedAddress
    var position: Position
    /// Secrets to try in place of those that are kept for the feed. They are kept if they work.
    var newSecrets: FeedSecrets?

    init(_ feed: Feed, at position: Position = .first) {
        self.feed = feed
        address = feed.address
        self.position = position
    }

    /// Has the request try its secrets as they are after `edit`.
    mutating func apply(_ edit: SecretsEdit, keptIn store: FeedSecretStore) throws {
        guard !edit.isEmpty else { return }
        newSecrets = try (newSecrets ?? store.secrets(of: feed, at: address)).applying(edit, for: feed)
    }

    var cursor: String? {
        switch position {
        case .first: nil
        case .older: feed.state.cursor
        case .gap(let cursor): cursor
        }
    }
}

/// A page that a source gave, ready to be stored.
struct FetchedPage: Sendable {
    /// Differs from the key that was asked for when a web page led to its feed.
    let key: FeedKey
    /// Where the feed is to be fetched from next time.
    let address: FeedAddress
    /// The secrets to use from now on, if they differ from the stored secrets.
    let newSecrets: FeedSecrets?
    /// The page without its items, which are in ``items``.
    let page: Page
    let items: [IncomingItem]
    /// Seconds until the feed is due again, as the user's setting or the source says.
    let interval: Double
    let session: LoginState
}

/// One try at a ``FetchRequest``.
struct Attempt: Sendable {
    let request: FetchRequest
    let startedAt: Date
    /// The secrets that were used, or `nil` if they could not be read.
    let secrets: FeedSecrets?
    let result: Result<FetchedPage, AggError>

    var failure: AggError? {
        guard case .failure(let error) = result else { return nil }
        return error
    }

    var page: FetchedPage? { try? result.get() }
}

/// What came of an ``Attempt``, for all who wanted it.
struct FetchOutcome: Sendable {
    let key: FeedKey
    let address: FeedAddress
    let newSecrets: FeedSecrets?
    let title: String
    let failure: AggError?
    let notice: String?
    let newItems: [Ref]

    init(_ attempt: Attempt, newItems: [Ref] = []) {
        let feed = attempt.request.feed
        key = attempt.page?.key ?? feed.key
        address = attempt.page?.address ?? attempt.request.address
        newSecrets = attempt.page?.newSecrets
        title = feed.options.name ?? attempt.page?.page.cleanTitle ?? feed.title
        failure = attempt.failure
        notice = attempt.page?.page.notice
        self.newItems = newItems
    }
}
