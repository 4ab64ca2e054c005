import FoundationEssentials

/// A search of a source's own site.
public struct SearchRequest: Sendable, Hashable, Codable {
    public enum Order: String, Sendable, Codable, CaseIterable {
        case popular, recent
    }

    public enum Kind: String, Sendable, Codable, CaseIterable {
        case story, comment
    }

    public var words: String
    public var order: Order
    public var kind: Kind
    /// The earliest time of interest.
    public var since: Date?
    public var author: String?
    /// Counts from 1.
    public var page: Int

    public init(
        words: String, order: Order = .popular, kind: Kind = .story, since: Date? = nil, author: String? = nil,
        page: Int = 1
    ) {
        self.words = words
        self.order = order
        self.kind = kind
        self.since = since
        self.author = author
        self.page = page
    }
}

/// One page of the answer to a ``SearchRequest``.
public struct SearchResults: Sendable, Hashable, Codable {
    public var items: [Item]
    /// How many matches there are on all pages, if the site says.
    public var total: Int?
    /// How many pages can be fetched, if the site says.
    public var pages: Int?
    /// Something the reader should know, such as a limit on paging.
    public var notice: String?

    public init(items: [Item], total: Int? = nil, pages: Int? = nil, notice: String? = nil) {
        self.items = items
        self.total = total
        self.pages = pages
        self.notice = notice
    }
}
