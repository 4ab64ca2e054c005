import FoundationEssentials

/// Something a source can do beyond listing. Each case stands for one protocol.
public enum Capability: String, Sendable, CaseIterable {
    case threads, search, links, discussions, accounts, votes, favorites, replies, inbox, sync
    case profiles, submissions, edits, deletions, formatting, downvotes, flags

    func isImplemented(by source: any FeedSource) -> Bool {
        switch self {
        case .threads: source is any ThreadSource
        case .search: source is any SearchSource
        case .links: source is any LinkSource
        case .discussions: source is any DiscussionSource
        case .accounts: source is any AccountSource
        case .votes: source is any VoteSource
        case .favorites: source is any FavoriteSource
        case .replies: source is any ReplySource
        case .inbox: source is any InboxSource
        case .sync: source is any SyncSource
        case .profiles: source is any ProfileSource
        case .submissions: source is any SubmissionSource
        case .edits: source is any EditSource
        case .deletions: source is any DeleteSource
        case .formatting: source is any FormattingSource
        case .downvotes: source is any DownvoteSource
        case .flags: source is any FlagSource
        }
    }
}

/// A source whose items have comments.
public protocol ThreadSource: FeedSource {
    /// Fetches the whole thread. Given a comment's id, returns its story's thread with that comment in focus.
    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion
}

/// A source that can search its site.
public protocol SearchSource: FeedSource {
    func search(_ request: SearchRequest, in context: SourceContext) async throws -> SearchResults
}

/// A source that recognises links to its own items.
public protocol LinkSource: FeedSource {
    /// The item that `link` names, or `nil` to decline. Links come from strangers: only ever look things up.
    func item(at link: String, in context: SourceContext) async throws -> ItemLink?
}

/// A source that can find where a link has been discussed.
public protocol DiscussionSource: FeedSource {
    /// Stories that may be about `url`. The host discards those that point elsewhere.
    func discussions(of url: String, in context: SourceContext) async throws -> [Item]
}

/// A source that takes upvotes.
public protocol VoteSource: FeedSource {
    /// Casts or withdraws an upvote, returning only once the site shows that it counted.
    func setVote(_ isUpvoted: Bool, on id: String, in context: SourceContext) async throws
}

/// A source that takes downvotes too. Withdrawing a vote, by ``VoteSource/setVote(_:on:in:)``, takes back either kind.
public protocol DownvoteSource: VoteSource {
    /// Casts a downvote in place of any upvote, returning only once the site shows that it counted.
    func downvote(_ id: String, in context: SourceContext) async throws
}

/// A source whose users can report a story or a comment to its moderators.
public protocol FlagSource: FeedSource {
    /// Sets or removes the user's flag, returning only once the site shows that it did.
    func setFlag(_ isFlagged: Bool, on id: String, in context: SourceContext) async throws
}

/// A source that keeps favourites on its site.
public protocol FavoriteSource: FeedSource {
    func setFavorite(_ isFavorite: Bool, on id: String, in context: SourceContext) async throws
}

/// A source that takes comments.
public protocol ReplySource: FeedSource {
    /// Posts the reply, unless an earlier attempt did. The host keeps the text as a draft if this throws.
    func post(_ reply: ReplyRequest, in context: SourceContext) async throws
}

/// A source that lets the user change their own comments.
public protocol EditSource: FeedSource {
    /// The comment as its author typed it. Throws if the user may not edit it.
    func sourceText(of id: String, in context: SourceContext) async throws -> String

    /// Replaces the comment's text, returning only once the site shows the new one. Repeating it must do no harm.
    func setText(_ text: String, of id: String, in context: SourceContext) async throws
}

/// A source that lets the user delete their own comments.
public protocol DeleteSource: FeedSource {
    /// Returns only once the comment is gone, as it is if an earlier attempt deleted it.
    func delete(_ id: String, in context: SourceContext) async throws
}

/// A source whose site formats what people type. Replies to any other source are previewed as plain text.
public protocol FormattingSource: FeedSource {
    /// A comment as the site will show it. The text is not yet meant for anyone, so make no request.
    func formatted(_ text: String, in context: SourceContext) async throws -> Body
}

/// A source that can list the replies to the user.
public protocol InboxSource: FeedSource {
    /// Recent replies, each as an item whose id is the comment's.
    func inbox(in context: SourceContext) async throws -> [Item]

    /// Recent replies, and every earlier one back to `since`. Implement it if the site gives its replies in pages.
    func inbox(since: Date, in context: SourceContext) async throws -> [Item]
}

extension InboxSource {
    public func inbox(since: Date, in context: SourceContext) async throws -> [Item] { try await inbox(in: context) }
}

/// Names the thread that the host wants.
public struct ThreadRequest: Sendable, Hashable, Codable {
    /// The id of a story or of a comment.
    public var id: String
    /// Whether this is one of many background fetches. Those should use an API and not web pages.
    public var isBulk: Bool

    public init(id: String, isBulk: Bool = false) {
        self.id = id
        self.isBulk = isBulk
    }

    private enum CodingKeys: String, CodingKey {
        case id
        case isBulk = "bulk"
    }
}

/// What a link to an item points at.
public struct ItemLink: Sendable, Hashable, Codable {
    /// The id of a story or of a comment.
    public var id: String
    /// The id of a comment to show first.
    public var focus: String?
    /// The item's web page, built afresh rather than copied from the link.
    public var url: String?

    public init(id: String, focus: String? = nil, url: String? = nil) {
        self.id = id
        self.focus = focus
        self.url = url
    }
}
