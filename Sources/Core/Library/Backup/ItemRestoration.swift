import AggKit
import FoundationEssentials
import Model
import SQLite
import Support

/// Adds one item of a backup to the library. An item that is here already only gains what it lacks.
struct ItemRestoration: Table {
    /// The years 1 to 9999, outside which no date can be shown.
    private static let times = -62_135_596_800...253_402_300_799

    let tables: Transaction
    let record: ItemRecord

    func run(state: inout Restoration.State) throws {
        let incoming = try incomingItem()
        let known = try tables.items.id(withKeyOrAlias: incoming.key.description)
        if let known { try complete(known, from: incoming, state: &state) }
        let id = try known ?? insert(incoming, state: &state)
        try addEntries(of: id, adoptedFeeds: state.adoptedFeeds)
        try addUserState(to: id)
        if let progress = record.progress { try tables.progress.restore(progress, in: incoming.key) }
        let needsStoredItem = record.article != nil || record.awaitsArticle == true || record.thread != nil
        guard needsStoredItem, let stored = try tables.items.load(id) else { return }
        try addArticle(to: stored)
        if let thread = record.thread { try add(thread, to: stored) }
    }

    private func incomingItem() throws -> IncomingItem {
        var item = record.item
        item.upvoted = nil
        var incoming = IncomingItem(item, key: ItemKey(record.id.description.singleLine), authority: .partial)
        incoming.isProvisional = record.isProvisional == true
        incoming.key = try tables.postMatcher.localKey(of: PostFingerprint(incoming), knownElsewhereAs: incoming.key)
        return incoming
    }

    /// Gives a stored item the text that it has lost, and lets the backup's other copies join its story.
    private func complete(_ id: Int, from incoming: IncomingItem, state: inout Restoration.State) throws {
        if incoming.digest != nil, try database.exists("SELECT 1 FROM items WHERE id = \(id) AND digest IS NULL") {
            try tables.texts.replace(ofItem: id, with: incoming.text, digest: incoming.digest)
        }
        if let number = record.story, state.stories[number] == nil, id > state.lastEarlierItem {
            state.stories[number] = try database.integer("SELECT story FROM items WHERE id = \(id)")
        }
    }

    private func insert(_ incoming: IncomingItem, state: inout Restoration.State) throws -> Int {
        if incoming.item.isPrivate { try tables.items.notePrivate(incoming.key) }
        let feed = try tables.restoration.id(ofFeed: record.feed)
        let story = try story(of: incoming, in: feed, state: &state)
        let isStoryRead = try database.integer("SELECT read FROM items WHERE story = \(story) LIMIT 1").map { $0 != 0 }
        let place = ItemWriter.Placement(
            id: try freeID(above: state.lastEarlierItem), feed: feed, time: clamped(record.time),
            awaitedTime: record.awaitedTime.map { Date(unixTime: clamped($0)) },
            firstSeen: record.firstSeen.map { Date(unixTime: clamped($0)) }, story: story,
            isRead: isStoryRead ?? record.isRead)
        let id = try tables.itemWriter.insert(incoming, at: place)
        // The item may have been marked here before it was pruned, or on another device.
        if let mark = try tables.choices.choice(.read, incoming.key.description) {
            try ChoiceEffects(tables: tables).apply(likeReadMarks: [mark], from: .imported)
        }
        try tables.hashedKeys.applyWaitingMarks(to: [incoming.key])
        return id
    }

    /// The row id that the item had in the backup, or `nil` if this library may have used that id already.
    private func freeID(above lastEarlierItem: Int) throws -> Int? {
        guard let id = record.ref.flatMap(Ref.init)?.id, id > lastEarlierItem, Restoration.ids.contains(id) else {
            return nil
        }
        return try database.exists("SELECT 1 FROM items WHERE id = \(id)") ? nil : id
    }

    /// The id of the item's story, shared with other items of the backup or with an item that was here before.
    private func story(of incoming: IncomingItem, in feed: Int, state: inout Restoration.State) throws -> Int? {
        if let known = record.story.flatMap({ state.stories[$0] }) { return known }
        let matcher = StoryMatcher(tables: tables)
        var story: Int?
        if let own = try matcher.joinableStory(for: incoming, feed: feed), own.member <= state.lastEarlierItem {
            try matcher.join(own, isRead: own.isRead)
            story = own.id
        }
        guard let number = record.story else { return story }
        state.stories[number] = try story ?? matcher.newStoryID()
        return state.stories[number]
    }

    /// Adds the item to its feeds. A feed that was fetched here has a newer list, so the item counts as having left it.
    private func addEntries(of id: Int, adoptedFeeds: Set<FeedKey>) throws {
        let fallback = ItemRecord.Entry(feed: record.feed, rank: nil, leftAt: now.unixTime)
        for entry in record.entries.isEmpty ? [fallback] : record.entries {
            let feed = try tables.restoration.id(ofFeed: entry.feed)
            let isListed = entry.leftAt == nil && adoptedFeeds.contains(entry.feed)
            let rank = isListed ? entry.rank.map(Int.init) : nil
            let leftAt = isListed ? nil : tables.restoration.pastTime(entry.leftAt ?? now.unixTime)
            let isAdded = try database.run(
                """
                INSERT OR IGNORE INTO entries (feed, item, time, rank, left_at)
                SELECT \(feed), id, time, \(rank), \(leftAt) FROM items WHERE id = \(id)
                """)
            guard isAdded > 0 else { continue }
            // Recounting the feed for each batch would be quadratic. `backlog_through` keeps rules off these items.
            try database.run(
                """
                UPDATE feeds SET newest = max(coalesce(newest, i.time), i.time),
                    unread = unread + (NOT i.read AND (NOT ranked OR \(rank != nil))),
                    backlog_through = max(backlog_through, \(isListed ? id : 0))
                FROM items i WHERE feeds.id = \(feed) AND i.id = \(id)
                """)
        }
    }

    private func addUserState(to id: Int) throws {
        if let openedAt = record.openedAt {
            let time = min(max(openedAt, 0), tables.milliseconds)
            try database.run("UPDATE items SET opened_at = max(coalesce(opened_at, 0), \(time)) WHERE id = \(id)")
        }
        if record.isImported == true { try database.run("INSERT OR IGNORE INTO imports (item) VALUES (\(id))") }
        for alias in (record.aliases ?? []).map(\.description.singleLine) {
            guard try tables.items.id(withKeyOrAlias: alias) == nil else { continue }
            try database.run("INSERT INTO aliases (key, item) VALUES (\(alias), \(id))")
        }
    }

    private func addArticle(to stored: StoredItem) throws {
        guard try tables.articles.article(of: stored.key) == nil else { return }
        if let article = Body.html(record.article) {
            try tables.articles.store(article, of: stored.key)
        } else if record.awaitsArticle == true {
            try tables.articles.want(for: stored, in: record.isImported == true ? .imported : .savedHere)
        }
    }

    private func add(_ thread: ThreadRecord, to story: StoredItem) throws {
        let id = story.ref?.id
        guard try !database.exists("SELECT 1 FROM threads WHERE item = \(id) AND (visited OR NOT \(thread.wasVisited))")
        else { return }
        _ = try tables.threads.store(
            Discussion(item: story.item, comments: thread.comments, notice: thread.notice, poll: thread.poll), of: story
        )
        if !thread.shown.isEmpty {
            let shown = thread.shown.map { ItemKey(source: story.key.source, id: $0) }
            try tables.threads.markSeen(shown, in: story.key)
        }
        try database.run(
            """
            UPDATE comments SET seen = guid NOT IN (SELECT value FROM json_each(\(thread.new.jsonText()))), upvoted = 0
            WHERE item = \(id)
            """)
        for comment in thread.announced {
            try database.run(
                """
                REPLACE INTO announced_comments (item, guid, settled, seen)
                VALUES (\(id), \(comment.id), \(comment.settled), \(comment.seen))
                """)
        }
        var position = thread.position
        position?.topLine = Int(UInt16(clamping: thread.position?.topLine ?? 0))
        try database.run(
            """
            UPDATE threads SET fetched_at = \(tables.restoration.pastTime(thread.fetchedAt)), visited = \(thread.wasVisited),
                counted = \(thread.counted.map(Int.init)), unseen = \(Int(thread.unseen)), position = \(position?.jsonText())
            WHERE item = \(id)
            """)
    }

    private func clamped(_ time: Int) -> Int { min(max(time, Self.times.lowerBound), Self.times.upperBound) }
}
