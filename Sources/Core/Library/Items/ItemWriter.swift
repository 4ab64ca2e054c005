import AggKit
import FoundationEssentials
import Model
import SQLite

/// Adds an item, or brings it up to date while it keeps its ref, its marks and its place in time.
struct ItemWriter: Table {
    struct Outcome {
        let id: Int
        let time: Int
        let isNew: Bool
    }

    private struct Known {
        let id: Int
        let text: Int
        let time: Int
        let digest: Int?
        let link: Int?
        let story: Int?
        let title: String
    }

    /// What the user chose about an item before it came.
    private struct EarlyMarks {
        var isRead: Bool?
        var readStamp: Int?
        var savedAt: Int?
    }

    let tables: Transaction

    private var stories: StoryMatcher { StoryMatcher(tables: tables) }

    func store(_ incoming: IncomingItem, feed: Int) throws -> Outcome {
        var known = try known(incoming.key)
        if known == nil, try claimProvisional(for: incoming, feed: feed) { known = try self.known(incoming.key) }
        guard let known else { return try insert(incoming, feed: feed) }
        if incoming.authority != .cutOff {
            try update(known, from: incoming)
            try leaveStoryIfApart(known, from: incoming, feed: feed)
        }
        return Outcome(id: known.id, time: known.time, isNew: false)
    }

    /// Gives an item's text a new id, which puts it back in line for the search index.
    func renewText(_ text: Int) throws -> Int {
        try database.run("INSERT INTO texts (format, content) SELECT format, content FROM texts WHERE id = \(text)")
        let renewed = database.lastInsertedID
        try database.run("DELETE FROM texts WHERE id = \(text)")
        return renewed
    }

    private func known(_ key: ItemKey) throws -> Known? {
        try database.first("SELECT id, text, time, digest, link, story, title FROM items WHERE key = \(key)") { row in
            Known(
                id: row.integer("id"), text: row.integer("text"), time: row.integer("time"),
                digest: row.optionalInteger("digest"), link: row.optionalInteger("link"),
                story: row.optionalInteger("story"), title: row.text("title"))
        }
    }

    // MARK: New items

    /// Hands an imported item with the same link, and its marks, over to the id that the feed itself gives it.
    private func claimProvisional(for incoming: IncomingItem, feed: Int) throws -> Bool {
        guard !incoming.isProvisional else { return false }
        let imported: SQL = "SELECT key FROM items WHERE link = \(incoming.link) AND feed = \(feed) AND provisional"
        guard let oldKey = try database.text(imported) else { return false }
        try database.run("UPDATE items SET key = \(incoming.key), guid = \(incoming.item.id) WHERE key = \(oldKey)")
        for kind in [Choice.Kind.read, .saved] {
            guard let value = try tables.choices.choice(kind, oldKey)?.value else { continue }
            try tables.choices.choose(kind, oldKey, value: nil, by: .imported)
            try tables.choices.choose(kind, incoming.key.description, value: value, by: .imported)
        }
        return true
    }

    private func insert(_ incoming: IncomingItem, feed: Int) throws -> Outcome {
        let item = incoming.item
        let marks = try earlyMarks(of: incoming.key)
        let story = try stories.joinableStory(link: incoming.link, feed: feed)
        let isRead = try arrivesRead(incoming, marks: marks, story: story, feed: feed)
        let properTime = item.published ?? now
        let time = min(properTime, now).unixTime
        let awaitedTime = properTime > now ? properTime : nil
        let text = try insertText(item.body)
        try database.run(
            """
            INSERT INTO items (key, feed, text, digest, time, awaited_time, first_seen, link, story, read, saved_at,
                guid, title, url, site, discussion_url, author, published, score, comments, enclosure, image, upvoted,
                provisional)
            VALUES (\(incoming.key), \(feed), \(text), \(incoming.digest), \(time), \(awaitedTime), \(now),
                \(incoming.link), \(story?.id), \(isRead), \(marks.savedAt), \(item.id), \(item.title), \(item.url),
                \(incoming.site), \(item.discussionURL), \(item.author), \(item.published), \(item.score),
                \(item.comments), \(item.enclosure), \(item.image), \(item.upvoted), \(incoming.isProvisional))
            """)
        let id = database.lastInsertedID
        if let story { try stories.join(story, isRead: isRead) }
        return Outcome(id: id, time: time, isNew: true)
    }

    private func earlyMarks(of key: ItemKey) throws -> EarlyMarks {
        var marks = EarlyMarks()
        try database.forEach("SELECT kind, value IS NOT NULL AS stands, stamp FROM choices WHERE key = \(key)") { row in
            let kind = Choice.Kind(rawValue: row.text("kind"))
            if kind == .read {
                marks.isRead = row.flag("stands")
                marks.readStamp = row.integer("stamp")
            }
            if kind == .saved, row.flag("stands") { marks.savedAt = row.integer("stamp") }
        }
        return marks
    }

    private func arrivesRead(_ incoming: IncomingItem, marks: EarlyMarks, story: StoryMatcher.Story?, feed: Int) throws
        -> Bool
    {
        let mark = marks.isRead
        if let story, let ownStamp = marks.readStamp, let storyStamp = try stories.latestMark(onStoryOf: story.member) {
            if ownStamp > storyStamp { return mark == true }
            if ownStamp < storyStamp { return story.isRead }
        }
        if mark == true { return true }
        if let story { return story.isRead }
        if mark == false { return false }
        return try stories.wasReadAndPruned(link: incoming.link, outside: feed)
    }

    private func insertText(_ body: Body?) throws -> Int {
        try database.run("INSERT INTO texts (format, content) VALUES (\(body?.format.rawValue), \(body?.content))")
        return database.lastInsertedID
    }

    // MARK: Known items

    private func update(_ known: Known, from incoming: IncomingItem) throws {
        let item = incoming.item
        let isWhole = incoming.authority == .whole
        let title = isWhole || incoming.hasOwnTitle ? item.title : known.title
        var text = known.text
        if let digest = incoming.digest, digest != known.digest {
            try database.run("DELETE FROM texts WHERE id = \(text)")
            text = try insertText(item.body)
        } else if title != known.title {
            text = try renewText(text)
        }

        let columns: SQL = """
            (text, title, digest, author, published, score, comments, upvoted, provisional,
            link, url, site, discussion_url, enclosure, image)
            """
        let links: SQL =
            isWhole
            ? "\(incoming.link), \(item.url), \(incoming.site), \(item.discussionURL), \(item.enclosure), \(item.image)"
            : """
            coalesce(\(incoming.link), link), coalesce(\(item.url), url), coalesce(\(incoming.site), site),
            coalesce(\(item.discussionURL), discussion_url), coalesce(\(item.enclosure), enclosure),
            coalesce(\(item.image), image)
            """
        // Even a whole item may lack these, as a listing has no body and a logged-out page no vote.
        let values: SQL = """
            (\(text), \(title), coalesce(\(incoming.digest), digest), coalesce(\(item.author), author),
            coalesce(\(item.published), published), coalesce(\(item.score), score),
            coalesce(\(item.comments), comments), coalesce(\(item.upvoted), upvoted),
            provisional AND \(incoming.isProvisional), \(sql: links))
            """
        // Most items of a changed feed are themselves unchanged, and then no page need be written.
        try database.run(
            """
            UPDATE items SET \(sql: columns) = \(sql: values)
            WHERE id = \(known.id) AND \(sql: columns) IS NOT \(sql: values)
            """)
    }

    private func leaveStoryIfApart(_ known: Known, from incoming: IncomingItem, feed: Int) throws {
        guard let story = known.story else { return }
        let statesLink = incoming.link != nil || incoming.authority == .whole
        let linksElsewhere = statesLink && incoming.link != known.link
        guard try linksElsewhere || stories.feed(feed, carries: story, besides: known.id) else { return }
        try database.run("UPDATE items SET story = NULL WHERE id = \(known.id)")
    }
}
