import FoundationEssentials

/// A stretch of a dated feed that has yet to be fetched, because more was posted than one page holds.
package struct FeedGap: Sendable, Hashable, Codable {
    /// Names the next page to fetch.
    package var cursor: String
    /// The time of the newest post that the library had before the gap opened.
    package var since: Date
    /// How many requests in a row have brought no new post.
    package var fruitlessRequests = 0

    package init(cursor: String, since: Date) {
        self.cursor = cursor
        self.since = since
    }
}
