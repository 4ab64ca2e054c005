import AggKit
import FoundationEssentials
import Model
import SQLite
import Support

/// The feeds that the library knows. Their options are written by the ``ChoiceLog`` alone.
package struct FeedTable<Access>: Table {
    let tables: Tables<Access>

    package func subscriptions() throws -> [Feed] { try feeds(where: "subscribed") }

    /// The subscriptions with the tag or with a tag nested in it, such as `news/local` for `news`.
    package func subscriptions(tagged tag: String) throws -> [Feed] {
        try feeds(where: "subscribed AND tags <> ''").filter { $0.options.isUnder(tag) }
    }

    func ids(tagged tag: String) throws -> [Int] { try subscriptions(tagged: tag).compactMap { try id(of: $0.key) } }

    package func feed(_ key: FeedKey) throws -> Feed? { try feeds(where: "key = \(key)").first }

    /// The feed that was first seen at `address` or has moved there, a subscription if possible.
    package func feed(at address: FeedAddress) throws -> Feed? {
        let matches = try feeds(where: "key = \(address.key) OR address = \(address.description)")
        return matches.first(where: \.isSubscribed) ?? matches.first
    }

    /// The feeds that `text` could mean. It is tried as an id or address, then as a name, then as a title.
    package func feeds(named text: String) throws -> [Feed] {
        if let feed = try feed(at: FeedAddress(text)) { return [feed] }
        let masked = try feeds(maskedAs: text)
        guard masked.isEmpty else { return masked }
        let named = try feeds(where: "subscribed AND coalesce(name, title) = \(text) COLLATE NOCASE")
        return named.isEmpty ? try feeds(where: "subscribed AND title = \(text) COLLATE NOCASE") : named
    }

    /// The key of the stored feed that has this ``FeedKey/alias``.
    package func key(withAlias alias: String) throws -> FeedKey? {
        try database.texts("SELECT key FROM feeds").lazy.map(FeedKey.init).first { $0.alias == alias }
    }

    /// A query as it is stored, with the address of each feed that it names masked as that feed's is.
    package func removingSecrets(fromQuery text: String) throws -> String {
        try Query.removingSecrets(from: text) { name in
            let address = FeedAddress(name)
            let isDeclaredPrivate = try feed(at: address)?.options.isPrivate == true
            return address.masked(isPrivate: isDeclaredPrivate ? true : nil)
        }
    }

    package func privateFeeds() throws -> [Feed] { try feeds(where: "private") }

    /// The feeds that the user has declared public.
    func publicByChoice() throws -> [Feed] { try feeds(where: "chosen_private = 0") }

    /// The feeds that a scope names one by one.
    package func feeds(in scope: Selection.Scope) throws -> [Feed] {
        switch scope {
        case .subscriptions: try subscriptions()
        case .feeds(let keys): try keys.compactMap(feed)
        case .everything, .saved, .history: []
        }
    }

    /// All the feeds and pseudo-feeds of a source.
    package func feeds(ofSource name: String) throws -> [Feed] { try feeds(where: SQL.key(ofSource: name)) }

    package func pseudoFeeds(_ pseudoFeed: FeedKey.PseudoFeed) throws -> [FeedKey] {
        let keys = try database.texts("SELECT key FROM feeds WHERE key LIKE \("%:" + pseudoFeed.rawValue)")
        return keys.map(FeedKey.init).filter { $0.pseudoFeed == pseudoFeed }
    }

    /// The subscriptions that are due to be refreshed.
    ///
    /// - Parameter interval: The user's interval as it is now, which may be shorter than at the last fetch.
    package func due(interval: Double) throws -> [Feed] {
        try feeds(where: "subscribed AND enabled AND NOT gone AND server IS NULL AND \(sql: isDue(interval: interval))")
    }

    /// Whether the feed is due, by the rule of ``due(interval:)``. A feed that is not stored is due.
    package func isDue(_ key: FeedKey, interval: Double) throws -> Bool {
        try database.integer("SELECT coalesce(\(sql: isDue(interval: interval)), 0) FROM feeds WHERE key = \(key)") != 0
    }

    /// The subscriptions that this device fetches and that have pages left to catch up on.
    package func withGaps() throws -> [Feed] {
        try feeds(where: "gaps IS NOT NULL AND subscribed AND enabled AND NOT gone AND server IS NULL")
    }

    /// The time of the feed's newest item, or `nil` if it has none.
    package func newestTime(in key: FeedKey) throws -> Date? {
        try database.integer("SELECT newest FROM feeds WHERE key = \(key)").map(Date.init(unixTime:))
    }

    /// When the latest of the feed's items to arrive was first seen, or `nil` if it has none.
    package func lastArrival(in key: FeedKey) throws -> Date? {
        try database.integer(
            "SELECT max(first_seen) FROM items WHERE id IN (SELECT item FROM entries WHERE feed = \(id(of: key)))"
        ).map(Date.init(unixTime:))
    }

    /// The stored dates of an item, or `nil` if the feed has never listed it.
    package func dates(of item: ItemKey, in key: FeedKey) throws -> (firstSeen: Date?, published: Date?)? {
        try database.first(
            """
            SELECT first_seen, published FROM items i JOIN entries e ON e.item = i.id
            WHERE i.key = \(item) AND e.feed = (SELECT id FROM feeds WHERE key = \(key))
            """
        ) { (firstSeen: $0.date("first_seen"), published: $0.date("published")) }
    }

    func id(of key: FeedKey) throws -> Int? { try database.integer("SELECT id FROM feeds WHERE key = \(key)") }

    package func hasEntries(_ key: FeedKey) throws -> Bool {
        try database.exists("SELECT 1 FROM entries WHERE feed = \(id(of: key))")
    }

    /// The row ids that `feed:NAME` stands for. A source's name covers all its feeds.
    package func ids(named name: String) throws -> [Int] {
        let masked = try feeds(maskedAs: name).compactMap { try id(of: $0.key) }
        guard masked.isEmpty else { return masked }
        let named = try database.integers(
            """
            SELECT id FROM feeds WHERE \(FeedAddress(name).key) IN (key, address)
                OR subscribed AND \(name) COLLATE NOCASE IN (name, title)
            """)
        guard named.isEmpty else { return named }
        return try database.integers("SELECT id FROM feeds WHERE \(sql: .key(ofSource: name))")
    }

    private func feeds(maskedAs text: String) throws -> [Feed] {
        guard text.contains(Tokens.maskPrefix) else { return [] }
        return try feeds(where: "private OR chosen_private IS NOT NULL").filter { $0.isMasked(as: text) }
    }

    private func isDue(interval: Double) -> SQL {
        let clockWasSetBack: SQL = "attempted_at > \(now + FetchState.clockTolerance)"
        let isStale: SQL = "error IS NULL AND fetched_at + max(\(Int(interval)), coalesce(lifetime, 0)) <= \(now)"
        return .any(["due_at <= \(now)", clockWasSetBack, isStale])
    }

    private func feeds(where condition: SQL) throws -> [Feed] {
        try database.all("SELECT * FROM feeds WHERE \(sql: condition) ORDER BY id", Feed.init)
    }
}

extension FeedTable where Access == ReadWrite {
    /// Adds the feed, unsubscribed, if it is new.
    package func add(_ key: FeedKey, at address: FeedAddress) throws { _ = try makeID(of: key, at: address) }

    /// Writes all that a fetch may write.
    package func setState(_ state: FetchState, of key: FeedKey) throws {
        let gaps = state.gaps.isEmpty ? nil : try state.gaps.jsonText()
        try database.run(
            """
            UPDATE feeds SET title = \(state.title), ranked = \(state.isRanked), cursor = \(state.cursor),
                etag = \(state.validators?.etag), last_modified = \(state.validators?.lastModified),
                lifetime = \(state.lifetime.map { Int($0) }), attempted_at = \(state.attemptedAt),
                fetched_at = \(state.fetchedAt), downloaded_at = \(state.downloadedAt),
                due_at = \(state.dueAt?.unixTime ?? 0), retry_at = \(state.retryAt), failures = \(state.failures),
                error = \(state.error), gone = \(state.isGone), gaps = \(gaps),
                site_url = \(state.site), icon_url = \(state.icon)
            WHERE key = \(key)
            """)
        announce(.health)
    }

    package func setEnabled(_ isEnabled: Bool, for key: FeedKey) throws {
        try database.run("UPDATE feeds SET enabled = \(isEnabled) WHERE key = \(key)")
        announce(.health)
    }

    /// Makes a source's feeds due, because what they show depends on who is logged in.
    package func expire(ofSource name: String) throws {
        try database.run(
            """
            UPDATE feeds SET due_at = 0, etag = NULL, last_modified = NULL
            WHERE \(sql: .key(ofSource: name)) AND retry_at IS NULL
            """)
    }

    /// Notes whether the feed is fetched with a password or a secret header, which makes it private.
    package func setHasSecrets(_ hasSecrets: Bool, for key: FeedKey) throws {
        let changed = try database.run(
            "UPDATE feeds SET has_secrets = \(hasSecrets) WHERE key = \(key) AND has_secrets <> \(hasSecrets)")
        if changed > 0 { try updatePrivacy(of: key) }
    }

    func setAddress(_ address: FeedAddress, of key: FeedKey) throws {
        try database.run("UPDATE feeds SET address = \(address.description) WHERE key = \(key)")
        try updatePrivacy(of: key)
    }

    /// Brings the column `private` up to date after anything that ``Feed/isPrivate`` depends on has changed.
    func updatePrivacy(of key: FeedKey) throws {
        guard let feed = try feed(key) else { return }
        try database.run("UPDATE feeds SET private = \(feed.isPrivate) WHERE key = \(key)")
    }

    /// The row id of the feed with that key, which is added, unsubscribed, if it is new.
    func makeID(of key: FeedKey, at address: FeedAddress? = nil) throws -> Int {
        if let id = try id(of: key) { return id }
        let feed = Feed(key: key, address: address ?? key.address)
        try database.run(
            "INSERT INTO feeds (key, address, private) VALUES (\(key), \(feed.address.description), \(feed.isPrivate))")
        return database.lastInsertedID
    }

    /// Brings a feed's `newest` and `unread` up to date after its entries have changed.
    func recount(_ id: Int) throws {
        let unread: SQL = "FROM entries e JOIN items i ON i.id = e.item WHERE e.feed = feeds.id AND NOT i.read"
        try database.run(
            """
            UPDATE feeds SET newest = (SELECT max(time) FROM entries WHERE feed = feeds.id), unread = CASE
                WHEN ranked THEN (SELECT count(*) \(sql: unread) AND e.rank IS NOT NULL)
                ELSE (SELECT count(*) \(sql: unread))
            END WHERE id = \(id)
            """)
        announce(.items)
    }
}

extension SQL {
    /// Whether `key` begins with a source's name and a colon, as a range that an index can answer.
    static func key(ofSource name: String) -> SQL { "key >= \(name + ":") AND key < \(name + ";")" }
}
