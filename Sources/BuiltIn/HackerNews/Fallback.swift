import AggKit

/// Answers from the public APIs for when the site throttles or its markup no longer parses.
struct Fallback {
    let context: SourceContext

    private static let pageSize = 30
    private static let cursorPrefix = "api:"

    /// Tries the site, then the fallback. If both fail, the site's failure is the one to report.
    func covering<Answer>(_ site: () async throws -> Answer, with fallback: (AggError) async throws -> Answer)
        async throws -> Answer
    {
        guard context.allowsFallback else { return try await site() }
        do {
            return try await site()
        } catch let cause as AggError where cause.kind == .throttled || cause.kind == .unreadable {
            do {
                return try await fallback(cause)
            } catch is AggError {
                throw cause
            }
        }
    }

    static func offset(inOwnCursor cursor: String) -> Int? { cursor.removingPrefix(cursorPrefix).flatMap { Int($0) } }

    /// How many stories precede the page that a More link leads to: 30 for `news?p=2` or `newest?n=31`.
    static func offset(inMoreLink link: String?) -> Int {
        guard let address = link.flatMap({ WebAddress($0) }) else { return 0 }
        func count(_ name: String) -> Int? {
            address[parameter: name].flatMap { UInt16($0) }.map { max(Int($0) - 1, 0) }
        }
        return count("n") ?? (count("p") ?? 0) * pageSize
    }

    func page(of listing: Listing, from offset: Int) async throws -> Page {
        let items: [Item]
        switch listing.api {
        case .firebase(let list)?:
            items = try await Firebase(http: context.http).stories(in: list, offset: offset, count: Self.pageSize)
        case .algolia(let parameters)?:
            let paging = [("hitsPerPage", "\(Self.pageSize)"), ("page", "\(offset / Self.pageSize)")]
            items = try await Algolia(http: context.http).search(.recent, parameters + paging).hits.map(\.item)
        case nil: throw AggError(.failed, "The APIs have no such list.")
        }
        let next = items.isEmpty ? nil : Self.cursorPrefix + String(offset + Self.pageSize)
        return Page(title: listing.title, site: Site.origin, items: items, next: next, isRanked: true)
    }

    /// Fetches a thread from Algolia, which takes one request but has lagged by days, or else from Firebase.
    func thread(_ id: String) async throws -> Discussion {
        do {
            return try await Algolia(http: context.http).thread(id)
        } catch let error as AggError where error.kind != .unreachable {
            return try await Firebase(http: context.http).thread(id)
        }
    }
}
