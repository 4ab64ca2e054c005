import AggKit

extension PollOption {
    /// Sets the user's vote, and moves the score by it.
    package mutating func setUpvoted(_ isUpvoted: Bool) {
        guard isUpvoted != upvoted else { return }
        upvoted = isUpvoted
        score? &+= isUpvoted ? 1 : -1
    }
}

extension StoredThread {
    package func key(of option: PollOption) -> ItemKey { ItemKey(source: story.key.source, id: option.id) }
}
