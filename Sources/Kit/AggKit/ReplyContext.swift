/// Where a comment was written, for a comment that is listed on its own, as in an inbox.
public struct ReplyContext: Sendable, Hashable, Codable {
    /// The title of the story that it is under, as plain text.
    public var story: String?
    /// What it answers. The host keeps only the opening words.
    public var parent: Body?

    public init(story: String? = nil, parent: Body? = nil) {
        self.story = story
        self.parent = parent
    }
}
