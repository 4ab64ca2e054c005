/// One of the answers that a poll offers. A vote for it is a ``VoteSource``'s vote on its id.
public struct PollOption: Sendable, Hashable {
    /// The source's own identifier, in the same space as ``Item/id``.
    public var id: String
    /// Plain text, not markup.
    public var text: String
    public var score: Int?
    public var upvoted: Bool

    public init(id: String, text: String, score: Int? = nil, upvoted: Bool = false) {
        self.id = id
        self.text = text
        self.score = score
        self.upvoted = upvoted
    }
}

extension PollOption: Codable {
    private enum CodingKeys: String, CodingKey {
        case id, text, score, upvoted
    }

    public init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        try self.init(
            id: fields.decode(String.self, forKey: .id), text: fields.decode(String.self, forKey: .text),
            score: fields[.score], upvoted: fields[.upvoted] ?? false)
    }
}
