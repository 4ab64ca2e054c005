import AggKit
import FoundationEssentials

extension Library {
    private struct Known {
        let id, text, time: Int
        let digest, link, story: Int?
        let title: String
    }

    /// Adds an item, or brings it up to date while it keeps its ref, its marks and its place in time.
    func upsert(_ arrival: Arrival, feed: Int, at now: Date) throws -> (id: Int, time: Int, isNew: Bool) {
        let known = try database.first(
            "SELECT id, text, time, digest, link, story, title FROM items WHERE key = \(arrival.key)"
        ) {
            Known(
                id: $0.integer(), text: $0.integer(), time: $0.integer(), digest: $0.optionalInteger(),
                link: $0.optionalInteger(), story: $0.optionalInteger(), title: $0.text())
        }
        guard let known else {
            if try claimProvisional(for: arrival, feed: feed) { return try upsert(arrival, feed: feed, at: now) }
            let time = min(arrival.item.published ?? now, now).unixTime
            return (try insert(arrival, feed: feed, time: time), time, true)
        }
        try update(known, from: arrival)
        if let story = known.story, try known.link != arrival.link || carries(feed, story: story, besides: known.id) {
            try database.run("UPDATE items SET story = NULL WHERE id = \(known.id)")
        }
        return (known.id, known.time, false)
    }

    /// Gives an item's text a new id, which puts it back in line for the search index.
    func renewText(_ text: Int) throws -> Int {
        try database.run("INSERT INTO texts (format, content) SELECT format, content FROM texts WHERE id = \(text)")
        let renewed = try database.lastInsertedID
        try database.run("DELETE FROM texts WHERE id = \(text)")
        return renewed
    }

    /// Hands an imported item with the same link, and its marks, over to the id that the feed itself gives it.
    private func claimProvisional(for arrival: Arrival, feed: Int) throws -> Bool {
        guard !arrival.isProvisional,
            let old = try database.first(
                "SELECT key FROM items WHERE link = \(arrival.link) AND feed = \(feed) AND provisional", { $0.text() })
        else { return false }
        try database.run("UPDATE items SET key = \(arrival.key), guid = \(arrival.item.id) WHERE key = \(old)")
        for kind in [Choice.Kind.read, .saved] {
            guard let value = try choice(kind, old)?.value else { continue }
            try choose(kind, old, value: nil)
            try choose(kind, arrival.key, value: value)
        }
        return true
    }

    private func insert(_ arrival: Arrival, feed: Int, time: Int) throws -> Int {
        let item = arrival.item
        var isMarkedRead: Bool?
        var savedAt: Int?
        try database.forEach("SELECT kind, value IS NOT NULL, stamp FROM choices WHERE key = \(arrival.key)") { row in
            let (kind, isSet, stamp) = (Choice.Kind(rawValue: row.text()), row.flag(), row.integer())
            if kind == .read { isMarkedRead = isSet }
            if kind == .saved, isSet { savedAt = stamp }
        }
        let story = try joinableStory(link: arrival.link, feed: feed)
        let isRead =
            try isMarkedRead == true || story?.isRead ?? (isMarkedRead == nil && wasRead(arrival.link, outside: feed))
        let text = try insertText(item.body)
        try database.run(
            """
            INSERT INTO items VALUES (NULL, \(arrival.key), \(feed), \(text), \(arrival.digest), \(time), \(arrival.link),
                \(story?.id), \(isRead), \(savedAt), \(item.id), \(item.title ?? ""), \(item.url), \(arrival.site),
                \(item.discussionURL), \(item.author), \(item.published), \(item.score), \(item.comments),
                \(item.enclosure), \(item.image), \(item.upvoted), \(arrival.isProvisional))
            """)
        let id = try database.lastInsertedID
        if let story {
            try database.run(
                "UPDATE items SET story = \(story.id), read = \(isRead) WHERE id = \(story.member) OR story = \(story.id)"
            )
        }
        return id
    }

    /// A listing has no body and a search result no vote, so what is missing leaves what is known alone.
    private func update(_ known: Known, from arrival: Arrival) throws {
        let item = arrival.item
        var text = known.text
        if let digest = arrival.digest, digest != known.digest {
            try database.run("DELETE FROM texts WHERE id = \(text)")
            text = try insertText(item.body)
        } else if item.title != known.title {
            text = try renewText(text)
        }
        let columns: SQL = """
            (text, digest, link, title, url, site, discussion_url, author, published, score, comments, enclosure, image,
            upvoted, provisional)
            """
        let values: SQL = """
            (\(text), coalesce(\(arrival.digest), digest), \(arrival.link), \(item.title ?? ""), \(item.url),
            \(arrival.site), \(item.discussionURL), coalesce(\(item.author), author),
            coalesce(\(item.published), published), coalesce(\(item.score), score), coalesce(\(item.comments), comments),
            \(item.enclosure), \(item.image), coalesce(\(item.upvoted), upvoted), provisional AND \(arrival.isProvisional))
            """
        // Most items of a changed feed are themselves unchanged, and then no page need be written.
        try database.run(
            "UPDATE items SET \(sql: columns) = \(sql: values) WHERE id = \(known.id) AND \(sql: columns) IS NOT \(sql: values)"
        )
    }

    private func insertText(_ body: Body?) throws -> Int {
        try database.run("INSERT INTO texts (format, content) VALUES (\(body?.format.rawValue), \(body?.content))")
        return try database.lastInsertedID
    }

    /// The story with this link, unless `feed` already has a different item with it.
    ///
    /// A feed whose items all link to one page is thereby kept from merging with itself, or with anything twice.
    private func joinableStory(link: Int?, feed: Int) throws -> (id: Int, member: Int, isRead: Bool)? {
        guard let link else { return nil }
        let newest = try database.first(
            "SELECT id, story, read FROM items WHERE link = \(link) ORDER BY id DESC LIMIT 1"
        ) {
            (member: $0.integer(), story: $0.optionalInteger(), isRead: $0.flag())
        }
        guard let newest else { return nil }
        let isTaken =
            try newest.story.map { try carries(feed, story: $0, besides: 0) }
            ?? (database.integer("SELECT 1 FROM entries WHERE item = \(newest.member) AND feed = \(feed)") != nil)
        guard !isTaken else { return nil }
        // A new story is numbered like a text, from a counter that never repeats.
        let story =
            try newest.story ?? (database.integer("SELECT seq + 1 FROM sqlite_sequence WHERE name = 'texts'") ?? 1)
        return (story, newest.member, newest.isRead)
    }

    private func carries(_ feed: Int, story: Int, besides item: Int) throws -> Bool {
        try database.integer(
            """
            SELECT 1 FROM items i CROSS JOIN entries e ON e.item = i.id AND e.feed = \(feed)
            WHERE i.story = \(story) AND i.id <> \(item) LIMIT 1
            """) != nil
    }

    /// Whether another feed's copy of the link was read and has since been pruned.
    private func wasRead(_ link: Int?, outside feed: Int) throws -> Bool {
        guard let link else { return false }
        return try database.integer(
            """
            SELECT 1 FROM choices c WHERE link = \(link) AND value IS NOT NULL AND feed IS NOT \(feed)
                AND NOT EXISTS (SELECT 1 FROM items WHERE key = c.key) LIMIT 1
            """) != nil
    }
}
