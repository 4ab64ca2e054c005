import FoundationEssentials

/// A story, post or entry as its source describes it.
///
/// Only ``id`` is required. The host derives a missing title from the body and keeps the reader's marks elsewhere.
public struct Item: Sendable, Hashable, Codable {
    /// The source's own identifier, without the source's name. It must not change between fetches.
    public var id: String
    /// Plain text, not markup.
    public var title: String?
    /// The story's link. A text post's link is its own page.
    public var url: String?
    /// The page on which people discuss the story.
    public var discussionURL: String?
    /// All the authors, with commas between them.
    public var author: String?
    public var published: Date?
    public var score: Int?
    /// How many comments the source counts.
    public var comments: Int?
    /// The address of the main attached file. If it is `nil`, the host takes the first audio or video attachment.
    public var enclosure: String?
    /// The address of a picture that stands for the item.
    public var image: String?
    public var body: Body?
    /// Whether the logged-in user has upvoted it, or `nil` when this answer cannot tell.
    public var upvoted: Bool?
    /// Every file that comes with it.
    public var attachments: [Attachment]
    /// The publisher's categories, tags or hashtags, without `#`.
    public var categories: [String]
    /// Whether only some people may see it. The host then tells no other device or site of it.
    public var isPrivate: Bool
    /// Whether the site has flagged or removed it, or `nil` when this answer cannot tell.
    public var state: Comment.State?
    /// The story and the parent of a comment that is listed on its own.
    public var context: ReplyContext?
    /// Whether ``id`` is the publisher's, rather than made from the link or the words.
    package var hasOwnID = true
    /// What tells this item from others in a feed that gave them all the same ``id``.
    package var variant: String? = nil
    /// Whether the download broke off inside this item, so that any field may be missing.
    package var isCutOff = false

    public init(
        id: String, title: String? = nil, url: String? = nil, discussionURL: String? = nil, author: String? = nil,
        published: Date? = nil, score: Int? = nil, comments: Int? = nil, enclosure: String? = nil,
        image: String? = nil, body: Body? = nil, upvoted: Bool? = nil, attachments: [Attachment] = [],
        categories: [String] = [], isPrivate: Bool = false, state: Comment.State? = nil, context: ReplyContext? = nil
    ) {
        self.id = id
        self.title = title
        self.url = url
        self.discussionURL = discussionURL
        self.author = author
        self.published = published
        self.score = score
        self.comments = comments
        self.enclosure = enclosure
        self.image = image
        self.body = body
        self.upvoted = upvoted
        self.attachments = attachments
        self.categories = categories
        self.isPrivate = isPrivate
        self.state = state
        self.context = context
    }

    private enum CodingKeys: String, CodingKey {
        case id, title, url, author, published, score, comments, enclosure, image, body, upvoted
        case attachments, categories, state, context
        case discussionURL = "discussion_url"
        case isPrivate = "private"
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        try self.init(
            id: fields.decode(String.self, forKey: .id), title: fields[.title], url: fields[.url],
            discussionURL: fields[.discussionURL], author: fields[.author], published: fields[.published],
            score: fields[.score], comments: fields[.comments], enclosure: fields[.enclosure], image: fields[.image],
            body: fields[.body], upvoted: fields[.upvoted], attachments: fields[.attachments] ?? [],
            categories: fields[.categories] ?? [], isPrivate: fields[.isPrivate] ?? false, state: fields[.state],
            context: fields[.context])
    }
}

/// Text exactly as the source sent it. The host converts it only when it is shown.
public struct Body: Sendable, Hashable, Codable {
    public enum Format: String, Sendable, Codable {
        case html, markdown, text
    }

    public var format: Format
    public var content: String
    /// The address that relative links in the text start from, if that is not the item's link.
    public var base: String?

    public init(_ content: String, format: Format, base: String? = nil) {
        self.format = format
        self.content = content
        self.base = base
    }

    /// An HTML body, or `nil` when `content` is missing or blank.
    public static func html(_ content: String?, base: String? = nil) -> Body? {
        content?.nonBlank.map { Body($0, format: .html, base: base) }
    }

    /// A Markdown body, or `nil` when `content` is missing or blank.
    public static func markdown(_ content: String?, base: String? = nil) -> Body? {
        content?.nonBlank.map { Body($0, format: .markdown, base: base) }
    }

    /// A plain-text body, or `nil` when `content` is missing or blank.
    public static func text(_ content: String?) -> Body? { content?.nonBlank.map { Body($0, format: .text) } }
}
