import FoundationEssentials

/// A story and its comments.
public struct Discussion: Sendable, Hashable, Codable {
    public var item: Item
    /// Siblings in display order. The host nests them by ``Comment/parent``.
    public var comments: [Comment]
    /// The id of the comment that was asked for, when the request named a comment rather than the story.
    public var focus: String?
    /// The name of the logged-in user, whose comments are marked.
    public var viewer: String?
    /// Something the reader should know, such as that the service cut the thread short.
    public var notice: String?
    /// The options to vote for, if the story is a poll.
    public var poll: [PollOption]?
    /// What the user may do to the story.
    public var permissions: Permissions?

    public init(
        item: Item, comments: [Comment], focus: String? = nil, viewer: String? = nil, notice: String? = nil,
        poll: [PollOption]? = nil, permissions: Permissions? = nil
    ) {
        self.item = item
        self.comments = comments
        self.focus = focus
        self.viewer = viewer
        self.notice = notice
        self.poll = poll
        self.permissions = permissions
    }
}

/// One comment in a ``Discussion``.
public struct Comment: Sendable, Hashable {
    public enum State: String, Sendable, Codable {
        case live, dead, flagged, deleted
    }

    /// The source's own identifier, in the same space as ``Item/id``.
    public var id: String
    /// The comment that this one answers. `nil`, or an id outside the list, puts it at the top level.
    public var parent: String?
    public var author: String?
    public var published: Date?
    public var body: Body?
    public var state: State
    public var upvoted: Bool
    /// Whether the site shows it folded.
    public var isCollapsed: Bool
    /// The comment's own page on the web.
    public var url: String?
    public var score: Int?
    /// As ``Item/isPrivate``.
    public var isPrivate: Bool
    /// Whether the site shows it in grey, because readers have voted it down.
    public var isFaded: Bool
    /// Whether the logged-in user has downvoted it, or `nil` when this answer cannot tell.
    public var downvoted: Bool?
    /// What the user may do to it.
    public var permissions: Permissions

    public init(
        id: String, parent: String? = nil, author: String? = nil, published: Date? = nil, body: Body? = nil,
        state: State = .live, upvoted: Bool = false, isCollapsed: Bool = false, url: String? = nil,
        score: Int? = nil, isPrivate: Bool = false, isFaded: Bool = false, downvoted: Bool? = nil,
        permissions: Permissions = []
    ) {
        self.id = id
        self.parent = parent
        self.author = author
        self.published = published
        self.body = body
        self.state = state
        self.upvoted = upvoted
        self.isCollapsed = isCollapsed
        self.url = url
        self.score = score
        self.isPrivate = isPrivate
        self.isFaded = isFaded
        self.downvoted = downvoted
        self.permissions = permissions
    }
}

extension Comment: Codable {
    private enum CodingKeys: String, CodingKey {
        case id, parent, author, published, body, state, upvoted, url, score, downvoted, permissions
        case isPrivate = "private"
        case isCollapsed = "collapsed"
        case isFaded = "faded"
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        try self.init(
            id: fields.decode(String.self, forKey: .id), parent: fields[.parent], author: fields[.author],
            published: fields[.published], body: fields[.body], state: fields[.state] ?? .live,
            upvoted: fields[.upvoted] ?? false, isCollapsed: fields[.isCollapsed] ?? false, url: fields[.url],
            score: fields[.score], isPrivate: fields[.isPrivate] ?? false, isFaded: fields[.isFaded] ?? false,
            downvoted: fields[.downvoted], permissions: fields[.permissions] ?? [])
    }
}

extension Item {
    /// A comment that stands on its own, as in an inbox or among search results.
    public init(_ comment: Comment) {
        self.init(
            id: comment.id, url: comment.url, discussionURL: comment.url, author: comment.author,
            published: comment.published, score: comment.score, body: comment.body, upvoted: comment.upvoted,
            isPrivate: comment.isPrivate, state: comment.state)
    }
}
