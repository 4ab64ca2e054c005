import AggKit
import Library
import Model
import Support

/// Finds where a link has been discussed.
package struct DiscussionLookup: Sendable {
    package struct Findings: Sendable {
        /// Those that really have the link, busiest first.
        package var stories: [StoredItem]
        /// Why there may be others.
        package var gaps: [AggError] = []
    }

    private struct Answer: Sendable {
        let source: SourceDescriptor
        let result: Result<[StoredItem], AggError>
    }

    let library: Library
    let sources: Sources
    let shelving: Shelving

    /// Asks every source at once. It throws only if nothing is found and the usual source could not say.
    func findings(for url: String) async throws -> Findings {
        let known = try await knownStories(at: url)
        var findings = Findings(stories: known.filter { $0.item.discussionURL != nil })
        let isOnlyInPrivate = !known.isEmpty && known.allSatisfy(\.item.isPrivate)
        if isOnlyInPrivate {
            findings.gaps = [AggError(.failed, "The link comes from a private post, so no site was asked about it.")]
        }
        let mayAskSites = !isOnlyInPrivate && !sources.isOffline
        let siteAnswers: [Answer] = mayAskSites ? await answers(about: url) : []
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
        try await shelving.shelve(on: .item, of: source.descriptor.name) {
            let hits = try await source.discussions(of: url.withoutCredentials, in: sources.context(for: source))
            return hits.filter { $0.url?.linkKey == url.withoutCredentials.linkKey }.sorted(by: Self.isBusier)
        }
    }

    private static func isBusier(_ item: Item, than other: Item) -> Bool {
        (item.comments ?? 0) > (other.comments ?? 0)
    }
}
