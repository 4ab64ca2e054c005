import Model
import SQLite
import Support

/// Tells cheaply whether a copy of an item that is kept elsewhere, such as in a browser, is out of date.
package struct ItemVersions<Access>: Table {
    let tables: Tables<Access>

    /// For each stored item, a text that changes when its title, text, article or threads do.
    package func versions(of refs: [Ref]) throws -> [Int: String] {
        let threads: SQL = """
            SELECT group_concat(t.fetched_at || ' ' || t.unseen || ' ' || (
                SELECT total(c.upvoted * (c.position + 1)) || ' ' || total((c.key IN favorites) * (c.position + 1))
                FROM comments c WHERE c.item = t.item))
            FROM threads t WHERE t.item IN (SELECT i.id UNION SELECT id FROM items WHERE story = i.story)
            """
        var versions: [Int: String] = [:]
        try database.forEach(
            """
            SELECT i.id, i.title, CAST(i.digest AS TEXT) AS digest, (\(sql: threads)) AS threads,
                (SELECT CAST(length(CAST(content AS BLOB)) AS TEXT) FROM articles WHERE item = i.id) AS article
            FROM items i WHERE i.id IN \(boundList: refs.map(\.id))
            """
        ) { row in
            let hash = StableHash(
                row.optionalText("title"), row.optionalText("digest"), row.optionalText("article"),
                row.optionalText("threads"))
            versions[row.integer("id")] = hash.hex
        }
        return versions
    }

    /// For each stored item, the subscriptions that carry any copy of its story.
    package func subscriptions(carrying refs: [Ref]) throws -> [Int: [FeedKey]] {
        var feeds: [Int: [FeedKey]] = [:]
        try database.forEach(
            """
            SELECT DISTINCT i.id, f.key FROM items i CROSS JOIN entries e CROSS JOIN feeds f ON f.id = e.feed
            WHERE i.id IN \(boundList: refs.map(\.id)) AND f.subscribed
                AND e.item IN (SELECT i.id UNION SELECT id FROM items WHERE story = i.story)
            """
        ) { feeds[$0.integer("id"), default: []].append(FeedKey($0.text("key"))) }
        return feeds
    }
}
