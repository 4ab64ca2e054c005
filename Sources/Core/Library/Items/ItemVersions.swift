import Model
import SQLite
import Support

/// Tells cheaply whether a copy of an item that is kept elsewhere, such as in a browser, is out of date.
package struct ItemVersions<Access>: Table {
    let tables: Tables<Access>

    /// For each stored item, a text that changes when its title, text, article or threads do, or what the user has
    /// decided about their authors.
    package func versions(of refs: [Ref]) throws -> [Int: String] {
        let threads: SQL = """
            SELECT group_concat(t.fetched_at || ' ' || t.unseen || ' ' || coalesce(t.poll, '') || (
                SELECT total(c.upvoted * (c.position + 1)) || ' ' || total((c.key IN favorites) * (c.position + 1))
                    || ' ' || total((c.key IN downvotes) * (c.position + 1))
                    || ' ' || total((c.key IN flags) * (c.position + 1))
                FROM comments c WHERE c.item = t.item))
            FROM threads t WHERE t.item IN (SELECT i.id UNION SELECT id FROM items WHERE story = i.story)
            """
        let marks = try tables.people.marks()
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
                row.optionalText("threads"), try summary(of: marks, inStoryOf: row.integer("id")))
            versions[row.integer("id")] = hash.hex
        }
        return versions
    }

    /// The mutes and notes that apply to the authors of an item's story and of its comments, as one text.
    private func summary(of marks: PersonMarks, inStoryOf item: Int) throws -> String {
        guard !marks.isEmpty else { return "" }
        let copies: SQL =
            "SELECT \(item) UNION SELECT c.id FROM items i JOIN items c USING (story) WHERE i.id = \(item)"
        let authors = try database.all(
            """
            SELECT key, author FROM items WHERE id IN (\(sql: copies))
            UNION SELECT i.key, c.author FROM items i JOIN comments c ON c.item = i.id WHERE i.id IN (\(sql: copies))
            ORDER BY 1, 2
            """
        ) { Person(author: $0.optionalText("author"), of: ItemKey($0.text("key"))) }
        var parts: [String] = []
        for case let person? in authors {
            if marks.muted.contains(person) { parts.append(person.id) }
            if let note = marks.notes[person] { parts.append(person.id + " " + note) }
        }
        return parts.joined(separator: "\n")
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
