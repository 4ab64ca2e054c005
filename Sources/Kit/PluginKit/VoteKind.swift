import AggKit

/// What a site calls a vote. The web reader words its buttons and scores by it.
public enum VoteKind: String, Sendable {
    case upvote, like, favorite
}

/// A source whose site has another word for a vote than "upvote".
public protocol VoteNamingSource: FeedSource {
    var voteKind: VoteKind { get }
}
