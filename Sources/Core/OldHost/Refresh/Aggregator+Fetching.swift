import AggKit
import FoundationEssentials
import OldLibrary

/// One attempt at a feed, ready to be stored.
struct Attempt: Sendable {
    /// The key that was asked for, which differs from the feed's when a page led to its feed.
    let requestedKey: String
    var fetch: Fetch
    var failure: AggError?
    var notice: String?
}

extension Aggregator {
    /// Fetches and parses the first page of a feed, or the page after those stored. Throws only if cancelled.
    func attempt(_ feed: Feed, continuing: Bool = false, timeout: Double? = nil) async throws -> Attempt {
        var attempt = Attempt(requestedKey: feed.key, fetch: Fetch(feed: feed))
        do {
            let (source, name) = try await registry.owner(ofFeed: feed.address)
            let request = PageRequest(
                feed: name, cursor: continuing ? feed.cursor : nil,
                validators: continuing ? nil : feed.currentValidators(at: .now), isFirstFetch: feed.id == 0)
            let page = try await source.page(request, in: context(for: source, timeout: timeout))
            attempt.fetch = fetch(of: page, for: request, feed: feed, from: source)
            attempt.notice = page.notice
        } catch {
            try Task.checkCancellation()
            let failure = AggError(error)
            attempt.failure = failure
            attempt.fetch.feed.recordFailure(failure, at: .now)
        }
        return attempt
    }

    /// Due times are set at each fetch, so a change of the setting has to be carried to those already set.
    func applyRefreshInterval() async throws {
        let (library, chosen) = (try library, settings[.refreshInterval])
        guard try await library.note("interval") ?? Setting.refreshInterval.defaultValue != chosen else { return }
        try await library.makeFeedsDue(within: settings.seconds(.refreshInterval) ?? Feed.never)
        try await library.setNote("interval", to: chosen)
    }

    private func fetch(of page: Page, for request: PageRequest, feed: Feed, from source: any FeedSource) -> Fetch {
        let prefix = source.descriptor.feedPrefix
        var feed = feed
        if request.isFirstFetch, let canonical = page.canonicalFeed { feed = Feed(address: prefix + canonical) }
        if let moved = page.movedTo { feed.address = prefix + moved }
        if request.cursor == nil {
            let chosen = settings.seconds(.refreshInterval)
            let interval = chosen.map { min($0, max(source.descriptor.refreshInterval ?? $0, 60)) } ?? Feed.never
            feed.recordSuccess(page, interval: interval, at: .now)
        } else {
            feed.cursor = page.items.isEmpty || page.next == request.cursor ? nil : page.next
        }
        let namespace = source.namespace(inFeed: feed.key)
        var fetch = Fetch(
            feed: feed, arrivals: page.isUnchanged ? nil : page.items.map { Arrival($0, namespace: namespace) })
        fetch.isContinuation = request.cursor != nil
        return fetch
    }
}
