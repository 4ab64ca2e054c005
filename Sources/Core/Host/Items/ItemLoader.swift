import AggKit
import Library
import Model
import Support

/// Gets the item that the user means, and decides what of it to show.
package struct ItemLoader: Sendable {
    /// An item's text, with a notice if it is not the text that was wanted.
    package struct Text: Sendable {
        package let body: Body?
        package var notice: String?
    }

    /// What to show first for a story.
    package enum Side: Sendable {
        case text(Text)
        case article
        case thread
    }

    /// An item to mark. For a web page of which only the link could be stored, `problem` says why.
    package struct Markable: Sendable {
        package let item: StoredItem
        package var problem: AggError?
    }

    let library: Library
    let sources: Sources
    let resolver: ItemResolver
    let threads: Threads
    let articles: Articles

    /// The item itself, fetched and stored if need be. A comment becomes an item of its own.
    package func item(_ target: ItemTarget) async throws -> StoredItem {
        if let stored = target.stored { return stored }
        let kept = try await threads.keptThread(target)
        let thread = if let kept { kept } else { try await threads.fetchAndKeep(target, isBulk: false) }
        guard let comment = thread.entries.first(where: { $0.key == target.key })?.comment else { return thread.story }
        var item = Item(comment)
        item.url = target.link?.url ?? comment.url
        item.discussionURL = item.url ?? thread.story.item.discussionURL
        let label = try await sources.registry.label(of: .item, source: target.source)
        let incoming = IncomingItem(item, namespace: target.source, authority: .partial)
        return try await library.write { try $0.entries.storeOutsideFeed(one: incoming, under: label) }
    }

    /// The item with that id, ref or link.
    package func item(named text: String) async throws -> StoredItem { try await item(resolver.target(text)) }

    /// As ``item(named:)``, but any other web page that has an article becomes an item too.
    package func itemOrPage(named text: String) async throws -> StoredItem {
        if let target = try await resolver.findTarget(text) { return try await item(target) }
        return try await articles.storePage(text, needsArticle: true).item
    }

    /// What to put a mark on. Any web page can be saved, even one that cannot be read just now.
    package func markable(named text: String, for mark: Marks.Mark) async throws -> Markable {
        guard mark == .saved else {
            try await refuseFeed(named: text)
            return Markable(item: try await item(named: text))
        }
        if let target = try await resolver.findTarget(text) { return Markable(item: try await item(target)) }
        let page = try await articles.storePage(text, needsArticle: false)
        return Markable(item: page.item, problem: sources.isOffline ? nil : page.problem)
    }

    /// The item's own text, with the version that the user saved if the publisher has changed it since.
    package func body(of item: StoredItem) async throws -> Body? {
        try await library.read { snapshot in
            let current = try snapshot.items.body(of: item.key)
            let saved = try snapshot.bookmarks.savedVersions(of: item.key).compactMap(\.body)
            return saved.reduce(current) { $0?.followed(bySaved: $1) ?? $1 }
        }
    }

    /// Whatever text is stored for the item: its own, or else its article.
    package func storedText(of item: StoredItem) async throws -> Body? {
        if let own = try await body(of: item) { return own }
        return try await library.read { try $0.articles.article(of: item.key) }
    }

    /// The item's article if its feed is set to that and it can be had, and otherwise what is stored.
    package func preferredText(of item: StoredItem) async throws -> Text {
        let stored = try await storedText(of: item) ?? item.item.body
        guard try await wantsFullText(item) else {
            return Text(body: stored, notice: try await savedTitleNotice(item))
        }
        do {
            let article = try await articles.unaskedArticle(of: item)
            return Text(body: article ?? stored, notice: article?.encodingNotice)
        } catch let error as AggError {
            return Text(body: stored, notice: "\(error.problem) This is the feed's own text.")
        }
    }

    /// What to show first: usually the item's text, but a text post's thread, and a link's thread or article.
    ///
    /// A story that has a thread never opens on its own text, which stands above the comments anyway. That text may
    /// arrive only with the thread, and the story would then open differently the second time.
    package func bestSide(of story: StoredItem, prefersArticles: Bool) async throws -> Side {
        let text = try await preferredText(of: story)
        // A video's page has no article, so its picture does for a text.
        if story.key.isOfFeed, story.isOnVideoSite, story.item.image != nil { return .text(text) }
        let hasText = text.body != nil
        guard await sources.registry.offers(.threads, source: story.key.source) else {
            return hasText || story.item.url == nil ? .text(text) : .article
        }
        if story.isTextPost { return .thread }
        if hasText, try await wantsFullText(story) { return .text(text) }
        guard story.item.url != nil, prefersArticles else { return .thread }
        // A social network's post is more than the link in its card.
        return await sources.registry.givesTexts(source: story.key.source) ? .thread : .article
    }

    private func wantsFullText(_ item: StoredItem) async throws -> Bool {
        try await library.read { try $0.feeds.feed(item.feed.key) }?.options.wantsFullText == true
    }

    private func savedTitleNotice(_ item: StoredItem) async throws -> String? {
        guard item.isSaved else { return nil }
        let titles = try await library.read { try $0.bookmarks.savedVersions(of: item.key).compactMap(\.title) }
        return titles.first { $0 != item.title }.map { "You saved this under the title “\($0.singleLine)”." }
    }

    private func refuseFeed(named text: String) async throws {
        let isFeed = try await library.read {
            try $0.items.item(named: text) == nil && !$0.feeds.feeds(named: text).isEmpty
        }
        guard isFeed else { return }
        throw AggError(.misuse, "That is a feed, not an item.", reason: .feedInsteadOfItem(text.withoutCredentials))
    }
}
