import AggKit
import Library
import Model
import Platform
import Support

/// Works out which feed or view the user means by an id, a name, a file or any address.
struct FeedResolver: Sendable {
    enum NamedList {
        case view(View)
        case feed(FetchRequest)
    }

    private static let feedFileEndings = [".xml", ".rss", ".atom", ".json", ".opml"]

    let library: Library
    let sources: Sources
    let feedSecrets: FeedSecretStore
    let caller: ChoiceOrigin

    /// The view or feed that `text` names. A view wins if both match.
    func list(named text: String) async throws -> NamedList {
        if let known = try await storedList(named: text) { return known }
        return .feed(try await feed(addressed: text))
    }

    /// As ``list(named:)``, but only what the library knows by that very text.
    func storedList(named text: String) async throws -> NamedList? {
        if let view = try await library.read({ try $0.filters.view(named: text) }) { return .view(view) }
        return try await storedFeed(named: text).map(NamedList.feed)
    }

    /// The feed, which need not be in the library.
    func feed(named text: String) async throws -> FetchRequest {
        if let known = try await storedFeed(named: text) { return known }
        return try await feed(addressed: text)
    }

    /// The feed at the address that `text` gives, whatever subscription may have that text for a name.
    func feed(addressed text: String) async throws -> FetchRequest { try await feed(at: address(of: text)) }

    /// The feed as if nothing were stored, so that no library is opened for it.
    func unstoredFeed(named text: String) async throws -> FetchRequest {
        let given = try await address(of: text)
        return try request(for: Feed(address: given.address), askedForAs: given)
    }

    /// The subscription that the user means. A site's address will do if just one subscription is on it.
    func subscription(named text: String) async throws -> Feed {
        if let known = try await storedFeed(named: text), known.feed.isSubscribed { return known.feed }
        let subscriptions = try await library.read { try $0.feeds.subscriptions() }
        if let site = WebAddress(pasted: text) {
            let onSite = subscriptions.filter { Self.isOnSite($0.key, site) }
            if onSite.count == 1 { return onSite[0] }
        }
        // An error in resolving the text just means that there is no such subscription.
        if let resolved = try? await feed(named: text), resolved.feed.isSubscribed { return resolved.feed }
        let names = subscriptions.flatMap { [$0.maskedKey, $0.title.lowercased()] }
        throw AggError(
            .notFound, "You are not subscribed to `\(printable(text))`.",
            remedy: Spelling.suggestion(for: text, among: names), reason: .unknownFeed)
    }

    private func storedFeed(named text: String) async throws -> FetchRequest? {
        let matches = try await library.read { try $0.feeds.feeds(named: text) }
        guard matches.count <= 1 else {
            let keys = matches.prefix(5).map(\.maskedKey).joined(separator: ", ")
            throw AggError(
                .misuse, "\(matches.count) subscriptions are called `\(text)`.", remedy: "Name one by its id: \(keys)")
        }
        return try matches.first.map { try request(for: $0, askedForAs: GivenAddress(text)) }
    }

    private func feed(at given: GivenAddress) async throws -> FetchRequest {
        let known = try await library.read { try $0.feeds.feed(at: given.address) }
        return try request(for: known ?? Feed(address: given.address), askedForAs: given)
    }

    /// The request for the feed, with any password that was given in the feed's own address.
    private func request(for feed: Feed, askedForAs given: GivenAddress) throws -> FetchRequest {
        var request = FetchRequest(feed)
        let isOwnAddress = given.address.key == feed.key || given.address == feed.address
        if given.password != nil, isOwnAddress {
            // A feed that has moved within its site takes the password where it is now.
            let hasLeftSite = !FeedSecrets(for: given.address).taking(given.password).apply(to: feed.address)
            if hasLeftSite { request.address = given.address }
            let kept = try feedSecrets.secrets(of: feed, at: request.address)
            let wanted = kept.taking(given.password)
            request.newSecrets = wanted == kept ? nil : wanted
        }
        return try permitted(request)
    }

    /// Throws if the caller may not fetch the feed. A subscription passes: it was approved, or is switched off.
    private func permitted(_ request: FetchRequest) throws -> FetchRequest {
        let isAllowed = caller.permission(of: request.address, as: request.feed.key) == .allowed
        guard isAllowed || request.feed.isSubscribed else { throw AggError.localFeedRefused }
        return request
    }

    // MARK: Addresses

    /// The address that `text` stands for, without looking at the subscriptions.
    func address(of text: String) async throws -> GivenAddress {
        if text.isAddressWithStrayCredentials { throw AggError.malformedAddress(text) }
        try sources.registry.screen(text, for: .passingOn)
        if let linked = GivenAddress(feedLink: text) { return linked }
        if sources.registry.isID(text) || text.hasPrefix("file://") { return GivenAddress(text) }
        if caller == .user, Path(text).status?.isDirectory == false {
            return GivenAddress("file://" + (text.hasPrefix("/dev/") ? text : Path(text).resolved.description))
        }
        if let claimed = try await addressClaimedBySource(text) { return claimed }
        if WebAddress(text) != nil { return try ownAddress(text.trimmed) }
        if let pasted = WebAddress(pasted: text), !Self.looksLikeFile(text) {
            return try ownAddress(pasted.description)
        }
        if let list = try await siteList(called: text) { return GivenAddress(list.key.description) }
        throw try await failure(toResolve: text)
    }

    /// An address that the caller gave. If the user gave it, it loses any limit from having been a plugin's proposal.
    private func ownAddress(_ url: String) throws -> GivenAddress {
        let given = GivenAddress(url)
        if caller == .user { try sources.proposedFeeds.remove([given.address]) }
        return given
    }

    /// Asks the sources whose patterns match. Plugins are started only if no built-in source does.
    ///
    /// No source is shown an address with a password.
    private func addressClaimedBySource(_ text: String) async throws -> GivenAddress? {
        let given = GivenAddress(WebAddress(pasted: text)?.description ?? text)
        guard given.password == nil else { return nil }
        var nominees = Registry.nominees(for: text, among: sources.registry.builtIn)
        if nominees.isEmpty { nominees = Registry.nominees(for: text, among: await sources.registry.workingPlugins()) }
        // A token is shown only to a source that names its site.
        for nominee in nominees where nominee.isExact || !given.address.hasToken {
            let source = nominee.source
            do {
                let context = try sources.context(for: source, at: FeedAddress(text))
                guard let feed = try await source.feed(for: text, in: context) else { continue }
                return GivenAddress(WebAddress(feed) != nil ? feed : source.descriptor.feedPrefix + feed)
            } catch is AggError where !nominee.isExact {
                continue
            }
        }
        return nil
    }

    /// The built-in site's standing list that a link leads to.
    func siteList(linkedBy link: String) async -> SiteList? {
        let isClaimed = !Registry.nominees(for: link, among: sources.registry.builtIn).isEmpty
        guard isClaimed, let claimed = try? await addressClaimedBySource(link) else { return nil }
        return sources.registry.builtInSiteLists.first { $0.key == claimed.address.key }
    }

    /// The list with a plain name such as `show`, unless a tag has that name. A built-in site's list comes first.
    private func siteList(called name: String) async throws -> SiteList? {
        let matches = await sources.registry.allSiteLists().filter { $0.isCalled(name) }
        guard !matches.isEmpty else { return nil }
        if library.exists, try await library.read({ try !$0.feeds.subscriptions(tagged: name).isEmpty }) { return nil }
        if let own = matches.first(where: \.isBuiltIn) { return own }
        guard matches.count == 1 else {
            let keys = matches.map(\.key.description).joined(separator: ", ")
            throw AggError(
                .misuse, "\(matches.count) sites have a list called `\(name)`.", remedy: "Name one by its id: \(keys)")
        }
        return matches[0]
    }

    private func failure(toResolve text: String) async throws -> AggError {
        if case .web = FeedAddress(text), text.contains(":") { return .malformedAddress(text) }
        if text.contains(":") { _ = try await sources.registry.route(to: text) }
        if text.contains("/") || Self.looksLikeFile(text) {
            guard caller == .user else {
                return AggError(
                    .misuse, "`\(printable(text))` is not an address.", reason: .unknownName(printable(text)))
            }
            return AggError(
                .notFound, "There is no file \(printable(text)).", remedy: "Check the path, or give a whole address.")
        }
        return try await library.read { snapshot in
            if try !snapshot.feeds.subscriptions(tagged: text).isEmpty {
                return AggError(.misuse, "`\(text)` is a tag, not a feed.", reason: .tagInsteadOfFeed(text))
            }
            let titles = try snapshot.feeds.subscriptions().map { $0.title.lowercased() }
            let suggestion = Spelling.suggestion(for: text, among: titles + (try snapshot.filters.views().map(\.name)))
            return AggError(
                .misuse, "There is no feed called `\(text)`.", remedy: suggestion, reason: .unknownName(text))
        }
    }

    /// The text with its secrets masked. In a source's id, a colon and an `@` need not enclose a password.
    private func printable(_ text: String) -> String {
        let isID = sources.registry.isID(text) && !text.isAddressWithStrayCredentials
        return isID ? FeedAddress(text).masked : text.redacted
    }

    private static func isOnSite(_ key: FeedKey, _ site: WebAddress) -> Bool {
        let place = site.site + site.path
        let link = key.description.linkKey
        return link == place || link.hasPrefix(place.hasSuffix("/") ? place : place + "/")
    }

    private static func looksLikeFile(_ text: String) -> Bool {
        !text.contains("/") && feedFileEndings.contains(where: text.hasSuffix)
    }
}

extension AggError {
    static let localFeedRefused = AggError(
        .misuse, "A feed that runs a command or reads a file can be set up only on the machine itself.")

    static func malformedAddress(_ text: String) -> AggError {
        let remedy =
            text.hasStrayCredentials
            ? "Write it as https://NAME:PASSWORD@HOST, and in a name or a password write / as %2F, ? as %3F and # as %23."
            : "Check how it is spelled."
        return AggError(.failed, "`\(text.redacted)` is not a web address.", remedy: remedy)
    }
}
