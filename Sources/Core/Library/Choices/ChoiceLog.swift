import AggKit
import Model
import SQLite
import Support

/// All that the user decided. It outlives content, and is what is synced.
package struct ChoiceLog<Access>: Table {
    let tables: Tables<Access>

    package func choice(_ kind: Choice.Kind, _ key: String) throws -> Choice? {
        try choices(where: "key = \(key) AND kind = \(kind.rawValue)").first
    }

    /// The choices of one kind that still stand, oldest first.
    package func standing(_ kind: Choice.Kind) throws -> [Choice] {
        try choices(where: "kind = \(kind.rawValue) AND value IS NOT NULL")
    }

    /// The choices to sync. Of the read marks of items that are not stored, only the latest `limit` are included.
    package func shareable(absentMarks limit: Int = 20_000) throws -> [Choice] {
        let isStored: SQL = "key IN (SELECT key FROM items) OR key IN (SELECT key FROM aliases)"
        let isAbsentMark: SQL = "(kind = 'read' AND NOT (\(sql: isStored)))"
        let latest: SQL = "SELECT id FROM choices WHERE \(sql: isAbsentMark) ORDER BY id DESC LIMIT \(limit)"
        return try shareable(where: "NOT \(sql: isAbsentMark) OR id IN (\(sql: latest))")
    }

    /// The choices to sync that were made since ``lastChange()`` was `change`.
    package func shareable(after change: Int) throws -> [Choice] { try shareable(where: "id > \(change)") }

    /// A hash that changes when a feed becomes private or public. The sync files must then be written afresh.
    package func sharingVersion() throws -> String { try SharingPolicy(feeds: tables.feeds).version }

    /// The aliases of the feeds that the user has declared private. Aliases are synced in place of their addresses.
    package func aliasesOfPrivateFeeds() throws -> [String] {
        try tables.feeds.privateFeeds().filter { $0.privacyReason == .chosen }.map(\.key.alias)
    }

    /// About how many bytes the choices since `change` take in a file.
    package func size(after change: Int) throws -> Int {
        let size: SQL = "110 + length(key) + coalesce(length(CAST(value AS BLOB)), 0)"
        return try database.integer("SELECT sum(\(sql: size)) FROM choices WHERE id > \(change)") ?? 0
    }

    /// A number that goes up whenever a choice changes.
    package func lastChange() throws -> Int { try tables.counters.last(of: "choices") }

    /// Visits choices as a file has them, in the order in which they were made.
    func forEachForFile(where condition: SQL, _ visit: (Choice) throws -> Void) throws {
        try database.forEach(
            """
            SELECT c.kind, c.key, c.value, c.stamp, c.post, i.link, i.title, i.published
            FROM (SELECT * FROM choices WHERE \(sql: condition)) c LEFT JOIN items i
                ON c.kind IN ('read', 'saved') AND c.key GLOB 'feed:*' AND i.id = \(sql: .item(withKeyOrAlias: "c.key"))
            ORDER BY c.id
            """
        ) { row in
            guard var choice = Choice(row) else { return }
            choice.post = PostFingerprint(ofItem: row)?.description ?? row.optionalText("post")
            try visit(choice)
        }
    }

    private func shareable(where condition: SQL) throws -> [Choice] {
        // A connected server's feeds are not synced. Other devices get them by connecting to the server.
        let isServers: SQL = """
            kind = 'subscription' AND key IN (SELECT f.key FROM feed_links l JOIN feeds f ON f.id = l.feed WHERE NOT was_local)
            """
        let isWithheld = SQL.any([isServers, "key IN private_keys"])
        let policy = try SharingPolicy(feeds: tables.feeds)
        var choices: [Choice] = []
        try forEachForFile(where: .all([condition, "NOT \(sql: isWithheld)"])) { choice in
            if let shareable = try policy.shareable(choice) { choices.append(shareable) }
        }
        return choices
    }

    private func choices(where condition: SQL) throws -> [Choice] {
        try database.all("SELECT kind, key, value, stamp FROM choices WHERE \(sql: condition) ORDER BY id", Choice.init)
            .compactMap { $0 }
    }
}

extension ChoiceLog where Access == ReadWrite {
    /// Subscribes to a feed, or changes a subscription's address and options.
    ///
    /// - Returns: What `origin` was allowed.
    @discardableResult
    package func subscribe(to key: FeedKey, at address: FeedAddress, options: FeedOptions, by origin: ChoiceOrigin)
        throws
        -> ChoiceOrigin.Permission
    {
        let value = try Subscription(address: address, options: options).jsonText()
        return try choose(.subscription, key.description, value: value, by: origin)
    }

    /// Follows a feed to where it has moved, and passes the move on to other devices.
    package func move(_ key: FeedKey, to address: FeedAddress) throws {
        guard ChoiceOrigin.publisher.permission(of: address, as: key) == .allowed else { return }
        if var choice = try choice(.subscription, key.description), let subscription = try choice.subscription,
            subscription.address != address.description
        {
            var fields = StampedSubscription(subscription, chosenAt: choice.stamp)
            fields.move(to: address)
            choice.value = try fields.subscription.jsonText()
            choice.stamp += 1
            try record(choice, from: .publisher)
        }
        try tables.feeds.setAddress(address, of: key)
    }

    /// Makes the feeds private that another device or a server declared so, unless the user has decided here.
    package func declarePrivate(aliases: Set<String>, by origin: ChoiceOrigin) throws {
        guard !aliases.isEmpty else { return }
        for feed in try tables.feeds.subscriptions()
        where feed.options.isPrivate == nil && aliases.contains(feed.key.alias) {
            var options = feed.options
            options.isPrivate = true
            try subscribe(to: feed.key, at: feed.address, options: options, by: origin)
        }
    }

    /// Merges choices that were made elsewhere. The later stamp wins.
    ///
    /// - Returns: How many choices changed the library.
    @discardableResult
    package func merge(_ choices: [Choice], from origin: ChoiceOrigin) throws -> Int {
        let effects = ChoiceEffects(tables: tables)
        var count = 0
        let oldestFirst = try tables.hashedKeys.resolve(choices).sorted { $0.stamp < $1.stamp }
        // Read marks come by the thousand, so those that follow one another take effect together.
        for run in oldestFirst.runs(where: { $0.isReadMark(like: $1) }) {
            let news = try run.compactMap { try writeIfNews($0, from: origin) }
            guard let first = news.first else { continue }
            if first.kind == .read {
                try effects.apply(likeReadMarks: news, from: origin)
            } else {
                try effects.apply(first, from: origin)
            }
            count += news.count
        }
        for choice in choices where choice.hasSecrets == true {
            if let feed = try choice.feed { try tables.feeds.setHasSecrets(true, for: feed) }
        }
        return count
    }

    /// Restores an earlier choice, for undo. A subscription's fields keep their stamps, as none of them has changed.
    func reinstate(_ earlier: Choice) throws {
        var choice = try tables.bookmarks.reinstating(earlier)
        if let subscription = try earlier.subscription {
            choice.value = try StampedSubscription(subscription, chosenAt: earlier.stamp).subscription.jsonText()
            // Other devices' edits of the subscription lost to its removal, so read their files again.
            try tables.notes.forgetReceivedSyncFiles()
        }
        choice.stamp = nextStamp(after: try self.choice(earlier.kind, earlier.key))
        try record(choice, from: .user)
    }

    /// Subscribes to the default feeds with stamp 0, which loses to any real choice, such as a removal elsewhere.
    func subscribeByDefault(to feeds: [FeedKey]) throws {
        for key in feeds {
            let value = try Subscription(address: key.address).jsonText()
            try record(Choice(kind: .subscription, key: key.description, value: value, stamp: 0), from: .user)
        }
    }

    /// Makes a choice, if `origin` may.
    @discardableResult
    func choose(_ kind: Choice.Kind, _ key: String, value: String?, by origin: ChoiceOrigin) throws
        -> ChoiceOrigin.Permission
    {
        let known = try choice(kind, key)
        let stamp = nextStamp(after: known)
        var choice = Choice(kind: kind, key: key, value: value, stamp: stamp)
        let permission = try choice.permission(from: origin)
        guard permission != .refused else { return permission }
        if let wanted = try choice.subscription {
            let current = try fields(of: known, key: FeedKey(key))
            var changed = current
            changed.change(to: wanted, at: stamp)
            // A new stamp on the same subscription would undo a removal that is on its way from another device.
            let isNews = changed != current || known?.value == nil || origin == .imported
            guard isNews else { return permission }
            choice.value = try changed.subscription.jsonText()
        }
        try record(choice, from: origin)
        return permission
    }

    /// Makes a choice, unless it has that value already or the user has since made a later choice.
    ///
    /// - Returns: The choice that was replaced, or nothing if none was.
    func replace(_ kind: Choice.Kind, _ key: String, to value: String?, by origin: ChoiceOrigin) throws -> [Choice] {
        let known = try choice(kind, key) ?? Choice(kind: kind, key: key, value: nil, stamp: 0)
        guard known.value != value, !tables.isOvertaken(by: known.stamp) else { return [] }
        try choose(kind, key, value: value, by: origin)
        return [known]
    }

    /// Has the next sync send a subscription, which has been withheld until now.
    func resendSubscription(to feed: FeedKey) throws {
        try database.run(
            """
            INSERT OR REPLACE INTO choices (kind, key, value, stamp, origin)
            SELECT kind, key, value, stamp, origin FROM choices WHERE key = \(feed) AND kind = 'subscription'
            """)
    }

    /// A stamp for the choice that replaces `known`. It is later than `known` even if this device's clock is behind.
    private func nextStamp(after known: Choice?) -> Int { max(tables.choiceStamp, (known?.stamp ?? 0) + 1) }

    private func fields(of known: Choice?, key: FeedKey) throws -> StampedSubscription {
        guard let known, let subscription = try known.subscription else {
            return StampedSubscription(newAt: key, after: known?.stamp)
        }
        return StampedSubscription(subscription, chosenAt: known.stamp)
    }

    /// Merges one choice from elsewhere into the log, and returns the result, or `nil` if nothing changed.
    private func writeIfNews(_ given: Choice, from origin: ChoiceOrigin) throws -> Choice? {
        guard try given.permission(from: origin) != .refused else { return nil }
        var incoming = try tables.postMatcher.underLocalKey(given.withoutPasswordInID())
        let post = incoming.post.take().flatMap(PostFingerprint.init)
        incoming.hasSecrets = nil
        let known = try choice(incoming.kind, incoming.key)
        let merged = try known?.merged(with: incoming) ?? incoming
        guard merged != known else { return nil }
        if known == nil, origin == .synced, try tables.erasedChoices.contains(merged) { return nil }
        try write(merged, about: post, from: origin)
        return merged
    }

    private func record(_ choice: Choice, from origin: ChoiceOrigin) throws {
        try write(choice, from: origin)
        try ChoiceEffects(tables: tables).apply(choice, from: origin)
    }

    /// Stores a choice without applying it to the other tables.
    ///
    /// A read mark keeps its post's fingerprint, to tell the post from a later one with the same key or link.
    func write(_ choice: Choice, about post: PostFingerprint? = nil, from origin: ChoiceOrigin) throws {
        if choice.kind == .saved, choice.value == nil { try tables.bookmarks.setAside(key: choice.key) }
        try database.run(
            """
            INSERT OR REPLACE INTO choices (kind, key, value, stamp, origin, link, feed, post, title)
            SELECT made.kind, made.key, \(choice.value), \(choice.stamp), \(origin.rawValue),
                coalesce(i.link, \(post?.link), known.link), coalesce(i.feed, known.feed),
                coalesce(\(post?.description), known.post), known.title
            FROM (SELECT \(choice.kind.rawValue) AS kind, \(choice.key) AS key) made
                LEFT JOIN items i ON made.kind = 'read' AND i.id = \(sql: .item(withKeyOrAlias: "made.key"))
                LEFT JOIN choices known ON known.key = made.key AND known.kind = made.kind
            """)
        announce(choice.kind.topic)
    }
}
