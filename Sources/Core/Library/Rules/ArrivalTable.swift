import FoundationEssentials
import Model
import SQLite

/// The items that a refresh brought as new while a rule was on. Rules look at no other items.
package struct ArrivalTable<Access>: Table {
    /// For how many seconds an arrival may still come to match. It keeps the cost of a refresh from growing with the
    /// library, and a feed that is given a tag from setting a rule on months of its items.
    private static var watchSpan: Double { 14 * 86_400 }
    /// How many seconds before a rule's start an item may have been published. Older items count as an archive.
    private static var backlogAge: Double { 7 * 86_400 }

    let tables: Tables<Access>

    /// Whether the rule looks for words in arrivals that the index has yet to take in.
    package func awaitIndex(for stored: StoredRule) throws -> Bool {
        guard try query(of: stored).searchesText else { return false }
        let isUnindexed: SQL = "i.text > \(try tables.index.indexedThrough())"
        return try database.exists("SELECT 1 FROM \(sql: watched(by: stored)) AND \(sql: isUnindexed)")
    }

    /// The arrivals that match the rule and whose stories it has not fired for, oldest first.
    ///
    /// - Parameter users: Who is logged in, by source.
    package func matches(of stored: StoredRule, users: [String: String]) throws -> [ItemKey] {
        guard try database.exists("SELECT 1 FROM \(sql: watched(by: stored))") else { return [] }
        let isMatch = try condition(of: stored)
        let isNews = try isNews(for: stored, users: users)
        // The inner `i` is another copy, and hides the outer one from the compiled query.
        let matchedBeforeRule: SQL = """
            EXISTS (SELECT 1 FROM items own CROSS JOIN items i ON i.story = own.story
                WHERE own.id = a.item AND i.id <= \(stored.lastEarlierItem) AND (\(sql: isMatch)))
            """
        let keys = try database.texts(
            """
            SELECT i.key FROM \(sql: watched(by: stored)) AND (\(sql: isMatch)) AND \(sql: isNews)
                AND NOT \(sql: .hasFired(stored)) AND NOT \(sql: matchedBeforeRule)
            ORDER BY i.time, i.id
            """)
        return keys.map(ItemKey.init)
    }

    /// Whether the rule may act on the arrival `i`, whatever its query says.
    private func isNews(for stored: StoredRule, users: [String: String]) throws -> SQL {
        let isReply = try QueryCompiler(tables: tables, lookup: .test).condition(for: .marked(.reply))
        var conditions: [SQL] = []
        // A reply may be private, so only a rule that asks for replies gets what no subscription has brought.
        if try !query(of: stored).leaves.contains(.marked(.reply)) {
            let isSubscribed: SQL = """
                EXISTS (SELECT 1 FROM entries e CROSS JOIN feeds f ON f.id = e.feed WHERE e.item = i.id AND f.subscribed)
                """
            conditions.append(.any(["NOT \(sql: isReply)", isSubscribed]))
        }
        guard stored.rule.action == .notify else { return .all(conditions) }
        let isWantedReply = SQL.all(["NOT i.read", try tables.isUnmuted(by: tables.mutes().ofContent)])
        conditions.append(.any(["NOT \(sql: isReply)", isWantedReply]))
        for (source, user) in users {
            let isComment: SQL = "coalesce(i.story_title, i.parent_words) IS NOT NULL"
            conditions.append("NOT (\(sql: isComment) AND i.author IS \(user) AND instr(i.key, \(source + ":")) = 1)")
        }
        return .all(conditions)
    }

    private func condition(of stored: StoredRule) throws -> SQL {
        // Only a watch finds new comments for a rule. See ``FiringTable/fire(forNewCommentsOn:)``.
        let query = try query(of: stored).replacingLeaves { $0 == .has(.newComments) ? .any([]) : $0 }
        let isMatch = try QueryCompiler(tables: tables, lookup: .gather).condition(for: query)
        guard stored.rule.action == .download else { return isMatch }
        // Many blogs attach each post's cover.
        let isPicture = try database.condition(.holdsFile, Query.Content.image.rawValue, of: "i.enclosure")
        let wantsPictures = query.leaves.contains(.has(.image))
        return .all(["i.enclosure IS NOT NULL", wantsPictures ? "1" : "NOT \(sql: isPicture)", isMatch])
    }

    private func query(of stored: StoredRule) throws -> Query {
        try tables.filters.expandingViews(in: Query(stored.rule.query))
    }

    private func watched(by stored: StoredRule) -> SQL {
        """
        arrivals a CROSS JOIN items i ON i.id = a.item
        WHERE a.item > \(stored.lastEarlierItem) AND a.time > \(now - Self.watchSpan)
            AND (i.published IS NULL OR i.published > \(stored.startedAt - Self.backlogAge))
        """
    }
}

extension ArrivalTable where Access == ReadWrite {
    /// Records the new items on a feed's first page, which has just been stored.
    ///
    /// - Parameter feed: The feed as it was before that fetch.
    package func note(firstPageOf feed: Feed) throws {
        guard let lastEarlierItem = try database.integer("SELECT min(after_item) FROM rules WHERE enabled") else {
            return
        }
        let isBacklog = !feed.isSubscribed || feed.state.fetchedAt == nil
        guard !isBacklog else { return try noteBacklog(of: feed.key) }
        try database.run(
            """
            INSERT OR IGNORE INTO arrivals (item, time)
            SELECT e.item, \(now) FROM feeds f CROSS JOIN entries e ON e.feed = f.id
            WHERE f.key = \(feed.key) AND e.left_at IS NULL AND e.item > max(f.backlog_through, \(lastEarlierItem))
            """)
    }

    /// Records the replies that an inbox has gained since ``noteBacklog(of:)``.
    ///
    /// - Returns: How many of them are unread, and not muted.
    func note(repliesIn inbox: FeedKey) throws -> Int {
        let gained: SQL = """
            feeds f CROSS JOIN entries e ON e.feed = f.id CROSS JOIN items i ON i.id = e.item
            WHERE f.key = \(inbox) AND e.item > f.backlog_through
            """
        try database.run(
            """
            INSERT OR IGNORE INTO arrivals (item, time)
            SELECT e.item, \(now) FROM \(sql: gained) AND EXISTS (SELECT 1 FROM rules WHERE enabled)
            """)
        let isUnmuted = try tables.isUnmuted(by: tables.mutes().ofContent)
        return try database.integer("SELECT count(*) FROM \(sql: gained) AND NOT i.read AND \(sql: isUnmuted)") ?? 0
    }

    /// Notes that what the feed has brought so far is its archive, which no rule acts on.
    package func noteBacklog(of feed: FeedKey) throws {
        try database.run("UPDATE feeds SET backlog_through = \(tables.items.lastRef().id) WHERE key = \(feed)")
    }
}
