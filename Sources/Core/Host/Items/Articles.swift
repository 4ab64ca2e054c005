import AggKit
import ArticleFinder
import Library
import Model
import Support
import Transport

/// The main text of the pages that items link to.
package struct Articles: Sendable {
    /// A web page that has been made an item.
    struct StoredPage {
        let item: StoredItem
        /// Why only its link was kept.
        let problem: AggError?
    }

    let library: Library
    let sources: Sources
    let feedSecrets: FeedSecretStore

    /// The item's article. It is kept, so it is fetched only once.
    ///
    /// - Parameter rateLimits: Seconds between requests, by host.
    /// - Parameter isInternetOnly: Whether to refuse a private network even for the user at this machine.
    package func article(of item: StoredItem, rateLimits: [String: Double] = [:], isInternetOnly: Bool = false)
        async throws -> Body
    {
        let kept = try await library.read { snapshot in
            // A text post links to its own thread, and its body is all the article there is.
            try snapshot.articles.article(of: item.key) ?? (item.isTextPost ? snapshot.items.body(of: item.key) : nil)
        }
        if let kept { return kept }
        let (body, title) = try await fetchArticle(of: item, rateLimits: rateLimits, isInternetOnly: isInternetOnly)
        // If the library is locked, the article is still shown, and is fetched again next time.
        _ = try await Library.unlessLocked {
            try await library.write { transaction -> Reversal in
                try transaction.savedLinks.offerTitle(title, to: item.key)
                return try transaction.articles.store(body, of: item.key)
            }
        }
        return body
    }

    /// As ``article(of:rateLimits:isInternetOnly:)``, for an item that the user has not picked out.
    ///
    /// - Returns: `nil` if none is kept, and the item is too private for its link's site to be asked.
    func unaskedArticle(of item: StoredItem, rateLimits: [String: Double] = [:]) async throws -> Body? {
        let feed = item.isPrivate ? try await library.read { try $0.feeds.feed(item.feed.key) } : nil
        if item.allowsFetchingArticleUnasked(in: feed) { return try await article(of: item, rateLimits: rateLimits) }
        return try await library.read { try $0.articles.article(of: item.key) }
    }

    /// Fetches the item's article again, in place of the one that is kept. If that fails, the kept one stays.
    ///
    /// - Returns: The article, and the undo step that gives a saved item its earlier article back.
    package func refetch(_ item: StoredItem) async throws -> (article: Body, undo: UndoOffer?) {
        guard !item.isTextPost else { return (try await article(of: item), nil) }
        let body = try await fetchArticle(of: item, rateLimits: [:], isInternetOnly: false).body
        let undo = try await library.write { transaction in
            let reversal = try transaction.articles.store(body, of: item.key)
            return try transaction.undo.record(reversal, summary: "replacing the saved article of \(item.title)")
        }
        return (body, undo)
    }

    /// Throws if the program that reads PDFs is missing.
    package func checkPDFConverter() throws { _ = try PDFConverter().requireExecutable() }

    /// Makes any web page an item, with its article if it has one.
    ///
    /// - Parameter needsArticle: Whether to fail without an article, rather than keep just the link.
    func storePage(_ text: String, needsArticle: Bool) async throws -> StoredPage {
        try sources.registry.screen(text, for: .fetching)
        let url = WebAddress(pasted: text)?.description ?? text
        var item = Item(id: url.withoutCredentials.linkKey, url: url)
        var body: Body?
        var problem: AggError?
        do {
            let article = try await ArticleFetcher(web: sources.openWeb(addressPolicy: .internetOnly)).article(at: url)
            item.title = article.title
            item.author = article.author
            body = try Self.body(of: article, at: url)
        } catch let error as AggError where !needsArticle {
            problem = error
        }
        let incoming = IncomingItem(item, namespace: "web", authority: .partial)
        let stored = try await library.write { [body] transaction in
            let stored = try transaction.entries.storeOutsideFeed(one: incoming, under: .webPages)
            if let body { try transaction.articles.store(body, of: stored.key) }
            return stored
        }
        return StoredPage(item: stored, problem: problem)
    }

    private func fetchArticle(of item: StoredItem, rateLimits: [String: Double], isInternetOnly: Bool) async throws -> (
        body: Body, title: String?
    ) {
        guard let url = item.item.url else { throw AggError(.failed, "The item has no link to fetch an article from.") }
        let addressPolicy = try await library.read { try $0.addressPolicy(of: item.feed.key) }
        let userAgent = try feedSecrets.userAgent(of: item.feed.key)
        let web = try sources.openWeb(
            rateLimits: rateLimits, addressPolicy: addressPolicy, isInternetOnly: isInternetOnly, siteSecrets: userAgent
        )
        let article = try await ArticleFetcher(web: web).article(at: url)
        return (try Self.body(of: article, at: url), article.title)
    }

    private static func body(of article: Article, at url: String) throws -> Body {
        guard let body = article.body else {
            throw AggError(
                .unreadable, "No article was found on \(url.redacted).",
                remedy: "It may need scripts, a login or your consent to cookies.",
                reason: .noArticle)
        }
        return body
    }
}
