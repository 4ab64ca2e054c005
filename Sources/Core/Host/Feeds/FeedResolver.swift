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
    let caller: Origin

    /// A view's name works wherever a feed's does, and comes first.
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
        try permitted(FetchRequest(Feed(address: try await address(of: text))))
    }

    /// The subscription that the user means. A site's address will do if just one subscription is on it.
    func subscription(named text: String) async throws -> Feed {
        if let known = try await storedFeed(named: text), known.feed.isSubscribed { return known.feed }
        let subscriptions = try await library.read { try $0.feeds.subscriptions() }
        if let site = WebAddress(pasted: text) {
            let onSite = subscriptions.filter { Self.isOnSite($0.key, site) }
            if onSite.count == 1 { return onSite[0] }
        }
        // Failing to make sense of the text is only another way of not being subscribed to it.
        if let resolved = try? await feed(named: text), resolved.feed.isSubscribed { return resolved.feed }
        let names = subscriptions.flatMap { [$0.key.description, $0.title.lowercased()] }
        throw AggError(
            .notFound, "You are not subscribed to `\(printable(text))`.",
            remedy: Spelling.suggestion(for: text, among: names), reason: .unknownFeed)
    }

    private func storedFeed(named text: String) async throws -> FetchRequest? {
        let matches = try await library.read { try $0.feeds.feeds(named: text) }
        guard matches.count <= 1 else {
            let keys = matches.prefix(5).map(\.key.description).joined(separator: ", ")
            throw AggError(
                .misuse, "\(matches.count) subscriptions are called `\(text)`.", remedy: "Name one by its id: \(keys)")
        }
        return try matches.first.map { try permitted(FetchRequest($0, askedForAs: FeedAddress(text))) }
    }

    private func feed(at address: FeedAddress) async throws -> FetchRequest {
        let known = try await library.read { try $0.feeds.feed(at: address) }
        return try permitted(FetchRequest(known ?? Feed(address: address), askedForAs: address))
    }

    /// A subscription has been agreed to already, or is switched off. Any other feed is the caller's own idea.
    private func permitted(_ request: FetchRequest) throws -> FetchRequest {
        let isAllowed = caller.admission(of: request.address, as: request.feed.key) == .allowed
        guard isAllowed || request.feed.isSubscribed else { throw AggError.localFeedRefused }
        return request
    }

    // MARK: Addresses

    private func address(of typed: String) async throws -> FeedAddress {
        let text = Self.escapingSpacesInCredentials(typed)
        if text.isAddressWithStrayCredentials { throw AggError.malformedAddress(text) }
        if let linked = FeedAddress(feedLink: text) { return linked }
        if sources.registry.isID(text) || text.hasPrefix("file://") { return FeedAddress(text) }
        if caller == .user, Path(text).status?.isDirectory == false {
            return FeedAddress("file://" + (text.hasPrefix("/dev/") ? text : Path(text).resolved.description))
        }
        if let claimed = try await addressClaimedBySource(text) { return claimed }
        if WebAddress(text) != nil { return FeedAddress(text.trimmed) }
        if let pasted = WebAddress(pasted: text), !Self.looksLikeFile(text) { return FeedAddress(pasted.description) }
        throw try await failure(toResolve: text)
    }

    /// Asks the sources whose patterns match. Plugins are started only if no built-in source does.
    private func addressClaimedBySource(_ text: String) async throws -> FeedAddress? {
        var nominees = Registry.nominees(for: text, among: sources.registry.builtIn)
        if nominees.isEmpty { nominees = Registry.nominees(for: text, among: await sources.registry.workingPlugins()) }
        for nominee in nominees {
            let source = nominee.source
            do {
                let context = try sources.context(for: source, at: FeedAddress(text))
                guard let feed = try await source.feed(for: text, in: context) else { continue }
                return FeedAddress(WebAddress(feed) != nil ? feed : source.descriptor.feedPrefix + feed)
            } catch is AggError where !nominee.isExact {
                continue
            }
        }
        return nil
    }

    private func failure(toResolve text: String) async throws -> AggError {
        if FeedAddress(text).kind == .web, text.contains(":") { return .malformedAddress(text) }
        if text.contains(":") { _ = try await sources.registry.route(to: FeedAddress(text)) }
        if text.contains("/") || Self.looksLikeFile(text) {
            guard caller == .user else { return .localFeedRefused }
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

    /// A source's feed may well have a colon and an `@` in its id, with no password between them.
    private func printable(_ text: String) -> String {
        let isID = sources.registry.isID(text) && !text.isAddressWithStrayCredentials
        return isID ? text.withoutCredentials : text.redacted
    }

    /// Elsewhere a space ends an address, so credentials that kept one could not be told from it and hidden.
    private static func escapingSpacesInCredentials(_ text: String) -> String {
        guard var address = WebAddress(text), let credentials = address.credentials else { return text }
        address.credentials = credentials.percentEncoding(where: \.isSpace)
        return address.credentials == credentials ? text : address.description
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
