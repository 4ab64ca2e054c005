/// The kinds of post that the user does not want in one feed. By default those are replies to strangers.
struct FeedView: Codable {
    let feed: String
    private var hideReplies, hideRepliesByUnfollowed, hideReposts, hideQuotePosts: Bool?

    init(feed: String) { self.feed = feed }

    func hides(_ entry: BlueskyTimeline.Entry, from user: String?) -> Bool {
        if entry.reason?.by != nil { return hideReposts == true }
        if hideQuotePosts == true, entry.post.embed?.quote != nil { return true }
        guard let reply = entry.reply else { return false }
        let others = reply.authors.filter { $0.did != entry.post.author.did }
        let isAmongFriends = others.isEmpty || others.contains { $0.viewer?.following != nil || $0.did == user }
        return hideReplies == true || (hideRepliesByUnfollowed != false && !isAmongFriends)
    }
}
