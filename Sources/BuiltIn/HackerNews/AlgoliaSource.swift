import AggKit
import Support

/// Searches of Hacker News, on demand or as the feeds `hn:search/WORDS`.
struct AlgoliaSource: SearchSource, DiscussionSource {
    /// A page number, such as `3`. Past Algolia's limit it is followed by the Unix time where numbering restarts.
    private struct Cursor {
        let page: Int
        let until: Int?

        init(_ text: String?) {
            let numbers = text?.split(separator: " ").compactMap { Int($0) } ?? []
            page = numbers.first ?? 1
            until = numbers.dropFirst().first
        }

        func next(after results: SearchResults) -> String? {
            if page < (results.pages ?? 0) { return "\(page + 1)" + (until.map { " \($0)" } ?? "") }
            let isAtLimit = (results.total ?? 0) > AlgoliaSource.hitLimit
            guard isAtLimit, let oldest = results.items.last?.published?.unixTime, oldest != until else { return nil }
            return "1 \(oldest)"
        }
    }

    let descriptor = SourceDescriptor(
        name: "hn", title: "Hacker News search", feeds: ["WORDS"], patterns: ["hn.algolia.com/*"], refreshInterval: 900,
        feedPrefix: "hn:search/", scopesItemsByFeed: false)

    private static let pageSize = 30
    /// Algolia pages no further than this.
    private static let hitLimit = 1000

    func feed(for text: String, in context: SourceContext) -> String? {
        WebAddress(pasted: text).flatMap { $0.segments.isEmpty ? $0[parameter: "query"] ?? $0[parameter: "q"] : nil }
    }

    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        guard request.feed.nonBlank != nil else {
            throw AggError(.misuse, "The search has no words.", remedy: "Name some, as in hn:search/swift.")
        }
        let cursor = Cursor(request.cursor)
        let search = SearchRequest(words: request.feed, order: .recent, page: cursor.page)
        let results = try await self.search(search, until: cursor.until, in: context)
        let title = "HN search: \(request.feed)"
        return Page(title: title, site: Site.origin, items: results.items, next: cursor.next(after: results))
    }

    func search(_ request: SearchRequest, in context: SourceContext) async throws -> SearchResults {
        try await search(request, until: nil, in: context)
    }

    /// - Parameter until: The Unix time of the newest match that is wanted.
    private func search(_ request: SearchRequest, until: Int?, in context: SourceContext) async throws -> SearchResults
    {
        var parameters = [
            ("query", request.words), ("tags", request.kind.rawValue + (request.author.map { ",author_" + $0 } ?? "")),
            ("hitsPerPage", "\(Self.pageSize)"), ("page", "\(request.page - 1)"),
        ]
        let bounds = [request.since.map { "created_at_i>\($0.unixTime)" }, until.map { "created_at_i<=\($0)" }]
        let filters = bounds.compactMap(\.self).joined(separator: ",")
        if !filters.isEmpty { parameters.append(("numericFilters", filters)) }
        let results = try await Algolia(http: context.http).search(request.order, parameters)
        let limit = "Algolia gives only the first 1,000 matches; narrow the search by time or with more words."
        if results.hits.isEmpty, let message = results.message {
            throw AggError(.failed, "Algolia says: \(message)", remedy: limit)
        }
        let exceedsLimit = (results.nbHits ?? 0) > Self.hitLimit
        return SearchResults(
            items: results.hits.map(\.item), total: results.nbHits, pages: results.nbPages,
            notice: exceedsLimit ? limit : nil)
    }

    func discussions(of url: String, in context: SourceContext) async throws -> [Item] {
        guard let address = WebAddress(url) else { return [] }
        // Submissions differ in scheme, `www.` and tracking parameters, so ask only for what they must share.
        let query = String(url.linkKey.prefix(400)).nonBlank ?? address.site
        let parameters = [("query", query), ("tags", "story"), Algolia.matchingURLs, ("hitsPerPage", "50")]
        return try await Algolia(http: context.http).search(.popular, parameters).hits.map(\.item)
    }
}
