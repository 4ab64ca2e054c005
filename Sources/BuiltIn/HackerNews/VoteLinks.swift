import Parsing

/// The vote links of one item, and what they say of the user's vote.
struct VoteLinks {
    enum Direction {
        case up, down
    }

    private let up: Element?
    private let down: Element?
    private let undoLink: Element?

    init(of id: String, in scopes: Element?...) {
        func link(_ prefix: String) -> Element? {
            scopes.lazy.compactMap { $0?.first("a") { $0["id"] == prefix + id } }.first
        }
        up = link("up_")
        down = link("down_")
        undoLink = link("un_")
    }

    /// The address that takes the vote back. It is there for about an hour.
    var undo: String? { undoLink?["href"] }

    func arrow(_ direction: Direction) -> String? { (direction == .up ? up : down)?["href"] }

    /// Whether the arrows are hidden, as they are after a vote of either kind.
    var hasVoted: Bool { up?.hasClass("nosee") == true }

    /// It is `nil` after a vote on a comment with both arrows, once the undo link that said "undown" has gone.
    var isDownvoted: Bool? {
        if let undoLink { return undoLink.text == "undown" }
        return hasVoted && down != nil ? nil : false
    }

    /// A vote whose direction the page no longer shows counts as an upvote, as most are.
    var isUpvoted: Bool { hasVoted && isDownvoted != true }

    /// Whether a downvote can be cast or taken back.
    var offersDownvote: Bool { down != nil && isDownvoted != nil }

    /// Whether the page shows for certain that this is the user's vote.
    func shows(_ direction: Direction?) -> Bool {
        guard let direction else { return !hasVoted }
        return hasVoted && isDownvoted == (direction == .down)
    }
}
