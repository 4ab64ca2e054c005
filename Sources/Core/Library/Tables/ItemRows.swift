import AggKit
import FoundationEssentials
import Model
import SQLite

// How rows become items and comments.

extension Item {
    /// Reads a row of `items`, with `private`. The body is stored apart.
    init(_ row: Row) {
        self.init(
            id: row.text("guid"), title: row.text("title"), url: row.optionalText("url"),
            discussionURL: row.optionalText("discussion_url"), author: row.optionalText("author"),
            published: row.date("published"), score: row.optionalInteger("score"),
            comments: row.optionalInteger("comments"), enclosure: row.optionalText("enclosure"),
            image: row.optionalText("image"), upvoted: row.flag("upvoted"))
        readLists(from: row)
        isPrivate = row.flag("private")
        state = row.optionalText("state").flatMap(Comment.State.init)
        context = ReplyContext(storyTitle: row.optionalText("story_title"), words: row.optionalText("parent_words"))
    }
}

extension StoredItem {
    init(_ row: Row) {
        self.init(key: ItemKey(row.text("key")), feed: FeedLabel(row), item: Item(row))
        ref = Ref(id: row.integer("id"))
        isRead = row.flag("read")
        time = row.integer("time") == IncomingItem.backlogTime ? item.published : row.date("time")
        firstSeen = row.date("first_seen")
        isOnlyInPrivateFeeds = row.flag("in_private_feeds")
        addUserState(from: row)
    }

    /// What ``init(_:)`` reads of the privacy of the item `i`.
    static let privacyColumns: SQL = """
        i.key IN private_keys AS private,
        coalesce(
            (SELECT min(c.private) FROM entries e CROSS JOIN feeds c ON c.id = e.feed
                WHERE e.item = i.id AND c.subscribed),
            (SELECT private FROM feeds WHERE id = i.feed)
        ) AS in_private_feeds
        """

    /// What ``addUserState(from:)`` reads beside `i.saved_at` and `i.opened_at`. Comments that a listing has reported
    /// since the thread was last looked at are new too.
    static let userStateColumns: SQL = """
        (SELECT unseen + coalesce(max(i.comments - counted, 0), 0) FROM threads WHERE item = i.id AND visited)
            AS new_comments,
        EXISTS (SELECT 1 FROM watches WHERE item = i.id) AS watched,
        i.key IN favorites AS favorite, i.key IN downvotes AS downvoted, i.key IN flags AS flagged,
        i.upvoted AS story_upvoted
        """

    /// Adds the user's state of one copy of the story, such as whether it is saved, opened or watched.
    mutating func addUserState(from row: Row) {
        isSaved = isSaved || row.optionalInteger("saved_at") != nil
        if let stamp = row.optionalInteger("opened_at") {
            openedAt = max(Date(unixTime: stamp / 1000), openedAt ?? .distantPast)
        }
        if let count = row.optionalInteger("new_comments") { newComments = (newComments ?? 0) + count }
        isWatched = isWatched || row.flag("watched")
        isFavorite = isFavorite || row.flag("favorite")
        isDownvoted = isDownvoted || row.flag("downvoted")
        isFlagged = isFlagged || row.flag("flagged")
        isUpvoted = isUpvoted || row.flag("story_upvoted")
    }
}

extension StoredItem.Copy {
    init(_ row: Row) {
        self.init(
            key: ItemKey(row.text("key")), feed: FeedLabel(row), discussionURL: row.optionalText("discussion_url"),
            score: row.optionalInteger("score"), comments: row.optionalInteger("comments"))
        episode = Item.episode(in: row)
    }
}

extension StoredThread.Entry {
    init(_ row: Row) {
        let comment = Comment(
            id: row.text("guid"), parent: row.optionalText("parent"), author: row.optionalText("author"),
            published: row.date("published"), body: Body(row),
            state: Comment.State(rawValue: row.text("state")) ?? .live, upvoted: row.flag("upvoted"),
            isCollapsed: row.flag("collapsed"), url: row.optionalText("url"), score: row.optionalInteger("score"),
            isPrivate: row.flag("private"), isFaded: row.flag("faded"),
            permissions: Permissions(rawValue: row.integer("permissions")))
        self.init(
            key: ItemKey(row.text("key")), comment: comment, depth: row.integer("depth"), isNew: !row.flag("seen"))
    }
}

extension ThreadPosition {
    /// Reads a row of `threads`. A position that cannot be decoded, as from another version, is ignored.
    init?(_ row: Row) {
        guard let position = row.optionalText("position").flatMap({ try? ThreadPosition(json: $0.utf8) }) else {
            return nil
        }
        self = position
    }
}

extension Body {
    /// Reads a row of `comments`.
    init?(_ row: Row) { self.init(row.optionalText("content"), describedIn: row) }

    /// Reads a row of `texts`, with its item's `base`.
    init?(ofItem row: Row) { self.init(row.storedText, describedIn: row) }

    private init?(_ content: String?, describedIn row: Row) {
        guard let content else { return nil }
        self.init(content, format: Format(rawValue: row.text("format")) ?? .text)
        base = row.optionalText("base")
    }
}
