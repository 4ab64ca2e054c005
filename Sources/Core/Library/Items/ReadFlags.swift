import SQLite

/// Changes whether stored items are read. Nothing else may, since their feeds' counts must follow.
struct ReadFlags: Table {
    let tables: Transaction

    /// Sets the flag of the items for which `condition` holds.
    func set(_ isRead: Bool, where condition: SQL) throws {
        let changed = try database.integers(
            "UPDATE items SET read = \(isRead) WHERE read <> \(isRead) AND (\(sql: condition)) RETURNING id")
        guard !changed.isEmpty else { return }
        // A trigger would write a feed's row once for each item, which takes longer than the marks do.
        let counted: SQL = """
            SELECT e.feed, count(*) AS entries FROM entries e CROSS JOIN feeds f ON f.id = e.feed
            WHERE e.item IN \(boundList: changed) AND (NOT f.ranked OR e.rank IS NOT NULL) GROUP BY e.feed
            """
        let change = isRead ? -1 : 1
        try database.run(
            """
            UPDATE feeds SET unread = unread + \(change) * counted.entries
            FROM (\(sql: counted)) counted WHERE feeds.id = counted.feed
            """)
    }
}
