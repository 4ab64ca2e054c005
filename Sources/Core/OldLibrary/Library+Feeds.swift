import AggKit
import FoundationEssentials
import Support

extension Library {
    package func subscriptions() throws -> [Feed] { try feeds(where: "subscribed") }

    /// The subscriptions whose time has come.
    package func dueFeeds(at now: Date = .now) throws -> [Feed] {
        // A fetch in the future means that the clock has been set back.
        try feeds(where: "subscribed AND enabled AND NOT gone AND (due_at <= \(now) OR fetched_at > \(now + 60))")
    }

    package func feed(key: String) throws -> Feed? { try feeds(where: "key = \(key)").first }

    /// The feed with that id or address, or the subscription with that name or title.
    package func feed(named text: String) throws -> Feed? {
        if let feed = try feeds(where: "key = \(text.withoutCredentials) OR address = \(text)").max(by: {
            !$0.isSubscribed && $1.isSubscribed
        }) {
            return feed
        }
        let named = try feeds(where: "subscribed AND coalesce(name, title) = \(text) COLLATE NOCASE")
        let matches = named.isEmpty ? try feeds(where: "subscribed AND title = \(text) COLLATE NOCASE") : named
        guard matches.count <= 1 else {
            throw AggError(
                .misuse, "\(matches.count) subscriptions are called `\(text)`.",
                remedy: "Name one by its id: \(matches.prefix(5).map(\.key).joined(separator: ", "))")
        }
        return matches.first
    }

    /// The feeds that a scope names one by one.
    package func feeds(in scope: Selection.Scope) throws -> [Feed] {
        switch scope {
        case .subscriptions: try subscriptions()
        case .feeds(let keys): try keys.compactMap(feed(key:))
        case .everything, .saved: []
        }
    }

    /// Makes a source's feeds due, because what they show depends on who is logged in.
    package func expireFeeds(of source: String) throws {
        try database.run("UPDATE feeds SET due_at = 0 WHERE instr(key, \(source + ":")) = 1 AND retry_at IS NULL")
    }

    /// Brings healthy feeds forward, so that none is due later than `interval` after its last fetch.
    package func makeFeedsDue(within interval: Double) throws {
        try database.run(
            "UPDATE feeds SET due_at = min(due_at, fetched_at + \(Int(interval))) WHERE fetched_at AND error IS NULL")
    }

    package func feeds(taggedWith tag: String) throws -> [Feed] {
        try feeds(where: "subscribed AND tags <> ''").filter { $0.hasTag(tag) }
    }

    /// Subscribes to each feed, or changes its name, tags and options if it is subscribed already.
    package func subscribe(_ feeds: [Feed]) throws {
        try database.write {
            for feed in feeds {
                try choose(.subscription, feed.key, value: feed.subscription.jsonText())
                try database.run(
                    "UPDATE feeds SET address = \(feed.address), enabled = \(feed.isEnabled) WHERE key = \(feed.key)")
            }
        }
    }

    /// Its items stay until retention takes them, so that `undo` has everything to bring back.
    package func unsubscribe(_ feeds: [Feed]) throws {
        let what = feeds.count == 1 ? feeds[0].title : feeds.count.counting("feed")
        try undoably("removing \(what)", .subscription, keys: feeds.map(\.key)) { _ in nil }
    }

    func feeds(where condition: SQL) throws -> [Feed] {
        try database.all("SELECT \(sql: Feed.columns) FROM feeds WHERE \(sql: condition) ORDER BY id", Feed.init)
    }

    /// The row id of the feed with that key, which is added, unsubscribed, if it is new.
    func feedID(key: String, address: String? = nil) throws -> Int {
        if let id = try database.integer("SELECT id FROM feeds WHERE key = \(key)") { return id }
        try database.run("INSERT INTO feeds (key, address) VALUES (\(key), \(address ?? key))")
        return try database.lastInsertedID
    }

    /// Brings a feed's `newest` and `unread` up to date after its entries have changed.
    func recount(feed: Int) throws {
        try database.run(
            """
            UPDATE feeds SET newest = (SELECT max(time) FROM entries WHERE feed = feeds.id), unread = CASE WHEN ranked
                THEN (SELECT count(*) FROM entries e JOIN items i ON i.id = e.item
                    WHERE e.feed = feeds.id AND e.rank IS NOT NULL AND NOT i.read)
                ELSE (SELECT count(*) FROM entries e JOIN items i ON i.id = e.item WHERE e.feed = feeds.id AND NOT i.read)
            END WHERE id = \(feed)
            """)
    }
}
