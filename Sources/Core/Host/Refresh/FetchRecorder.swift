import AggKit
import Library
import Model

/// Writes an attempt onto the feed as it is now, which may not be as it was when the attempt began.
///
/// Items and validators go in one transaction, so that validators never get ahead of their items.
struct FetchRecorder {
    let transaction: Transaction
    let feedSecrets: FeedSecretStore

    private var gaps: GapRecorder { GapRecorder(transaction: transaction) }

    /// - Returns: The items that are new to the library.
    func record(_ attempt: Attempt) throws -> [Ref] {
        let lastEarlier = try transaction.items.lastRef()
        return try store(attempt) > 0 ? transaction.items.refs(after: lastEarlier) : []
    }

    /// - Returns: How many items are new to the library.
    private func store(_ attempt: Attempt) throws -> Int {
        guard try !wasErased(attempt.request.feed) else { return 0 }
        switch attempt.result {
        case .failure(let error):
            try recordFailure(of: attempt) { $0.recordFailure(error, at: transaction.now) }
            return 0
        case .success(let fetched):
            guard try fetched.session.isCurrent, let feed = try storedFeed(of: fetched) else { return 0 }
            try keepSecrets(of: attempt, in: feed)
            return switch attempt.request.position {
            case .first: try recordFirstPage(fetched, of: attempt, in: feed)
            case .older: try recordContinuation(fetched, of: attempt, in: feed)
            case .gap(let cursor): try gaps.record(fetched, at: cursor, in: feed)
            }
        }
    }

    func recordOutage(_ attempt: Attempt) throws {
        guard let error = attempt.failure else { return }
        try recordFailure(of: attempt) { $0.recordOutage(error, at: transaction.now) }
    }

    /// Whether a private feed has been removed while it was being fetched. Storing its items would undo the erasure.
    private func wasErased(_ asked: Feed) throws -> Bool {
        guard asked.isSubscribed, asked.isPrivate else { return false }
        return try transaction.feeds.feed(asked.key)?.isSubscribed != true
    }

    private func storedFeed(of fetched: FetchedPage) throws -> Feed? {
        if let feed = try transaction.feeds.feed(fetched.key) { return feed }
        try transaction.feeds.add(fetched.key, at: fetched.address)
        return try transaction.feeds.feed(fetched.key)
    }

    /// Stores the attempt's new secrets. A removed feed keeps its old secrets, which undo would bring back.
    private func keepSecrets(of attempt: Attempt, in feed: Feed) throws {
        guard let secrets = attempt.page?.newSecrets, !secrets.isEmpty else { return }
        // Do not overwrite secrets that the user has changed since the attempt began.
        guard try attempt.request.newSecrets != nil || usedKeptSecrets(attempt, of: feed) else { return }
        if !feed.wasRemoved {
            try feedSecrets.update(to: secrets, of: feed.key, in: transaction)
        } else if secrets.areSecret {
            try transaction.feeds.setHasSecrets(true, for: feed.key)
        }
    }

    private func usedKeptSecrets(_ attempt: Attempt, of feed: Feed) throws -> Bool {
        guard let used = attempt.secrets else { return true }
        return try used == feedSecrets.secrets(of: feed, at: attempt.request.address)
    }

    /// Records a failure, unless the feed is not stored, or its address or secrets have changed since the attempt.
    private func recordFailure(of attempt: Attempt, _ change: (inout FetchState) -> Void) throws {
        guard let feed = try transaction.feeds.feed(attempt.request.feed.key), feed.address == attempt.request.address,
            try usedKeptSecrets(attempt, of: feed), !isOvertaken(attempt, in: feed)
        else { return }
        var state = feed.state
        state.attemptedAt = attempt.startedAt
        change(&state)
        try transaction.feeds.setState(state, of: feed.key)
    }

    private func recordFirstPage(_ fetched: FetchedPage, of attempt: Attempt, in feed: Feed) throws -> Int {
        let hasNewerCopy = isOvertaken(attempt, in: feed) && feed.state.error == nil
        guard !hasNewerCopy else { return 0 }
        let isAddressUnchanged = feed.address == attempt.request.feed.address
        let hasMovedElsewhere = feed.isSubscribed && !isAddressUnchanged && feed.address != fetched.address
        if hasMovedElsewhere, attempt.request.feed.isStored { return 0 }
        if isAddressUnchanged, fetched.address != feed.address {
            try transaction.choices.move(feed.key, to: fetched.address)
        }

        var state = feed.state
        state.attemptedAt = attempt.startedAt
        state.recordSuccess(fetched.page, interval: fetched.interval, at: transaction.now)
        state.gaps = try gaps.gaps(of: feed, afterFirstPage: fetched)
        try transaction.feeds.setState(state, of: feed.key)
        if fetched.page.isUnchanged { return 0 }
        let items = try isFirstLook(at: feed) ? backlog(of: fetched, in: state) : fetched.items
        // What a cut-off download lacks has not left the feed.
        let newItems =
            fetched.page.isCutOff
            ? try transaction.entries.append(items, to: feed.key, isRanked: state.isRanked)
            : try transaction.entries.replace(with: items, in: feed.key, isRanked: state.isRanked)
        try transaction.arrivals.note(firstPageOf: feed)
        return newItems
    }

    private func recordContinuation(_ fetched: FetchedPage, of attempt: Attempt, in feed: Feed) throws -> Int {
        let cursor = attempt.request.cursor
        let followsStoredPages = feed.state.cursor == cursor
        guard followsStoredPages else { return 0 }
        var state = feed.state
        let items = backlog(of: fetched, in: state)
        let newItems = try transaction.entries.append(items, to: feed.key, isRanked: state.isRanked)
        // A server that ignores the page's number, or begins again after the last, sends the newest post once more.
        let repeatsFirstPage = try feed.hasArchivePages && newItems == 0 && hasNewestPost(fetched, of: feed)
        let isLastPage = items.isEmpty || fetched.page.next == cursor || repeatsFirstPage
        state.cursor = isLastPage ? nil : fetched.page.next
        try transaction.feeds.setState(state, of: feed.key)
        return newItems
    }

    private func hasNewestPost(_ fetched: FetchedPage, of feed: Feed) throws -> Bool {
        guard let newest = try transaction.feeds.newestTime(in: feed.key) else { return false }
        return fetched.items.contains { $0.item.published == newest }
    }

    /// Whether the feed has never been fetched, or was unsubscribed from and has had all its items pruned.
    private func isFirstLook(at feed: Feed) throws -> Bool {
        if feed.state.fetchedAt == nil { return true }
        return try !feed.isSubscribed && !transaction.feeds.hasEntries(feed.key)
    }

    /// The items of a first fetch or an older page, marked as backlog. The items of a ranking always count as news.
    private func backlog(of fetched: FetchedPage, in state: FetchState) -> [IncomingItem] {
        var items = fetched.items
        for index in items.indices { items[index].isBacklog = !state.isRanked }
        return items
    }

    /// Whether a later attempt has been recorded already. A time in the future came from a wrong clock, and is ignored.
    private func isOvertaken(_ attempt: Attempt, in feed: Feed) -> Bool {
        guard let recorded = feed.state.attemptedAt else { return false }
        return recorded > attempt.startedAt && recorded <= transaction.now
    }
}
