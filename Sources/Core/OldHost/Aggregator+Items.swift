import AggKit
import OldLibrary
import Platform
import Support

/// A story or a comment that the user has named. It may not be stored yet.
package struct ItemTarget: Sendable, Hashable {
    /// Its id everywhere, such as `hn:8863`.
    package let key: String
    /// The key of a comment that the link pointed to.
    package var focus: String?
    package var stored: StoredItem?
    /// The page that a link led to, when the item was named by one that its source recognised.
    package var link: ItemLink?

    package init(key: String) { self.key = key }

    package init(_ stored: StoredItem) { (key, self.stored) = (stored.key, stored) }

    package var source: String { key.cut(at: ":")?.before ?? key }

    /// The id as its source knows it.
    var id: String { stored?.item.id ?? key.cut(at: ":")?.after ?? key }
}

extension Aggregator {
    /// What the user means by an id, a ref or a link; `nil` for a web address that nothing here knows.
    package func findTarget(_ text: String) async throws -> ItemTarget? {
        if var linked = try await link(text, among: registry.builtIn) {
            linked.stored = try await library.item(named: linked.key)
            return linked
        }
        if let stored = try await library.item(named: text) { return ItemTarget(stored) }
        if registry.isID(text), !text.hasPrefix("feed:") { return ItemTarget(key: text) }
        if text.contains("/"),
            var linked = try await link(text, among: registry.all().dropFirst(registry.builtIn.count))
        {
            linked.stored = try await library.item(named: linked.key)
            return linked
        }
        guard WebAddress(pasted: text) == nil else { return nil }
        let example = defaultSource(for: .threads) + ":\(UInt(text) ?? 123)"
        throw AggError(
            .notFound, "There is no item `\(text.withoutCredentials.singleLine)`.",
            remedy: "Give the ref that a list shows, an id such as \(example), or a link.")
    }

    /// As ``findTarget(_:)``, but an unknown address is an error.
    package func target(_ text: String) async throws -> ItemTarget {
        if let target = try await findTarget(text) { return target }
        throw AggError(
            .notFound, "No stored item has the link \(text.withoutCredentials).",
            remedy: "`agg show URL --article` reads any page, and `agg discuss URL` finds its threads.")
    }

    /// The item that a built-in source reads in `text`. It makes no request and opens no library.
    package func builtInLink(_ text: String) async throws -> ItemTarget? {
        try await link(text, among: registry.builtIn)
    }

    /// The item itself, fetched and stored if need be. A comment becomes an item of its own.
    package func item(_ target: ItemTarget) async throws -> StoredItem {
        if let stored = target.stored { return stored }
        var thread = try await library.thread(containing: target.key)
        if thread == nil { thread = try await fetchThread(target, isVisit: false) }
        guard let thread else { throw AggError.offline }
        guard let comment = thread.entries.first(where: { $0.key == target.key })?.comment else { return thread.story }
        let item = Item(
            id: comment.id, url: target.link?.url, discussionURL: target.link?.url ?? thread.story.item.discussionURL,
            author: comment.author, published: comment.published, body: comment.body, upvoted: comment.upvoted)
        var stored = try await store([item], from: target.source)[0]
        stored.item.body = comment.body
        return stored
    }

    /// Searches a source's own site. The results are stored, so that their refs work everywhere.
    package func search(_ request: SearchRequest, on name: String? = nil) async throws
        -> (items: [StoredItem], results: SearchResults)
    {
        let name = name ?? defaultSource(for: .search)
        let results = try await using(name, for: .search) { (source: any SearchSource, context) in
            try await source.search(request, in: context)
        }
        return (try await store(results.items, from: name, as: "search"), results)
    }

    /// The first built-in source with `capability`, which is the one meant when none is named.
    package func defaultSource(for capability: Capability) -> String {
        registry.builtIn.first { $0.capabilities.contains(capability) }?.descriptor.name ?? ""
    }

    /// Stores items that a source gave outside any feed.
    func store(_ items: [Item], from source: String, as purpose: String = "item") async throws -> [StoredItem] {
        let arrivals = items.map { Arrival($0, namespace: source) }
        return try await library.store(loose: arrivals, under: label(for: purpose, of: source))
    }

    func label(for purpose: String, of source: String) async throws -> FeedLabel {
        let title = try await registry.sources(named: source).first?.descriptor.title ?? source
        return FeedLabel(key: "\(source):\(purpose)", title: title)
    }

    func link(_ text: String, among sources: some Sequence<any FeedSource>) async throws -> ItemTarget? {
        for (source, isExact) in Registry.nominees(for: text, among: Array(sources)) {
            guard source.capabilities.contains(.links), let source = source as? any LinkSource else { continue }
            do {
                guard let link = try await source.item(at: text, in: context(for: source)) else { continue }
                var target = ItemTarget(key: "\(source.descriptor.name):\(link.id)")
                target.focus = link.focus.map { "\(source.descriptor.name):\($0)" }
                target.link = link
                return target
            } catch is AggError where !isExact {
                continue  // It only guessed at the host.
            }
        }
        return nil
    }
}
