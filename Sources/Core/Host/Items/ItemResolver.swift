import AggKit
import Library
import Model
import Support

/// Works out which story or comment the user means by an id, a ref or a link.
package struct ItemResolver: Sendable {
    let library: Library
    let sources: Sources

    private var registry: Registry { sources.registry }

    /// The target, or `nil` for a web address that nothing here knows.
    package func findTarget(_ text: String) async throws -> ItemTarget? {
        try registry.screen(text, for: .passingOn)
        if let linked = try await target(linkedBy: text, among: registry.builtIn) { return try await loaded(linked) }
        if let stored = try await library.read({ try $0.items.item(named: text) }) { return ItemTarget(stored) }
        // An id of a feed's item means nothing to any source.
        if registry.isID(text), !text.hasPrefix("feed:") { return ItemTarget(key: ItemKey(text)) }
        if text.contains("/"), let linked = try await target(linkedBy: text, among: registry.workingPlugins()) {
            return try await loaded(linked)
        }
        guard WebAddress(pasted: text) == nil else { return nil }
        let example = ItemKey(source: registry.usualSource(for: .threads) ?? "source", id: String(UInt(text) ?? 123))
        throw AggError(
            .notFound, "There is no item `\(text.redacted)`.",
            remedy: "Give the ref that a list shows, an id such as \(example), or a link.")
    }

    /// As ``findTarget(_:)``, but an unknown address is an error.
    package func target(_ text: String) async throws -> ItemTarget {
        if let target = try await findTarget(text) { return target }
        try registry.screen(text, for: .item)
        throw AggError(.notFound, "No stored item has the link \(text.redacted).", reason: .unknownLink)
    }

    package func target(_ key: ItemKey) async throws -> ItemTarget { try await loaded(ItemTarget(key: key)) }

    /// The item that a link leads to, if a source names the link's host as its own. It opens no library.
    package func linkedTarget(_ text: String) async throws -> ItemTarget? {
        if let linked = try await target(linkedBy: text, among: registry.builtIn) { return linked }
        let claimants = Registry.nominees(for: text, among: await registry.workingPlugins()).filter(\.isExact)
        return try await target(linkedBy: text, among: claimants.map(\.source))
    }

    /// As ``linkedTarget(_:)``, for a link from another program. A malformed link to a thread is still a web address.
    package func target(ofSharedLink link: String) async throws -> ItemTarget? {
        try registry.screen(link, for: .passingOn)
        do {
            return try await linkedTarget(link)
        } catch is AggError where WebAddress(link) != nil {
            return nil
        }
    }

    /// Whether a link looks like one to a built-in source's thread. It asks nothing of anyone.
    package func mayLinkThread(_ text: String) -> Bool {
        Registry.nominees(for: text, among: registry.builtIn.filter { $0 is any LinkSource }).contains(where: \.isExact)
    }

    /// The item that any source reads in a link, whether or not it is stored.
    package func threadTarget(linkedBy text: String) async throws -> ItemTarget? {
        let linked = try await target(linkedBy: text, among: registry.builtIn)
        if linked != nil || !text.contains("/") { return linked }
        return try await target(linkedBy: text, among: registry.workingPlugins())
    }

    private func target(linkedBy text: String, among candidates: [any FeedSource]) async throws -> ItemTarget? {
        // A source that only guesses at the link is shown no secret.
        let nominees = Registry.nominees(for: text, among: candidates).filter { $0.isExact || !Self.hasSecret(text) }
        for nominee in nominees where nominee.source.capabilities.contains(.links) {
            guard let source = nominee.source as? any LinkSource else { continue }
            do {
                guard let link = try await source.item(at: text, in: sources.context(for: source)) else { continue }
                return ItemTarget(link, source: source.descriptor.name)
            } catch is AggError where !nominee.isExact {
                continue
            }
        }
        return nil
    }

    private static func hasSecret(_ link: String) -> Bool {
        WebAddress(pasted: link)?.credentials != nil || !Tokens.find(inParametersOf: link).isEmpty
    }

    private func loaded(_ target: ItemTarget) async throws -> ItemTarget {
        var loaded = target
        loaded.stored = try await library.read { try $0.items.item(target.key) }
        return loaded
    }
}
