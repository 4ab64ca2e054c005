import FoundationEssentials

/// A stretch of a dated feed that has yet to be fetched, because more was posted than one page holds.
package struct FeedGap: Sendable, Hashable, Codable {
    /// Names the next page to fetch.
    package var cursor: String
    /// The time of the newest post that the library had before the gap opened.
    package var since: Date
    /// The time of the last post on the page before the cursor, if that is known.
    package var reached: Date?
    /// How many requests since the last new post have failed, or have led no further back in time.
    package var fruitlessRequests = 0

    package init(cursor: String, since: Date) {
        self.cursor = cursor
        self.since = since
    }
}
