import AggKit
import FoundationEssentials
import Support

/// The replies to a user as Algolia has indexed them.
struct AlgoliaReplies {
    /// Comments come every few seconds, so an index without one for this many seconds has stalled.
    private static let longestLag: Double = 300
    /// Replies are asked for from this many seconds earlier, since they are not indexed in strict order.
    private static let overlap: Double = 3600
    private static let parentsPerRequest = 50
    private static let hitLimit = 1000

    let user: String
    let algolia: Algolia

    /// The replies since a date, newest first, or `nil` if Algolia may not have them all.
    func replies(since: Date, now: Date) async throws -> [Item]? {
        guard try await isUpToDate(at: now) else { return nil }
        let earliest = since - Self.overlap
        guard let posts = try await allHits([("tags", "author_" + user)], after: earliest - ReplyFinder.replyPeriod)
        else { return nil }
        var replies: [Item] = []
        for parents in posts.batches(of: Self.parentsPerRequest) {
            let filter = parents.map { "parent_id=" + $0.objectID }.joined(separator: " OR ")
            guard let hits = try await allHits([("tags", "comment"), ("filters", filter)], after: earliest) else {
                return nil
            }
            for hit in hits {
                // A reply to anything else shows that the filter was ignored.
                guard let parent = parents.first(where: { $0.objectID == hit.parentId?.description }) else {
                    return nil
                }
                var reply = hit.item
                reply.context = ReplyContext(story: hit.storyTitle?.nonBlank, parent: parent.item.body)
                if reply.author != user { replies.append(reply) }
            }
        }
        return replies.sorted { ($0.published ?? now) > ($1.published ?? now) }
    }

    /// The title of the story that each of the user's latest comments is under, by the comment's id.
    func storyTitles() async throws -> [String: String] {
        let comments = try await algolia.search(.recent, [("tags", "comment,author_" + user), ("hitsPerPage", "200")])
        var titles: [String: String] = [:]
        for comment in comments.hits { titles[comment.objectID] = comment.storyTitle?.nonBlank }
        return titles
    }

    private func isUpToDate(at now: Date) async throws -> Bool {
        let latest = try await algolia.search(.recent, [("tags", "comment"), ("hitsPerPage", "1")]).hits.first
        guard let time = latest?.createdAtI else { return false }
        return now.timeIntervalSince(time) < Self.longestLag
    }

    /// Every match after a date, or `nil` if one answer does not hold them all.
    private func allHits(_ parameters: [(String, String)], after date: Date) async throws -> [Algolia.Hit]? {
        let bounds = [("numericFilters", "created_at_i>\(date.unixTime)"), ("hitsPerPage", String(Self.hitLimit))]
        let results = try await algolia.search(.recent, parameters + bounds)
        return (results.nbHits ?? 0) > results.hits.count ? nil : results.hits
    }
}
