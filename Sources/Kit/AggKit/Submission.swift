import FoundationEssentials

/// A source that takes new stories.
public protocol SubmissionSource: FeedSource {
    /// The most characters that a title may have, if the site has a limit. The host sends no longer title.
    var titleLimit: Int? { get }

    /// Posts the story, unless an earlier attempt did. The host keeps it as a draft if this throws.
    func submit(_ submission: Submission, in context: SourceContext) async throws -> SubmissionResult
}

/// One attempt to post a story: a link, a text or both.
public struct Submission: Sendable, Hashable, Codable {
    public var title: String
    public var url: String?
    public var text: String?
    /// Random, and the same in every attempt to post this story.
    public var key: String
    /// When the first attempt was made.
    public var startedAt: Date
    /// Whether there was an earlier attempt, which may have reached the site.
    public var isRepeat = false

    /// A first attempt.
    public init(title: String, url: String? = nil, text: String? = nil, startedAt: Date = .now) {
        self.title = title
        self.url = url
        self.text = text
        self.startedAt = startedAt
        key = UUID().uuidString.lowercased()
    }

    private enum CodingKeys: String, CodingKey {
        case title, url, text, key
        case startedAt = "started"
        case isRepeat = "repeat"
    }
}

/// The story that the site has for a ``Submission``.
public struct SubmissionResult: Sendable, Hashable, Codable {
    public var item: Item
    /// Whether the site had the link already, so that ``item`` is an earlier story and nothing was posted.
    public var isDuplicate: Bool

    public init(item: Item, isDuplicate: Bool = false) {
        self.item = item
        self.isDuplicate = isDuplicate
    }

    private enum CodingKeys: String, CodingKey {
        case item
        case isDuplicate = "duplicate"
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        try self.init(item: fields.decode(Item.self, forKey: .item), isDuplicate: fields[.isDuplicate] ?? false)
    }
}
