import AggKit
import FoundationEssentials
import OldLibrary
import Platform
import Support
import Syndication

extension Aggregator {
    /// The feed that the user means by an id, a name, a file or any address. It need not be in the library.
    package func feed(_ text: String) async throws -> Feed {
        if let known = try await library.feed(named: text) { return known.offering(text) }
        let address = try await address(of: text)
        return try await library.feed(named: address)?.offering(address) ?? Feed(address: address)
    }

    /// The subscription that the user means. A site's address will do if just one subscription is on it.
    package func subscription(_ text: String) async throws -> Feed {
        let library = try library
        if let known = try await library.feed(named: text), known.isSubscribed { return known }
        let all = try await library.subscriptions()
        let wanted = WebAddress(pasted: text).map { $0.site + $0.path }
        let onSite = all.filter { feed in
            wanted.map { feed.key.linkKey == $0 || feed.key.linkKey.hasPrefix($0.hasSuffix("/") ? $0 : $0 + "/") }
                ?? false
        }
        if onSite.count == 1 { return onSite[0] }
        // Failing to make sense of the text is only another way of not being subscribed to it.
        if let resolved = try? await feed(text), resolved.isSubscribed { return resolved }
        let guess = Spelling.nearest(to: text, among: all.flatMap { [$0.key, $0.title.lowercased()] })
        throw AggError(
            .notFound, "You are not subscribed to `\(text.withoutCredentials)`.",
            remedy: (guess.map { "Did you mean `\($0)`? " } ?? "") + "`agg feeds` lists your subscriptions.")
    }

    /// The subscriptions with any of `tags`, or all of them if there are none.
    package func subscriptions(tagged tags: [String]) async throws -> [Feed] {
        try await library.validate(.any(tags.map(Query.tag)))
        return try await library.subscriptions().filter { tags.isEmpty || tags.contains(where: $0.hasTag) }
    }

    /// Fetches a feed once and, if that works, subscribes to it.
    package func add(_ text: String, name: String? = nil, tags: [String] = [], wantsFullText: Bool = false)
        async throws -> (feed: Feed, wasSubscribed: Bool, notice: String?)
    {
        try await applyRefreshInterval()
        var wanted = try await feed(text)
        wanted.isEnabled = true
        if let obstacle = wanted.obstacle(at: .now) { throw obstacle }
        let attempt = try await attempt(wanted)
        if let failure = attempt.failure { throw failure }
        let library = try library
        try await library.store([attempt.fetch])
        var feed = try await library.feed(key: attempt.fetch.feed.key) ?? attempt.fetch.feed
        let wasSubscribed = feed.isSubscribed
        feed.isEnabled = true
        feed.wantsFullText = wantsFullText || feed.wantsFullText
        feed.rename(name, addingTags: tags)
        try await library.subscribe([feed])
        return (feed, wasSubscribed, attempt.notice)
    }

    /// The first page of a feed, with nothing stored.
    package func peek(_ text: String) async throws -> (
        title: String?, items: [StoredItem], next: String?, notice: String?
    ) {
        let isKnown = home.library.exists && !Path(text).exists
        var feed = isKnown ? try await feed(text) : Feed(address: try await address(of: text))
        if let obstacle = feed.obstacle(at: .now) { throw obstacle }
        (feed.validators, feed.ownTitle) = (nil, nil)
        let attempt = try await attempt(feed)
        if let failure = attempt.failure { throw failure }
        feed = attempt.fetch.feed
        return (
            feed.ownTitle, try await previews(of: attempt.fetch.arrivals ?? [], in: feed.label), feed.cursor,
            attempt.notice
        )
    }

    /// The feed in `bytes`, with nothing stored.
    package func peek(bytes: [UInt8]) throws -> (title: String?, items: [StoredItem], next: String?, notice: String?) {
        guard let page = try FeedParser.parse(bytes) else { throw FeedParser.notAFeed(bytes, from: "The input") }
        let label = FeedLabel(key: "-", title: page.title ?? "-")
        let arrivals = page.items.map { Arrival($0, namespace: WebFeedSource().namespace(inFeed: label.key)) }
        return (page.title, arrivals.map { StoredItem(key: $0.key, feed: label, item: $0.item) }, nil, page.notice)
    }

    /// Items as they have just come, with the refs and marks of those that the library has too.
    private func previews(of arrivals: [Arrival], in feed: FeedLabel) async throws -> [StoredItem] {
        let known = home.library.exists ? try await library.items(keys: arrivals.map(\.key)) : [:]
        return arrivals.map { arrival in
            var preview = known[arrival.key] ?? StoredItem(key: arrival.key, feed: feed, item: arrival.item)
            (preview.feed, preview.item) = (feed, arrival.item)
            return preview
        }
    }

    private func address(of text: String) async throws -> String {
        if text.hasPrefix("feed://") { return "https" + text.dropFirst(4) }
        if let inner = text.removingPrefix("feed:"), WebAddress(inner) != nil { return inner }
        if registry.isID(text) || text.hasPrefix("file://") { return text }
        if Path(text).status?.isDirectory == false {
            return "file://" + (text.hasPrefix("/dev/") ? text : Path(text).resolved.description)
        }
        if let claimed = try await recognise(text) { return claimed }
        if let address = WebAddress(pasted: text), WebAddress(text) != nil || !Self.looksLikeFile(text) {
            return WebAddress(text) == nil ? address.description : text.trimmed
        }
        if text.contains(":") { _ = try await registry.owner(ofFeed: text) }
        if text.contains("/") || Self.looksLikeFile(text) {
            throw AggError(.notFound, "There is no file \(text).", remedy: "Check the path, or give a whole address.")
        }
        if try await !library.feeds(taggedWith: text).isEmpty {
            throw AggError(.misuse, "`\(text)` is a tag, not a feed.", remedy: "Use --tag \(ShellWords.join([text])).")
        }
        let names =
            try await library.subscriptions().map { $0.title.lowercased() } + library.standingChoices(.view).map(\.key)
        throw AggError(
            .misuse, "There is no feed called `\(text)`.",
            remedy: (Spelling.nearest(to: text, among: names).map { "Did you mean `\($0)`? " } ?? "")
                + "Give a feed's id, name or address; `agg feeds` lists yours.")
    }

    /// Asks the sources whose patterns match. One that merely guessed at the host may fail without harm.
    private func recognise(_ text: String) async throws -> String? {
        var nominees = Registry.nominees(for: text, among: registry.builtIn)
        if nominees.isEmpty { nominees = Registry.nominees(for: text, among: await registry.all()) }
        for (source, isExact) in nominees {
            do {
                guard let feed = try await source.feed(for: text, in: context(for: source)) else { continue }
                return WebAddress(feed) != nil ? feed : source.descriptor.feedPrefix + feed
            } catch is AggError where !isExact {
                continue
            }
        }
        return nil
    }

    private static func looksLikeFile(_ text: String) -> Bool {
        !text.contains("/") && [".xml", ".rss", ".atom", ".json", ".opml"].contains(where: text.hasSuffix)
    }
}

extension Feed {
    /// Gives the feed a name, if there is one to give, and adds the tags that it lacks.
    package mutating func rename(_ newName: String?, addingTags newTags: [String]) {
        if let newName { name = newName.singleLine.nonBlank }
        for tag in newTags.compactMap(\.singleLine.nonBlank) where !tags.contains(tag) { tags.append(tag) }
    }

    /// The feed, taking up any credentials in the text by which it was asked for.
    fileprivate func offering(_ text: String) -> Feed {
        var feed = self
        if text != key, text.withoutCredentials == key { feed.address = text }
        return feed
    }
}
