import AggKit
import Library
import Model
import Support
import Transport

/// Asks a feed's source for one page. It stores nothing.
struct PageLoader: Sendable {
    /// The shortest refresh interval that a source may ask for, in seconds.
    private static let shortestInterval: Double = 60

    let sources: Sources
    let feedSecrets: FeedSecretStore
    let settings: SettingsStore
    let clock: any WallClock

    /// Throws only if cancelled.
    func attempt(_ request: FetchRequest, timeout: Double? = nil, claim: AnswerBudget.Claim? = nil) async throws
        -> Attempt
    {
        let startedAt = clock.now
        var usedSecrets: FeedSecrets?
        do {
            let secrets = try request.newSecrets ?? feedSecrets.secrets(of: request.feed, at: request.address)
            usedSecrets = secrets
            let page = try await fetch(request, with: secrets, timeout: timeout, claim: claim)
            return Attempt(request: request, startedAt: startedAt, secrets: secrets, result: .success(page))
        } catch {
            try Task.checkCancellation()
            let failure = AggError(error).maskingSecrets
            return Attempt(request: request, startedAt: startedAt, secrets: usedSecrets, result: .failure(failure))
        }
    }

    private func fetch(_ request: FetchRequest, with secrets: FeedSecrets, timeout: Double?, claim: AnswerBudget.Claim?)
        async throws
        -> FetchedPage
    {
        let route = try await sources.registry.route(to: secrets.wholeAddress ?? request.address.description)
        let source = route.source
        let session = try sources.logins.session(on: source.descriptor.name)
        let isFirstFetch = !request.feed.isStored || mayNameSite(request.feed)
        let validators = request.position == .first ? request.feed.state.validators(at: clock.now) : nil
        var siteSecrets = secrets.forRequests
        siteSecrets.hidesAddress = request.feed.options.isPrivate == true
        let wanted = PageRequest(
            feed: route.feed, cursor: request.cursor, validators: validators, isFirstFetch: isFirstFetch)
        func ask(_ pageRequest: PageRequest) async throws -> Page {
            try await source.page(
                pageRequest,
                in: sources.context(
                    for: source, at: request.address, timeout: timeout, siteSecrets: siteSecrets, claim: claim))
        }
        var page: Page
        do {
            page = try await ask(wanted)
        } catch let error as AggError
            where error.kind == .unreadable && secrets.areSecret && request.address.site?.scheme == "http"
        {
            // What answered over https may be another site on the same server, such as a hoster's default page.
            siteSecrets.triesHTTPS = false
            page = try await ask(wanted)
        } catch let error as AggError where request.position == .older && [.notFound, .gone].contains(error.kind) {
            // The feed's own address still works, so there is nothing for the user to check or remove.
            throw AggError(
                .notFound, "Its page of older posts is missing. \(error.problem)", remedy: "Look for them on its site.")
        }
        if request.position == .first, page.announcedAddress != nil {
            let move = AnnouncedMove(feed: request.feed, address: request.address, hasSecrets: secrets.areSecret) {
                try await ask(PageRequest(feed: $0))
            }
            page = try await move.follow(from: page)
        }

        let canonical = isFirstFetch ? redirection(to: page.canonicalFeed, of: source) : nil
        let moved = redirection(to: page.movedTo, of: source) ?? canonical
        let key = request.feed.isStored ? request.feed.key : canonical?.address.key ?? request.feed.key
        let address = moved?.address ?? request.address
        let nextSecrets = secrets.following(to: address).taking(moved?.password)
        let areSecretsNews = request.newSecrets != nil || (!nextSecrets.isEmpty && nextSecrets != secrets)
        let newSecrets = areSecretsNews ? nextSecrets : nil
        var items = source.incomingItems(page.items, inFeed: key)
        if let user = session.user {
            for index in items.indices where items[index].isComment {
                items[index].isUsersComment = items[index].item.author == user
            }
        }
        let areAllNew = request.feed.state.fetchedAt == nil
        if areAllNew {
            for index in items.indices { items[index].packText() }
        }
        page.items = []
        return FetchedPage(
            key: key, address: address, newSecrets: newSecrets, page: page, items: items,
            interval: interval(for: source),
            session: session)
    }

    /// Whether a subscription may name a site rather than its feed, as an imported one that has never worked may.
    ///
    /// A private feed's address may give a login page, whose public feed must not take its place.
    private func mayNameSite(_ feed: Feed) -> Bool {
        guard case .web = feed.address else { return false }
        let hasSecrets = feed.hasSecrets || feed.hasSecretAddress
        return feed.isSubscribed && feed.state.fetchedAt == nil && !hasSecrets
    }

    /// The address of a feed that a source redirects to, or `nil` if a publisher may not redirect there.
    private func redirection(to feed: String?, of source: any FeedSource) -> GivenAddress? {
        guard let feed else { return nil }
        let given = GivenAddress(source.descriptor.feedPrefix + feed)
        return ChoiceOrigin.publisher.permission(of: given.address, as: given.address.key) == .allowed ? given : nil
    }

    /// The feed's refresh interval in seconds. A source may shorten the user's interval, unless that is `never`.
    private func interval(for source: any FeedSource) -> Double {
        guard let chosen = settings[.refreshInterval] else { return FetchState.never }
        guard let wanted = source.descriptor.refreshInterval else { return chosen }
        return min(chosen, max(wanted, Self.shortestInterval))
    }
}

extension FeedSource {
    /// The items of one of this source's feeds, with their keys.
    func incomingItems(_ items: [Item], inFeed feed: FeedKey) -> [IncomingItem] {
        guard descriptor.scopesItemsByFeed else {
            // The same item may come in several of its feeds, and in brief in some.
            return items.map { IncomingItem($0, namespace: descriptor.name, authority: .partial) }
        }
        let namespace = feed.itemNamespace
        return items.map { IncomingItem($0, namespace: namespace, authority: .whole) }
    }
}
