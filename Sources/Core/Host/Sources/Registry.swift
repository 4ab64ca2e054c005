import AggKit
import Glibc
import Model
import PluginHost
import PluginKit
import Support

/// Every source, built in or plugged in, and the routes from ids and addresses to them.
package struct Registry: Sendable {
    /// A source whose patterns match some text.
    struct Nominee {
        let source: any FeedSource
        /// Whether a matching pattern names the host. A pattern for any host is a guess, so its errors are ignored.
        let isExact: Bool
    }

    /// A feed as its source knows it.
    struct Route {
        let source: any FeedSource
        let feed: String
    }

    package let builtIn: [any FeedSource]
    package let plugins: PluginCatalog

    /// The built-in sources, then the plugins that work.
    package func all() async -> [any FeedSource] { builtIn + (await workingPlugins()) }

    /// The names of the sources with `capability`, built-in ones first.
    package func names(offering capability: Capability) async -> [String] {
        await all().filter { $0.capabilities.contains(capability) }.map(\.descriptor.name).distinct
    }

    /// The source that is meant when none is named: the first built-in one with `capability`.
    package func usualSource(for capability: Capability) -> String? {
        builtIn.first { $0.capabilities.contains(capability) }?.descriptor.name
    }

    /// `name`, or else the usual source.
    package func name(_ name: String?, orUsualFor capability: Capability) throws -> String {
        guard let name = name ?? usualSource(for: capability) else {
            throw AggError(.misuse, "Name a source that has \(capability.rawValue).", reason: .lacksCapability)
        }
        return name
    }

    /// Whether the source called `name` is present, works and has `capability`.
    func offers(_ capability: Capability, source name: String) async -> Bool {
        await capabilities(of: name).contains(capability)
    }

    /// What the source called `name` can do, which is nothing if it is missing or broken.
    package func capabilities(of name: String) async -> Set<Capability> {
        let sources = (try? await sources(named: name)) ?? []
        return Set(sources.flatMap(\.capabilities))
    }

    /// Whether the source's items normally have a text, as a social network's posts do and an aggregator's links don't.
    func givesTexts(source name: String) async -> Bool {
        let sources = (try? await sources(named: name)) ?? []
        return sources.contains { $0.descriptor.fields.contains("body") }
    }

    /// A source's display name. Asking starts no plugin, so one that has never run gets its capitalised name.
    package func title(ofSource name: String) -> String {
        let own = builtIn.first { $0.descriptor.name == name }?.descriptor
        let given = (own ?? plugins.rememberedIntroduction(of: name)?.descriptor)?.title
        guard let title = given?.singleLine.nonBlank, title != name else { return name.withCapital }
        return title
    }

    /// What a source calls a vote. Asking starts no plugin.
    package func voteWords(ofSource name: String) -> VoteWords {
        switch plugins.rememberedIntroduction(of: name)?.voteKind ?? .upvote {
        case .upvote: .upvote
        case .like: .like
        case .favorite: .favorite
        }
    }

    /// The source that a thread is on, or else its site.
    package func title(of discussion: StoredItem.Discussion) -> String {
        guard discussion.key.isOfFeed else { return title(ofSource: discussion.key.source) }
        return WebAddress(discussion.link)?.site ?? "the web"
    }

    func workingPlugins() async -> [any FeedSource] {
        let taken = Set(builtIn.map(\.descriptor.name))
        return await plugins.workingSources().filter { !taken.contains($0.descriptor.name) }
    }

    /// - Parameter text: A feed's address, with its password if its source needs to see that.
    func route(to text: String) async throws -> Route {
        let owners = builtIn.filter { source in
            let prefix = source.descriptor.feedPrefix
            return prefix.isEmpty ? Self.isLocation(text) : text.utf8.starts(with: prefix.utf8)
        }
        if let owner = owners.max(by: { $0.descriptor.feedPrefix.count < $1.descriptor.feedPrefix.count }) {
            return Route(source: owner, feed: text.removingPrefix(owner.descriptor.feedPrefix) ?? text)
        }
        guard let parts = text.cut(at: ":") else { throw unknownSource(text) }
        guard let plugin = try await plugins.source(named: parts.before) else { throw unknownSource(parts.before) }
        return Route(source: plugin, feed: parts.after)
    }

    /// Whether `text` begins with the name of a source and a colon.
    func isID(_ text: String) -> Bool {
        guard let name = text.cut(at: ":")?.before else { return false }
        return builtIn.contains { $0.descriptor.name == name } || plugins.executable(named: name) != nil
    }

    var screens: [any AddressScreeningSource] { builtIn.compactMap { $0 as? any AddressScreeningSource } }

    /// Throws if `text` is an address that its site's source holds unfit for `use`.
    func screen(_ text: String, for use: AddressUse) throws {
        guard let address = WebAddress(pasted: text) else { return }
        for source in screens { try source.screen(address, for: use) }
    }

    /// The sources called `name`. One site may be several.
    func sources(named name: String) async throws -> [any FeedSource] {
        let own = builtIn.filter { $0.descriptor.name == name }
        guard own.isEmpty else { return own }
        guard let plugin = try await plugins.source(named: name) else { throw unknownSource(name) }
        return [plugin]
    }

    /// The source called `name` as the protocol that `capability` stands for.
    func source<Ability>(_ name: String, offering capability: Capability, as _: Ability.Type) async throws -> Ability {
        let sources = try await sources(named: name)
        guard let able = sources.first(where: { $0.capabilities.contains(capability) }) as? Ability else {
            let descriptor = sources.first?.descriptor
            throw AggError(
                .failed, "This source (\(descriptor?.title ?? name)) has no \(capability.rawValue).",
                remedy: descriptor?.limitation?.singleLine, reason: .lacksCapability)
        }
        return able
    }

    /// The label of the pseudo-feed for items that the source gave outside any feed.
    func label(of pseudoFeed: FeedKey.PseudoFeed, source name: String) async throws -> FeedLabel {
        FeedLabel(
            key: FeedKey(pseudoFeed, of: name), title: try await sources(named: name).first?.descriptor.title ?? name)
    }

    /// Those of `sources` whose patterns match `text`, exact ones first.
    static func nominees(for text: String, among sources: [any FeedSource]) -> [Nominee] {
        let subject = (WebAddress(pasted: text).map(patternForm) ?? text).lowercased()
        let nominees = sources.compactMap { source -> Nominee? in
            let matching = source.descriptor.patterns.filter { fnmatch($0.lowercased(), subject, 0) == 0 }
            guard !matching.isEmpty else { return nil }
            return Nominee(source: source, isExact: matching.contains { !$0.hasPrefix("*") })
        }
        return nominees.filter(\.isExact) + nominees.filter { !$0.isExact }
    }

    static func isLocation(_ text: String) -> Bool { WebAddress(text) != nil || text.hasPrefix("file://") }

    private static func patternForm(of address: WebAddress) -> String {
        let path = address.path.isEmpty ? "/" : address.path
        return address.site + path + (address.query.map { "?" + $0 } ?? "")
    }

    private func unknownSource(_ name: String) -> AggError {
        let suggestion = Spelling.suggestion(for: name, among: builtIn.map(\.descriptor.name) + plugins.names)
        return AggError(
            .failed, "There is no source called `\(name.redacted)`.", remedy: suggestion, reason: .unknownSource)
    }
}
