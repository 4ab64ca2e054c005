import AggKit
import Library
import Model
import Platform
import Support

/// Finds where a link has been discussed.
package struct DiscussionLookup: Sendable {
    package struct Findings: Sendable {
        /// The stories whose link matches, with the most comments first.
        package var stories: [StoredItem]
        /// The errors of the sources that could not be asked.
        package var gaps: [AggError] = []
        /// Why no site was asked, if that was for privacy.
        package var refusal: AggError?
    }

    private struct Answer: Sendable {
        let source: SourceDescriptor
        let result: Result<[StoredItem], AggError>
    }

    let library: Library
    let sources: Sources
    let looseItems: LooseItemStore

    /// The discussions of a link. The sites are asked only if the link is no secret.
    ///
    /// - Parameter item: The item whose link it is, if any.
    func findings(for url: String, of item: StoredItem?) async throws -> Findings {
        let known = try await knownStories(at: url)
        let carriers = [item].compactMap { $0 } + known
        // That the user has saved or read a page does not show that anyone else knows of it.
        let published = carriers.first { !$0.isPrivate && $0.feed.key != .webPages }
        // A private copy's link may have more to it, such as a parameter that names its subscriber.
        let link = published?.item.url ?? url
        let secrecy = published == nil ? try await secrecy(of: link, carriedBy: carriers) : nil
        guard let cause = secrecy ?? Self.privateNetwork(of: link) else { return try await ask(link, known) }
        let refusal = AggError(.notFound, "The link \(cause), so no site was asked about it.", reason: .privateLink)
        return Findings(stories: Self.discussions(among: known), refusal: refusal)
    }

    /// The discussions of a link that the user has told us to ask the sites about, private or not.
    func findings(forGiven url: String) async throws -> Findings {
        try sources.registry.screen(url, for: .passingOn)
        return try await ask(url, knownStories(at: url))
    }

    /// Asks every source at once. It throws only if nothing is found and the usual source could not say.
    private func ask(_ url: String, _ known: [StoredItem]) async throws -> Findings {
        var findings = Findings(stories: Self.discussions(among: known))
        let siteAnswers: [Answer] = sources.isOffline ? [] : await answers(about: url)
        var usualFailure: AggError?
        for answer in siteAnswers {
            switch answer.result {
            case .success(let found):
                let foundKeys = Set(found.map(\.key))
                findings.stories = findings.stories.filter { !foundKeys.contains($0.key) } + found
            case .failure(var error):
                if answer.source.name == sources.registry.usualSource(for: .discussions) { usualFailure = error }
                error.problem = "\(answer.source.title) could not be asked. \(error.problem)"
                findings.gaps.append(error)
            }
        }
        try Task.checkCancellation()
        if let usualFailure, findings.stories.isEmpty { throw usualFailure }
        findings.stories.sort { Self.isBusier($0.item, than: $1.item) }
        return findings
    }

    /// Why a link that no public feed carries is secret, such as "has a token in it", or `nil` if it is not.
    private func secrecy(of url: String, carriedBy carriers: [StoredItem]) async throws -> String? {
        if let secret = carriers.first(where: \.isPrivate) {
            return "comes from a private \(secret.item.isPrivate ? "post" : "feed")"
        }
        if WebAddress(url)?.credentials != nil { return "has a password in it" }
        let tokensOfFeeds = try await library.read { try $0.feeds.privateFeeds().flatMap(\.label.tokens) }
        let hasToken = tokensOfFeeds.contains { url.contains($0) } || !Tokens.find(inParametersOf: url).isEmpty
        return hasToken ? "has a token in it" : nil
    }

    private static func privateNetwork(of url: String) -> String? {
        guard let address = WebAddress(url), NetworkZone(host: address.host) != .internet else { return nil }
        return "is on a private network"
    }

    private static func discussions(among stories: [StoredItem]) -> [StoredItem] {
        stories.filter { $0.item.discussionURL != nil }.sorted { isBusier($0.item, than: $1.item) }
    }

    private func knownStories(at url: String) async throws -> [StoredItem] {
        try await library.read { snapshot in
            guard let stored = try snapshot.items.item(named: url) else { return [] }
            return [stored] + (try stored.also.compactMap { try snapshot.items.items([$0.key]).values.first })
        }
    }

    private func answers(about url: String) async -> [Answer] {
        let able = await sources.registry.all().filter { $0.capabilities.contains(.discussions) }
        return await able.compactMap { $0 as? any DiscussionSource }.concurrentMap(width: 8) { source in
            do {
                return Answer(source: source.descriptor, result: .success(try await stories(about: url, on: source)))
            } catch {
                return Answer(source: source.descriptor, result: .failure(AggError(error)))
            }
        }
    }

    private func stories(about url: String, on source: any DiscussionSource) async throws -> [StoredItem] {
        try await looseItems.storeOutsideFeed(on: .item, of: source.descriptor.name) {
            let hits = try await source.discussions(of: url.withoutCredentials, in: sources.context(for: source))
            return hits.filter { $0.url?.linkKey == url.withoutCredentials.linkKey }.sorted(by: Self.isBusier)
        }
    }

    private static func isBusier(_ item: Item, than other: Item) -> Bool {
        (item.comments ?? 0) > (other.comments ?? 0)
    }
}
