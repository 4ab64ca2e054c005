import AggKit
import Library
import Model
import Support

/// Works out whom the user means, and asks that person's own source about them. A profile is never stored.
package struct Profiles: Sendable {
    /// The kinds of feed whose ids end in a person's name, as `hn:user/pg` does.
    private static let feedsOfPeople: Set = ["user", "comments", "favorites"]

    let library: Library
    let sources: Sources
    let feeds: FeedResolver

    private var registry: Registry { sources.registry }

    /// The person that `text` names: a name, a source and a name such as `hn:pg`, or the address of their page.
    ///
    /// - Parameter source: Where a bare name is from, if not from the usual source.
    package func person(named text: String, on source: String?) async throws -> Person {
        let text = text.trimmed
        let person: Person?
        if text.contains("/"), !registry.isID(text), let address = WebAddress(pasted: text) {
            person = try await self.person(at: address)
        } else if registry.isID(text) || ItemKey(text).feedNamespace != nil {
            person = Person(text)
        } else if source == nil, text.dropFirst().contains(where: { $0 == "@" || $0 == "." }) {
            throw AggError(
                .misuse, "`\(text.redacted)` names a server, but no source.",
                remedy: "Put the source before it, as in mastodon:ann@example.org.")
        } else {
            let source = try registry.name(source, orUsualFor: .profiles)
            _ = try await registry.sources(named: source)
            person = Person(source: source, name: text)
        }
        guard let person else {
            throw AggError(.misuse, "That is not a name.", remedy: "Give one such as pg or hn:pg.")
        }
        if let source, source != person.source {
            throw AggError(
                .misuse, "\(person.name) is on \(person.source), not on \(source).", remedy: "Name only one.")
        }
        return person
    }

    /// The user's own accounts on the sources that have profiles, the usual source's first.
    ///
    /// Throws if there is none.
    /// - Parameter source: One source, in place of all.
    package func ownAccounts(on source: String? = nil) async throws -> [Person] {
        let logins = try sources.logins.all()
        let names = if let source { [source] } else { await registry.names(offering: .profiles) }
        let accounts = names.compactMap { name in logins[name].flatMap { Person(source: name, name: $0.user) } }
        guard accounts.isEmpty else { return accounts }
        let wanted = try registry.name(source, orUsualFor: .profiles)
        _ = try await registry.sources(named: wanted)
        throw AggError(
            .loginRequired, "You are not logged in, so you have no profile to show.",
            reason: .needsLogin(source: wanted))
    }

    /// Whether the user is logged in as this person.
    package func isOwn(_ person: Person) throws -> Bool {
        try sources.logins.all()[person.source].flatMap { Person(source: person.source, name: $0.user) } == person
    }

    /// What the person's source says of them, or `nil` if it has no profiles. No other source is told the name.
    package func profile(of person: Person) async throws -> Profile? {
        guard !person.isOfFeed, await registry.offers(.profiles, source: person.source) else { return nil }
        return try await sources.using(person.source, for: .profiles) { (source: any ProfileSource, context) in
            try await source.profile(of: person.name, in: context)
        }
    }

    /// The title of the site or the feed that the person writes on, if that is known.
    package func site(of person: Person) async throws -> String? {
        guard person.isOfFeed else { return registry.title(ofSource: person.source) }
        return try await library.read { snapshot in
            try snapshot.feeds.subscriptions().first { $0.key.itemNamespace == person.source }?.title
        }
    }

    /// The person whose page is at an address. A source takes such an address for one of that person's feeds.
    private func person(at address: WebAddress) async throws -> Person? {
        let claimed = try await feeds.address(of: address.description).address
        if let source = claimed.sourceName, let feed = claimed.description.removingPrefix(source + ":") {
            if let parts = feed.cut(at: "/"), Self.feedsOfPeople.contains(parts.before) {
                return Person(source: source, name: parts.after)
            }
            // Only a federated source knows how an address spells a name, so it is asked.
            if address.isShapedLikeProfile, let page = Person(source: source, name: address.description),
                let profile = try await profile(of: page)
            {
                return Person(source: source, name: profile.name)
            }
        }
        throw AggError(
            .misuse, "\(address.description.redacted) is not a person's page on any source.",
            remedy: "Give their name instead.")
    }
}

extension WebAddress {
    /// Whether the path begins as those of people's pages do, such as `/@ann`, `/~ann` or `/u/ann`.
    fileprivate var isShapedLikeProfile: Bool {
        guard let first = segments.first else { return false }
        return first.hasPrefix("@") || first.hasPrefix("~") || ["u", "users", "profile"].contains(first)
    }
}
