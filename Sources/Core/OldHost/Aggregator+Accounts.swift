import AggKit
import OldLibrary
import Platform
import Support
import Transport

extension Aggregator {
    /// The name that people know a source's site by. Throws if it has no login.
    package func titleOfAccountSource(_ name: String) async throws -> String {
        try await registry.source(name, offering: .accounts, as: (any AccountSource).self).descriptor.title
    }

    /// Logs in to a source and returns the user's name there.
    package func logIn(to name: String, with credentials: Credentials) async throws -> String {
        let source = try await registry.source(name, offering: .accounts, as: (any AccountSource).self)
        let services = try services(for: source, isLoggingIn: true)
        let user = try await source.logIn(credentials, in: context(for: source, services: services)).singleLine
        try logins.set(Login(user: user, hosts: services.ownHosts), for: name)
        try await library.expireFeeds(of: name)
        return user
    }

    /// Ends the session on the site if it can, and removes every trace of it here in any case.
    ///
    /// - Returns: Why the site could not be told, if it could not.
    package func logOut(of name: String) async throws -> AggError? {
        let source = try await registry.source(name, offering: .accounts, as: (any AccountSource).self)
        let services = try services(for: source)
        var failure: AggError?
        do { try await source.logOut(in: context(for: source, services: services)) } catch { failure = AggError(error) }
        try await transport.jar.removeCookies(for: services.ownHosts)
        try store(of: name).file.remove()
        try logins.set(nil, for: name)
        try await library.expireFeeds(of: name)
        return failure
    }

    /// Who is logged in where, as each site confirms; offline, as it was at login.
    package func accounts() async throws -> (active: [(source: String, user: String)], failures: [AggError]) {
        let known = try logins.read()
        guard !isOffline else { return (known.map { ($0, $1.user) }.sorted { $0.source < $1.source }, []) }
        var result: (active: [(source: String, user: String)], failures: [AggError]) = ([], [])
        for name in Set(known.keys).union([defaultSource(for: .accounts)]).sorted() {
            do {
                let user = try await using(name, for: .accounts) { (source: any AccountSource, context) in
                    try await source.currentUser(in: context)
                }
                if let user { result.active.append((name, user)) }
            } catch let error as AggError {
                result.failures.append(error)
            }
        }
        return result
    }

    package func setVote(_ isUpvoted: Bool, on target: ItemTarget) async throws {
        let target = try await carrier(of: .votes, for: target)
        try await using(target.source, for: .votes) { (source: any VoteSource, context) in
            try await source.setVote(isUpvoted, on: target.id, in: context)
        }
        try await library.setUpvoted(isUpvoted, key: target.key)
    }

    package func setFavorite(_ isFavorite: Bool, on target: ItemTarget) async throws {
        let target = try await carrier(of: .favorites, for: target)
        try await using(target.source, for: .favorites) { (source: any FavoriteSource, context) in
            try await source.setFavorite(isFavorite, on: target.id, in: context)
        }
    }

    /// Replies to the user's stories and comments, unread ones first.
    package func inbox(of name: String? = nil) async throws -> [StoredItem] {
        let name = name ?? defaultSource(for: .inbox)
        if !isOffline {
            let replies = try await using(name, for: .inbox) { (source: any InboxSource, context) in
                try await source.inbox(in: context)
            }
            _ = try await store(replies, from: name, as: "inbox")
        }
        let items = try await library.items(inboxSelection(of: name))
        return items.filter { !$0.isRead } + items.filter(\.isRead)
    }

    /// The replies that have been fetched so far.
    package func inboxSelection(of name: String? = nil) -> Selection {
        Selection(.feeds([(name ?? defaultSource(for: .inbox)) + ":inbox"]), limit: 100)
    }

    /// What an action is really for: the comment that a link points to, or a blog post's discussion.
    package func carrier(of capability: Capability, for target: ItemTarget) async throws -> ItemTarget {
        if let focus = target.focus { return ItemTarget(key: focus) }
        if await registry.offers(capability, source: target.source) { return target }
        for candidate in try await discussions(of: target, searches: false) {
            if await registry.offers(capability, source: candidate.source) { return candidate }
        }
        return target
    }
}
