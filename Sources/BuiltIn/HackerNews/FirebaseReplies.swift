import AggKit
import FoundationEssentials
import Support

/// The replies to a user as Firebase has them, found by fetching the user's posts and then their children.
struct FirebaseReplies {
    let user: String
    let firebase: Firebase

    /// The replies, newest first: the latest, and all others back to `since`.
    ///
    /// - Parameter knownTitles: Gives the titles of the stories that comments are under, by the comment's id.
    func replies(since: Date, knownTitles: () async -> [String: String]) async throws -> [Item] {
        let account = try await firebase.user(named: user)
        let posts = try await entries(account.submitted ?? [], backTo: since - ReplyFinder.replyPeriod, batchSize: 30)
        var parents: [Int: Firebase.Entry] = [:]
        for post in posts {
            for child in post.kids ?? [] { parents[child] = post }
        }
        let children = try await entries(Array(parents.keys), backTo: since, batchSize: 100)
        let replies = children.filter { $0.state == .live && $0.by != user }
        guard !replies.isEmpty else { return [] }

        var titles = await knownTitles()
        // Climbing to a story takes a request for each level, so it is not done again for old replies.
        let newlyAnswered = replies.filter { ($0.time ?? since) >= since }.compactMap { parents[$0.id] }
        let untitled = newlyAnswered.distinct(by: \.id).filter { titles[String($0.id)] == nil }
        let found = await untitled.concurrentMap(width: 8) { [firebase] in try? await firebase.root(of: $0).title }
        for (post, title) in zip(untitled, found) { titles[String(post.id)] = title }
        try Task.checkCancellation()

        return replies.map { reply in
            var item = reply.item
            item.context = parents[reply.id].map {
                ReplyContext(story: $0.title ?? titles[String($0.id)], parent: .html($0.text))
            }
            return item
        }
    }

    /// Fetches the ids in batches, newest first, until a batch reaches back to `date`. Ids rise with time.
    private func entries(_ ids: [Int], backTo date: Date, batchSize: Int) async throws -> [Firebase.Entry] {
        var found: [Firebase.Entry] = []
        for batch in ids.sorted(by: >).batches(of: batchSize) {
            found += try await firebase.entries(batch)
            if let oldest = found.last?.time, oldest < date { break }
        }
        return found
    }
}
