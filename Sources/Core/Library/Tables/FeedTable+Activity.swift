import FoundationEssentials
import Model
import SQLite

extension FeedTable {
    /// The activity of every subscription. Its cost follows the feeds and what was opened or saved, not the items.
    package func activity() throws -> [FeedKey: FeedActivity] {
        let rows = try database.all(
            """
            WITH used AS (
                SELECT id, story FROM items WHERE opened_at IS NOT NULL
                UNION SELECT id, story FROM items WHERE saved_at IS NOT NULL
            ), copies AS (
                SELECT id FROM used UNION SELECT i.id FROM used CROSS JOIN items i ON i.story = used.story
            )
            SELECT key, nullif(newest, \(IncomingItem.backlogTime)) AS last_posted, newest IS NOT NULL AS has_items,
                id IN (SELECT e.feed FROM copies CROSS JOIN entries e ON e.item = copies.id) AS was_read
            FROM feeds WHERE subscribed
            """
        ) { row in
            let activity = FeedActivity(
                lastPosted: row.date("last_posted"), hasItems: row.flag("has_items"), wasRead: row.flag("was_read"))
            return (FeedKey(row.text("key")), activity)
        }
        return Dictionary(uniqueKeysWithValues: rows)
    }
}
