import AggKit
import FoundationEssentials
import Support

/// What came of fetching one page of a feed.
package struct Fetch: Sendable {
    /// The feed with its title, cursor, validators, address and health as they should be from now on.
    package var feed: Feed
    /// `nil` when the fetch failed or nothing had changed.
    package var arrivals: [Arrival]?
    /// Whether the items continue the last page rather than start afresh.
    package var isContinuation = false

    package init(feed: Feed, arrivals: [Arrival]? = nil) {
        self.feed = feed
        self.arrivals = arrivals
    }
}

extension Library {
    /// Stores fetches in one transaction, so that validators never get ahead of their items.
    ///
    /// - Returns: How many items each fetch added to the library.
    @discardableResult
    package func store(_ fetches: [Fetch], at now: Date = .now) throws -> [Int] {
        try database.write { try fetches.map { try store($0, at: now) } }
    }

    /// Stores items met outside any feed, such as search results, so that they have refs. They count as just seen.
    package func store(loose arrivals: [Arrival], under label: FeedLabel, at now: Date = .now) throws -> [StoredItem] {
        try database.write {
            let feed = try feedID(key: label.key)
            try database.run("UPDATE feeds SET title = \(label.title) WHERE id = \(feed) AND title IS NULL")
            let items = try arrivals.compactMap { arrival in
                let (id, time, _) = try upsert(arrival, feed: feed, at: now)
                try database.run(
                    """
                    INSERT INTO entries VALUES (\(feed), \(id), \(time), NULL, \(now))
                    ON CONFLICT DO UPDATE SET left_at = excluded.left_at WHERE left_at IS NOT NULL
                    """)
                return try load(id)
            }
            try recount(feed: feed)
            return items
        }
    }

    private func store(_ fetch: Fetch, at now: Date) throws -> Int {
        let feed = fetch.feed
        let id = try feedID(key: feed.key, address: feed.address)
        let before = try database.first("SELECT fetched_at, address FROM feeds WHERE id = \(id)") {
            ($0.date(), $0.text())
        }
        try database.run(
            """
            UPDATE feeds SET address = \(feed.address), title = \(feed.ownTitle), ranked = \(feed.isRanked),
                cursor = \(feed.cursor), etag = \(feed.validators?.etag),
                last_modified = \(feed.validators?.lastModified), downloaded_at = \(feed.downloadedAt),
                fetched_at = \(feed.fetchedAt), due_at = \(feed.dueAt ?? now), retry_at = \(feed.retryAt),
                failures = \(feed.failures), error = \(feed.error), gone = \(feed.isGone)
            WHERE id = \(id)
            """)
        if before?.1 != feed.address { try recordMove(of: feed) }
        guard let arrivals = fetch.arrivals else { return 0 }
        if !fetch.isContinuation {
            try database.run(
                "UPDATE entries SET left_at = \(before?.0 ?? now), rank = NULL WHERE feed = \(id) AND left_at IS NULL")
        }
        let lastRank =
            try database.integer("SELECT max(rank) FROM entries WHERE feed = \(id) AND rank IS NOT NULL") ?? 0
        var added = 0
        for (offset, arrival) in arrivals.enumerated() {
            let (item, time, isNew) = try upsert(arrival, feed: id, at: now)
            if isNew { added += 1 }
            // A story that slips onto the next page between two requests keeps its first rank.
            try database.run(
                """
                INSERT INTO entries VALUES (\(id), \(item), \(time), \(feed.isRanked ? lastRank + offset + 1 : nil), NULL)
                ON CONFLICT DO UPDATE SET left_at = NULL, rank = coalesce(rank, excluded.rank)
                """)
        }
        try recount(feed: id)
        return added
    }

    /// Passes a new address on to other devices, just late enough to beat the old one but no real choice.
    private func recordMove(of feed: Feed) throws {
        guard let value = try choice(.subscription, feed.key)?.value else { return }
        var subscription = try Subscription(json: value.utf8)
        subscription.address = feed.address.withoutCredentials
        try database.run(
            """
            UPDATE choices SET value = \(subscription.jsonText()), stamp = stamp + 1
            WHERE key = \(feed.key) AND kind = 'subscription'
            """)
    }
}
