import AggKit

extension Library {
    /// The item with that id or ref, or the best one with that link, with its body.
    package func item(named text: String) throws -> StoredItem? {
        try database.read {
            let id = try database.integer("SELECT id FROM items WHERE key = \(text)") ?? Ref(text)?.id ?? item(at: text)
            guard var stored = try id.flatMap({ try load($0) }) else { return nil }
            stored.item.body = try body(of: stored)
            return stored
        }
    }

    /// Those of the items that are stored, as they now are, by key.
    package func items(keys: [String]) throws -> [String: StoredItem] {
        try database.read {
            let ids = try keys.compactMap { try database.integer("SELECT id FROM items WHERE key = \($0)") }
            return Dictionary(try ids.compactMap { try load($0) }.map { ($0.key, $0) }) { $1 }
        }
    }

    package func body(of item: StoredItem) throws -> Body? {
        try database.first("SELECT format, content FROM items i JOIN texts t ON t.id = i.text WHERE key = \(item.key)")
        {
            $0.body()
        } ?? nil
    }

    /// Records a vote on a story or on a stored comment.
    package func setUpvoted(_ isUpvoted: Bool, key: String) throws {
        try database.write {
            try database.run("UPDATE items SET upvoted = \(isUpvoted) WHERE key = \(key)")
            try database.run("UPDATE comments SET upvoted = \(isUpvoted) WHERE key = \(key)")
        }
    }

    /// One item without its body, labelled with `feed` or else with a feed that carries it, subscribed if possible.
    func load(_ id: Int, feed: Int? = nil) throws -> StoredItem? {
        let found = try database.first(
            """
            SELECT i.key, f.key, coalesce(f.name, f.title, f.key), i.guid, i.title, i.url, i.discussion_url, i.author,
                i.published, i.score, i.comments, i.enclosure, i.image, i.upvoted, i.read, i.saved_at, i.time, i.story
            FROM items i JOIN feeds f ON f.id = coalesce(\(feed), (\(sql: Self.subscribedCarrier)), i.feed)
            WHERE i.id = \(id)
            """
        ) { row in
            var stored = StoredItem(
                key: row.text(), feed: FeedLabel(key: row.text(), title: row.text()),
                item: Item(
                    id: row.text(), title: row.text(), url: row.optionalText(), discussionURL: row.optionalText(),
                    author: row.optionalText(), published: row.date(), score: row.optionalInteger(),
                    comments: row.optionalInteger(), enclosure: row.optionalText(), image: row.optionalText(),
                    upvoted: row.flag()))
            stored.ref = Ref(id: id)
            (stored.isRead, stored.isSaved, stored.time) = (row.flag(), row.optionalInteger() != nil, row.date())
            return (stored: stored, story: row.optionalInteger())
        }
        guard var stored = found?.stored else { return nil }
        if let story = found?.story {
            stored.also = try sightings(of: story, besides: id)
            stored.isSaved = try database.integer("SELECT max(saved_at) FROM items WHERE story = \(story)") != nil
        }
        return stored
    }

    /// A subscribed feed that carries the item `i`.
    static let subscribedCarrier: SQL = """
        SELECT e.feed FROM entries e CROSS JOIN feeds c ON c.id = e.feed WHERE e.item = i.id AND c.subscribed LIMIT 1
        """

    /// A copy in a feed that has been removed is worth naming only for its discussion.
    private func sightings(of story: Int, besides id: Int) throws -> [StoredItem.Sighting] {
        try database.all(
            """
            SELECT i.key, f.key, coalesce(f.name, f.title, f.key), i.discussion_url, i.score, i.comments
            FROM items i JOIN feeds f ON f.id = coalesce((\(sql: Self.subscribedCarrier)), i.feed)
            WHERE i.story = \(story) AND i.id <> \(id) AND (f.subscribed OR i.discussion_url IS NOT NULL)
            ORDER BY i.comments DESC, i.id
            """
        ) { row in
            StoredItem.Sighting(
                key: row.text(), feed: FeedLabel(key: row.text(), title: row.text()), discussionURL: row.optionalText(),
                score: row.optionalInteger(), comments: row.optionalInteger())
        }
    }

    private func item(at url: String) throws -> Int? {
        guard let address = WebAddress(pasted: url), let link = Arrival.linkHash(address.description) else {
            return nil
        }
        return try database.integer(
            "SELECT id FROM items WHERE link = \(link) ORDER BY url = \(url) DESC, time DESC LIMIT 1")
    }
}
