import FoundationEssentials

/// A source that can say who its authors are.
public protocol ProfileSource: FeedSource {
    /// The public profile of `name`, which is spelt as in ``Item/author`` or as a user would type it.
    ///
    /// Throw an error of the kind `notFound` if there is no such person.
    func profile(of name: String, in context: SourceContext) async throws -> Profile
}

/// What a site tells everyone about a person. It must hold nothing private, such as their email address.
public struct Profile: Sendable, Hashable {
    /// The name as it is in ``Item/author`` and ``Comment/author``.
    public var name: String
    /// The name that they have chosen to show, if the site has a second one.
    public var displayName: String?
    public var karma: Int?
    public var followers: Int?
    /// When they joined.
    public var created: Date?
    public var about: Body?
    /// The profile's page on the web.
    public var url: String?
    /// The feeds of what they write, such as their stories and their comments.
    public var feeds: [NamedFeed]

    public init(
        name: String, displayName: String? = nil, karma: Int? = nil, followers: Int? = nil, created: Date? = nil,
        about: Body? = nil, url: String? = nil, feeds: [NamedFeed] = []
    ) {
        self.name = name
        self.displayName = displayName
        self.karma = karma
        self.followers = followers
        self.created = created
        self.about = about
        self.url = url
        self.feeds = feeds
    }
}

extension Profile: Codable {
    private enum CodingKeys: String, CodingKey {
        case name, karma, followers, created, about, url, feeds
        case displayName = "display_name"
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        try self.init(
            name: fields.decode(String.self, forKey: .name), displayName: fields[.displayName], karma: fields[.karma],
            followers: fields[.followers], created: fields[.created], about: fields[.about], url: fields[.url],
            feeds: fields[.feeds] ?? [])
    }
}
