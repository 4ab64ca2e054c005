import AggKit
import Glibc
import PluginHost
import Support

/// Every source, built in or plugged in, and the routes from ids and addresses to them.
package struct Registry: Sendable {
    package let builtIn: [any FeedSource]
    package let plugins: PluginCatalog

    /// The source of a feed, and the feed's id as that source knows it.
    package func owner(ofFeed id: String) async throws -> (source: any FeedSource, feed: String) {
        let owners = builtIn.filter { id.utf8.starts(with: $0.descriptor.feedPrefix.utf8) }
        let best = owners.max { $0.descriptor.feedPrefix.count < $1.descriptor.feedPrefix.count }
        if let best, !best.descriptor.feedPrefix.isEmpty || Self.isLocation(id) {
            return (best, id.removingPrefix(best.descriptor.feedPrefix) ?? id)
        }
        guard let (name, feed) = id.cut(at: ":"), let plugin = try await plugins.source(named: name) else {
            throw unknown(id.cut(at: ":")?.before ?? id)
        }
        return (plugin, feed)
    }

    /// Whether `text` begins with the name of a source and a colon.
    func isID(_ text: String) -> Bool {
        guard let name = text.cut(at: ":")?.before else { return false }
        return builtIn.contains { $0.descriptor.name == name } || plugins.executable(named: name) != nil
    }

    /// The sources called `name`. Hacker News is three.
    func sources(named name: String) async throws -> [any FeedSource] {
        let own = builtIn.filter { $0.descriptor.name == name }
        guard own.isEmpty else { return own }
        guard let plugin = try await plugins.source(named: name) else { throw unknown(name) }
        return [plugin]
    }

    /// The source called `name` as the protocol that `capability` stands for.
    func source<Ability>(_ name: String, offering capability: Capability, as _: Ability.Type) async throws -> Ability {
        let sources = try await sources(named: name)
        guard let able = sources.first(where: { $0.capabilities.contains(capability) }) as? Ability else {
            let title = sources.first?.descriptor.title ?? name
            throw AggError(
                .failed, "This source (\(title)) has no \(capability.rawValue).",
                remedy: "`agg plugin list` shows what each can do.")
        }
        return able
    }

    /// Whether the source called `name` is present, works and has `capability`.
    package func offers(_ capability: Capability, source name: String) async -> Bool {
        (try? await sources(named: name))?.contains { $0.capabilities.contains(capability) } ?? false
    }

    /// The built-in sources, then the plugins that work.
    package func all() async -> [any FeedSource] {
        let taken = Set(builtIn.map(\.descriptor.name))
        return builtIn + (await plugins.workingSources()).filter { !taken.contains($0.descriptor.name) }
    }

    /// Those of `sources` whose patterns match `text`: first the ones that name its host, then those for any host.
    static func nominees(for text: String, among sources: [any FeedSource]) -> [(source: any FeedSource, isExact: Bool)]
    {
        let address = WebAddress(pasted: text)
        let form = address.map { $0.site + ($0.path.isEmpty ? "/" : $0.path) + ($0.query.map { "?" + $0 } ?? "") }
        let matches = sources.compactMap { source -> (source: any FeedSource, isExact: Bool)? in
            let matching = source.descriptor.patterns.filter {
                fnmatch($0.lowercased(), (form ?? text).lowercased(), 0) == 0
            }
            return matching.isEmpty ? nil : (source, matching.contains { !$0.hasPrefix("*") })
        }
        return matches.filter(\.isExact) + matches.filter { !$0.isExact }
    }

    static func isLocation(_ id: String) -> Bool { WebAddress(id) != nil || id.hasPrefix("file://") }

    private func unknown(_ name: String) -> AggError {
        let guess = Spelling.nearest(to: name, among: builtIn.map(\.descriptor.name) + plugins.names)
        return AggError(
            .failed, "There is no source called `\(name.withoutCredentials)`.",
            remedy: (guess.map { "Did you mean `\($0)`? " } ?? "") + "`agg plugin list` shows those installed.")
    }
}
