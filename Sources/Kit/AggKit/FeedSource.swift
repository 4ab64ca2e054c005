/// One site or format that `agg` can list items from.
///
/// A source knows its site and nothing of storage, retries or screens. It reaches the world only through the
/// ``SourceContext`` it is given, so the same type works compiled in or, through `PluginKit`, as a plugin.
/// Conform to ``ThreadSource``, ``VoteSource`` and their kin to offer more than listings.
///
/// Throw ``AggError`` to tell the user what failed and what to do. An answer that cannot be understood is an
/// error, never an empty page. The host may make several calls at once.
public protocol FeedSource: Sendable {
    /// Who the source is and what it wants to be asked about.
    var descriptor: SourceDescriptor { get }

    /// What the source can do beyond listing. By default, the protocols that it conforms to.
    var capabilities: Set<Capability> { get }

    /// Turns pasted text that matched one of ``SourceDescriptor/patterns`` into a feed.
    ///
    /// - Returns: The feed's id without the source's prefix, the `http(s)` address of an ordinary feed, or `nil`
    ///   to decline.
    func feed(for text: String, in context: SourceContext) async throws -> String?

    /// Fetches one page of a feed.
    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page
}

extension FeedSource {
    public var capabilities: Set<Capability> { Set(Capability.allCases.filter { $0.isImplemented(by: self) }) }

    public func feed(for text: String, in context: SourceContext) async throws -> String? { nil }
}

/// How a source introduces itself.
public struct SourceDescriptor: Sendable, Hashable {
    /// A short lower-case word. The source owns the ids that begin with it and a colon.
    public var name: String
    /// The name people know the site by.
    public var title: String
    /// Examples of feed ids, without the prefix. `agg plugin check` fetches the first.
    public var feeds: [String]
    /// The site's standing lists, such as its newest stories. Readers offer them by name, without a subscription.
    public var lists: [NamedFeed]
    /// Shell-style patterns for the text that this source may recognise, such as `lobste.rs/*` or `*/@*`.
    ///
    /// A web address is matched without its scheme and `www.`. Patterns that begin with `*` are asked last.
    public var patterns: [String]
    /// The hosts whose cookies the source may use.
    public var hosts: [String]
    /// The rate limit: the least time, in seconds, between two requests to one of ``hosts``.
    public var pace: Double?
    /// What each of ``hosts`` allows over longer spans. Bulk work, such as prefetching, slows down to keep within them.
    ///
    /// A source without ``hosts``, as for a federated service, has these limits on each server that it contacts.
    public var limits: [RequestLimit]
    /// How many seconds a feed stays fresh, when that is shorter than the user's usual interval.
    public var refreshInterval: Double?
    /// The keys, such as `score` or `author`, that its items normally have. `agg plugin check` fails if one has gone.
    public var fields: [String]
    /// A sentence on why the source cannot do all that its site can. It is shown when the user tries.
    public var limitation: String?
    /// What it needs beyond the sandbox when it runs as a plugin.
    public var needs: SourceNeeds
    /// What the ids of this source's feeds begin with. Several built-in sources can share one ``name``.
    package var feedPrefix: String
    /// Whether item ids are unique only within one feed, as RSS guids are.
    package var scopesItemsByFeed = false

    public init(
        name: String, title: String, feeds: [String] = [], patterns: [String] = [], hosts: [String] = [],
        pace: Double? = nil, limits: [RequestLimit] = [], refreshInterval: Double? = nil, fields: [String] = [],
        limitation: String? = nil, needs: SourceNeeds = SourceNeeds(), lists: [NamedFeed] = []
    ) {
        self.name = name
        self.title = title
        self.feeds = feeds
        self.patterns = patterns
        self.hosts = hosts
        self.pace = pace
        self.limits = limits
        self.refreshInterval = refreshInterval
        self.fields = fields
        self.limitation = limitation
        self.needs = needs
        self.lists = lists
        feedPrefix = name + ":"
    }
}

extension SourceDescriptor {
    /// Describes a built-in source whose ids do not follow the rules for plugins.
    ///
    /// - Parameter feedPrefix: By default, the name and a colon.
    package init(
        name: String, title: String, feeds: [String] = [], patterns: [String] = [], refreshInterval: Double? = nil,
        feedPrefix: String? = nil, scopesItemsByFeed: Bool
    ) {
        self.init(name: name, title: title, feeds: feeds, patterns: patterns, refreshInterval: refreshInterval)
        self.feedPrefix = feedPrefix ?? self.feedPrefix
        self.scopesItemsByFeed = scopesItemsByFeed
    }
}
