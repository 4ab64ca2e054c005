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

    /// What the library adds to an item when it first stores it.
    struct Placement {
        /// The row id, or `nil` for the next free one.
        var id: Int?
        var feed: Int
        var time: Int
        var awaitedTime: Date?
        var firstSeen: Date?
        var story: Int?
        var isRead: Bool
        var savedAt: Int?
    }

    private struct Known {
        let id: Int
        let text: Int
        let time: Int
        let digest: Int?
        let link: Int?
        let story: Int?
        let title: String
        let isProvisional: Bool
    }

    /// The marks that were made on an item before it was stored.
    private struct EarlyMarks {
        var isRead: Bool?
        var readStamp: Int?
        var savedAt: Int?
    }

    let tables: Transaction

    private var stories: StoryMatcher { StoryMatcher(tables: tables) }

    func store(_ incoming: IncomingItem, feed: Int) throws -> Outcome {
        if incoming.item.isPrivate { try tables.items.notePrivate(incoming.key) }
        guard let known = try known(incoming.key) else { return try insert(incoming, feed: feed) }
        if let alias = incoming.alias { try tables.aliases.add(alias, to: incoming.key) }
        if incoming.authority != .cutOff {
            try update(known, from: incoming)
            try awaitProperTime(known, from: incoming)
            try leaveStoryIfApart(known, from: incoming, feed: feed)
        }
        return Outcome(id: known.id, time: known.time, isNew: false)
    }

    private func known(_ key: ItemKey) throws -> Known? {
        try database.first(
            "SELECT id, text, time, digest, link, story, title, provisional FROM items WHERE key = \(key)"
        ) { row in
            Known(
                id: row.integer("id"), text: row.integer("text"), time: row.integer("time"),
                digest: row.optionalInteger("digest"), link: row.optionalInteger("link"),
                story: row.optionalInteger("story"), title: row.text("title"), isProvisional: row.flag("provisional"))
        }
    }

    // MARK: New items

    /// Adds the row of an item that is not stored.
    ///
    /// - Returns: Its id.
    func insert(_ incoming: IncomingItem, at place: Placement) throws -> Int {
        let item = incoming.item
        let text = try tables.texts.insert(incoming.text)
        try database.run(
            """
            INSERT INTO items (id, key, feed, text, digest, time, awaited_time, first_seen, link, story, read, saved_at,
                guid, title, url, site, discussion_url, author, published, score, comments, enclosure, image, upvoted,
                provisional, attachments, categories, base, state, story_title, parent_words)
            VALUES (\(place.id), \(incoming.key), \(place.feed), \(text), \(incoming.digest), \(place.time),
                \(place.awaitedTime), \(place.firstSeen), \(incoming.link), \(place.story), \(place.isRead),
                \(place.savedAt), \(item.id), \(item.title), \(item.url), \(incoming.site), \(item.discussionURL),
                \(item.author), \(item.published), \(item.score), \(item.comments), \(item.enclosure), \(item.image),
                \(item.upvoted), \(incoming.isProvisional), \(item.storedAttachments), \(item.storedCategories),
                \(item.body?.base), \(item.state?.rawValue), \(item.context?.story), \(item.context?.parent?.content))
            """)
        return database.lastInsertedID
    }

    private func insert(_ incoming: IncomingItem, feed: Int) throws -> Outcome {
        let marks = try earlyMarks(of: incoming.key)
        let story = try stories.joinableStory(for: incoming, feed: feed)
        let isUnmarked = marks.isRead == nil && story == nil
        let borrowedStamp = isUnmarked ? try stories.stampOfAbsentMark(fitting: incoming, feed: feed) : nil
        let isUsersOwn = incoming.isUsersComment && marks.isRead == nil
        let isRead = try borrowedStamp != nil || isUsersOwn || arrivesRead(marks: marks, story: story)
        let properTime = incoming.properTime ?? now
        let place = Placement(
            feed: feed, time: min(properTime, now).unixTime, awaitedTime: properTime > now ? properTime : nil,
            firstSeen: now, story: story?.id, isRead: isRead, savedAt: marks.savedAt)
        let id = try insert(incoming, at: place)
        if let story { try stories.join(story, isRead: isRead) }
        if let borrowedStamp {
            let mark = Choice(kind: .read, key: incoming.key.description, value: "", stamp: borrowedStamp)
            try tables.choices.write(mark, from: .synced)
        }
        return Outcome(id: id, time: place.time, isNew: true)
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

    private func arrivesRead(marks: EarlyMarks, story: StoryMatcher.Story?) throws -> Bool {
        let mark = marks.isRead
        if let story, let ownStamp = marks.readStamp, let storyStamp = try stories.latestMark(onStoryOf: story.member) {
            if ownStamp > storyStamp { return mark == true }
            if ownStamp < storyStamp { return story.isRead }
        }
        return mark == true || story?.isRead == true
    }

    // MARK: Known items

    private func update(_ known: Known, from incoming: IncomingItem) throws {
        let item = incoming.item
        let isWhole = incoming.authority == .whole
        // A comment's title is made from its words, so it follows an edit.
        let isReworded = incoming.isComment && incoming.digest != nil
        let title = isWhole || incoming.hasOwnTitle || isReworded ? item.title : known.title
        var text = known.text
        if let digest = incoming.digest, digest != known.digest {
            try tables.texts.remove(text)
            text = try tables.texts.insert(incoming.text)
        } else if title != known.title {
            text = try tables.texts.renew(text)
        }

        let columns: SQL = """
            (text, title, digest, author, published, score, comments, upvoted, state, provisional, story_title, parent_words,
            link, url, site, discussion_url, enclosure, image, attachments, categories, base)
            """
        let links: SQL =
            isWhole
            ? """
            \(incoming.link), \(item.url), \(incoming.site), \(item.discussionURL), \(item.enclosure), \(item.image),
            \(item.storedAttachments), \(item.storedCategories), \(item.body?.base)
            """
            : """
            coalesce(\(incoming.link), link), coalesce(\(item.url), url), coalesce(\(incoming.site), site),
            coalesce(\(item.discussionURL), discussion_url), coalesce(\(item.enclosure), enclosure),
            coalesce(\(item.image), image), coalesce(\(item.storedAttachments), attachments),
            coalesce(\(item.storedCategories), categories), coalesce(\(item.body?.base), base)
            """
        // Another reader puts the time of its own fetch in place of a date that the feed leaves out.
        let replacesImport = isWhole && known.isProvisional && !incoming.isProvisional
        let knownDate: SQL = replacesImport ? "NULL" : "published"
        // Even a whole item may lack these, as a listing has no body and a logged-out page no vote.
        let values: SQL = """
            (\(text), \(title), coalesce(\(incoming.digest), digest), coalesce(\(item.author), author),
            coalesce(\(item.published), \(sql: knownDate)), coalesce(\(item.score), score),
            coalesce(\(item.comments), comments), coalesce(\(item.upvoted), upvoted),
            coalesce(\(item.state?.rawValue), state), provisional AND \(incoming.isProvisional),
            coalesce(\(item.context?.story), story_title), coalesce(\(item.context?.parent?.content), parent_words),
            \(sql: links))
            """
        // Most items of a changed feed are themselves unchanged, and then no page need be written.
        try database.run(
            """
            UPDATE items SET \(sql: columns) = \(sql: values)
            WHERE id = \(known.id) AND \(sql: columns) IS NOT \(sql: values)
            """)
    }

    /// Has ``ItemTimes`` correct the time of a backlog item that gains a date, or of an import with a made-up date.
    private func awaitProperTime(_ known: Known, from incoming: IncomingItem) throws {
        let isFirstFetched = known.isProvisional && !incoming.isProvisional
        guard known.time == IncomingItem.backlogTime || isFirstFetched else { return }
        guard let date = incoming.properTime else { return }
        try database.run("UPDATE items SET awaited_time = \(date) WHERE id = \(known.id) AND time <> \(date)")
    }

    private func leaveStoryIfApart(_ known: Known, from incoming: IncomingItem, feed: Int) throws {
        guard let story = known.story else { return }
        let statesLink = incoming.link != nil || incoming.authority == .whole
        let linksElsewhere = statesLink && incoming.link != known.link
        guard try linksElsewhere || stories.feed(feed, carries: story, besides: known.id) else { return }
        try database.run("UPDATE items SET story = NULL WHERE id = \(known.id)")
    }
}
