import AggKit
import Model
import SQLite

/// Adds read marks to the ``ChoiceLog`` in bulk, with the same result as adding them one at a time.
struct ReadMarkLog: Table {
    let tables: Transaction

    /// Marks keys, whether they are of stored items, are aliases or are unknown here.
    func mark(keys: [String], read isRead: Bool, by origin: ChoiceOrigin) throws {
        guard !keys.isEmpty else { return }
        let named: SQL = "json_each(\(try keys.jsonText())) named"
        let item = SQL.item(withKeyOrAlias: "named.value")
        let marked: SQL = """
            SELECT named.value AS key, i.link, i.feed FROM \(sql: named) LEFT JOIN items i ON i.id = \(sql: item)
            """
        try record(marked, isRead: isRead, from: origin)
        let items = try database.integers("SELECT \(sql: item) FROM \(sql: named)")
        try ChoiceEffects(tables: tables).setRead(isRead, items: items)
    }

    /// Marks stored items, which is quicker than looking up their keys.
    ///
    /// - Parameter copies: The row ids of every copy of each story.
    func markStories(copies: [Int], read isRead: Bool, by origin: ChoiceOrigin) throws {
        let isNamed: SQL = "id IN \(boundList: copies)"
        try record("SELECT key, link, feed FROM items WHERE \(sql: isNamed)", isRead: isRead, from: origin)
        try tables.readFlags.set(isRead, where: isNamed)
    }

    /// - Parameter marked: Selects `key`, `link` and `feed`.
    private func record(_ marked: SQL, isRead: Bool, from origin: ChoiceOrigin) throws {
        try database.run(
            """
            INSERT OR REPLACE INTO choices (kind, key, value, stamp, origin, link, feed, post, title)
            SELECT 'read', marked.key, \(isRead ? "" : nil), max(\(tables.choiceStamp), coalesce(known.stamp, 0) + 1),
                \(origin.rawValue), coalesce(marked.link, known.link), coalesce(marked.feed, known.feed),
                known.post, known.title
            FROM (\(sql: marked)) marked LEFT JOIN choices known ON known.key = marked.key AND known.kind = 'read'
            """)
        announce(.marks)
    }
}
