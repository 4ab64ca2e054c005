/// Names the page of a feed that the host wants.
public struct PageRequest: Sendable, Hashable, Codable {
    /// The feed's id without the source's prefix: `top` for `hn:top`.
    public var feed: String
    /// The ``Page/next`` of the page before, or `nil` for the first page.
    public var cursor: String?
    /// The ``Page/validators`` of the last page that the host stored.
    public var validators: Validators?
    /// Whether the host has yet to store this feed, so that the source may still answer with ``Page/canonicalFeed``.
    public var isFirstFetch: Bool

    public init(feed: String, cursor: String? = nil, validators: Validators? = nil, isFirstFetch: Bool = false) {
        self.feed = feed
        self.cursor = cursor
        self.validators = validators
        self.isFirstFetch = isFirstFetch
    }

    private enum CodingKeys: String, CodingKey {
        case feed, cursor, validators
        case isFirstFetch = "first_fetch"
    }
}

/// One page of a feed, in the feed's own order.
public struct Page: Sendable, Hashable {
    public var title: String?
    /// The address of the web site that the feed belongs to.
    public var site: String?
    /// The address of a small square picture that stands for the feed.
    public var icon: String?
    public var items: [Item]
    /// An opaque cursor for the following page, or `nil` on the last.
    public var next: String?
    /// Whether the order is a ranking that each refresh replaces, rather than a history that grows.
    public var isRanked: Bool
    /// Something the reader should know about this answer, such as that it came from a fallback.
    public var notice: String?
    /// For how many seconds the publisher says the page stays fresh. The host keeps this within bounds.
    public var lifetime: Double?
    /// What to send back with the next request. The host stores these together with the items.
    public var validators: Validators?
    /// Whether the feed has not changed since the request's validators, in which case ``items`` is ignored.
    public var isUnchanged = false
    /// Where the feed lives from now on. Its id and its items' ids stay the same.
    public var movedTo: String?
    /// The feed that the request really meant, such as a feed that a web page links to. Used on a first fetch only.
    public var canonicalFeed: String?
    /// Whether the download broke off, so that the feed may list more than ``items``.
    package var isCutOff = false
    /// The new address that the feed's own text names. Unlike ``movedTo``, it has not been tried.
    package var announcedAddress: String?

    public init(title: String? = nil, site: String? = nil, items: [Item], next: String? = nil, isRanked: Bool = false) {
        self.title = title
        self.site = site
        self.items = items
        self.next = next
        self.isRanked = isRanked
    }
}

extension Page: Codable {
    private enum CodingKeys: String, CodingKey {
        case title, site, icon, items, next, notice, lifetime, validators
        case isRanked = "ranked"
        case isUnchanged = "unchanged"
        case movedTo = "moved_to"
        case canonicalFeed = "canonical_feed"
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        items = try fields.decode([Item].self, forKey: .items)
        title = try fields[.title]
        site = try fields[.site]
        icon = try fields[.icon]
        next = try fields[.next]
        isRanked = try fields[.isRanked] ?? false
        notice = try fields[.notice]
        lifetime = try fields[.lifetime]
        validators = try fields[.validators]
        isUnchanged = try fields[.isUnchanged] ?? false
        movedTo = try fields[.movedTo]
        canonicalFeed = try fields[.canonicalFeed]
    }
}

/// The `ETag` and `Last-Modified` of a response, kept as received.
public struct Validators: Sendable, Hashable, Codable {
    public var etag: String?
    public var lastModified: String?

    /// Returns `nil` when there is nothing to validate with.
    public init?(etag: String?, lastModified: String?) {
        guard etag != nil || lastModified != nil else { return nil }
        self.etag = etag
        self.lastModified = lastModified
    }

    private enum CodingKeys: String, CodingKey {
        case etag
        case lastModified = "last_modified"
    }
}
