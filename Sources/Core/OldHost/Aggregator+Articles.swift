import AggKit
import Markup
import OldLibrary
import Platform
import Support
import Synchronization

extension Aggregator {
    /// What ``prefetch(_:progress:)`` did.
    package struct PrefetchReport: Sendable {
        package var articles = 0
        package var threads = 0
        package var failures: [(item: StoredItem, error: AggError)] = []
        /// Unread stories beyond the limit.
        package var remaining = 0
    }

    private static let webPages = FeedLabel(key: "web:pages", title: "Web")

    /// The main text of the page that an item links to. It is kept, so it is fetched only once.
    package func article(of item: StoredItem, paces: [String: Double] = [:]) async throws -> Body {
        if let kept = try await library.article(of: item) { return kept }
        // A text post links to its own thread, and its body is all the article there is.
        if item.isTextPost, let body = try await library.body(of: item) { return body }
        guard let url = item.item.url else { throw AggError(.failed, "The item has no link to fetch an article from.") }
        let body = try Self.body(of: await readPage(url, paces: paces), at: url)
        try await library.store(article: body, of: item)
        return body
    }

    /// The text to show for an item: its article if its feed is set to that and it can be had, else its own body.
    package func preferredBody(of item: StoredItem) async throws -> (body: Body?, notice: String?) {
        let own = try await library.body(of: item) ?? item.item.body
        guard try await library.feed(key: item.feed.key)?.wantsFullText == true else {
            return (own == nil ? try await library.article(of: item) : own, nil)
        }
        do {
            return (try await article(of: item), nil)
        } catch let error as AggError {
            return (own, "\(error.problem) This is the feed's own text.")
        }
    }

    /// Makes any web page an item, with its article if it has one.
    ///
    /// - Parameter needsArticle: Whether to fail without an article, rather than keep just the link.
    package func adoptPage(_ text: String, needsArticle: Bool) async throws -> (item: StoredItem, problem: AggError?) {
        let url = WebAddress(pasted: text)?.description ?? text
        var item = Item(id: url.withoutCredentials.linkKey, url: url)
        var (body, problem): (Body?, AggError?) = (nil, nil)
        do {
            let article = try await readPage(url)
            (item.title, item.author) = (article.title, article.author)
            body = try Self.body(of: article, at: url)
        } catch let error as AggError where !needsArticle {
            problem = error
        }
        let stored = try await library.store(loose: [Arrival(item, namespace: "web")], under: Self.webPages)[0]
        if let body { try await library.store(article: body, of: stored) }
        return (stored, problem)
    }

    /// Stores the articles and threads of unread stories, a second apart on each host.
    package func prefetch(_ selection: Selection, progress: Progress? = nil) async throws -> PrefetchReport {
        guard !isOffline else {
            throw AggError(.misuse, "Prefetching needs the network.", remedy: "Leave out --offline.")
        }
        let items = try await library.items(selection)
        var everything = selection
        everything.limit = nil
        let report = Mutex(PrefetchReport(remaining: try await library.count(everything) - items.count))
        let done = Atomic(0)
        progress?(0, items.count)
        _ = try await items.concurrentMap(width: 16) { item in
            do {
                if let host = item.item.url.flatMap({ WebAddress($0) })?.host, !item.isTextPost {
                    _ = try await self.article(of: item, paces: [host: 1])
                    report.withLock { $0.articles += 1 }
                }
            } catch let error as AggError {
                report.withLock { $0.failures.append((item, error)) }
            }
            do {
                for target in try await self.discussions(of: ItemTarget(item), searches: false) {
                    _ = try await self.fetchThread(target, isVisit: false, isBulk: true)
                    report.withLock { $0.threads += 1 }
                }
            } catch let error as AggError {
                report.withLock { $0.failures.append((item, error)) }
            }
            progress?(done.add(1, ordering: .relaxed).newValue, items.count)
        }
        return report.withLock { $0 }
    }

    private func readPage(_ url: String, paces: [String: Double] = [:]) async throws -> Article {
        let request = HTTPRequest(url, headers: ["Accept": "text/html, application/xhtml+xml, */*;q=0.5"])
        let response = try await services(for: nil, paces: paces).send(request).requiringSuccess()
        let type = response.headers["content-type"]?.lowercased()
        guard type?.contains("html") ?? (response.body.first { !$0.isSpace } == 0x3C) else {
            let kind = type?.split(separator: ";").first.map { " but \($0)" } ?? ""
            throw AggError(
                .unreadable, "The link is not an HTML page\(kind).", remedy: "`agg open` hands it to your browser.")
        }
        return Article(page: try Document.html(response.body, charset: TextDecoding.charset(inContentType: type)))
    }

    private static func body(of article: Article, at url: String) throws -> Body {
        guard let body = article.body else {
            throw AggError(
                .unreadable, "No article was found on \(url.withoutCredentials).",
                remedy: "It may need scripts or a login; `agg open` hands it to your browser.")
        }
        return body
    }
}

extension StoredItem {
    /// Whether the item's link is just its own discussion.
    package var isTextPost: Bool { item.url != nil && item.url == item.discussionURL }
}
