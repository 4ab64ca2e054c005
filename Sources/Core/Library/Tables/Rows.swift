import AggKit
import Model
import SQLite

// How rows become values.

extension Feed {
    init(_ row: Row) {
        self.init(key: FeedKey(row.text("key")), address: FeedAddress(row.text("address")))
        isStored = true
        isSubscribed = row.flag("subscribed")
        isEnabled = row.flag("enabled")
        options = FeedOptions(
            name: row.optionalText("name"), storedTags: row.text("tags"), wantsFullText: row.flag("full_text"))
        state = FetchState(row)
        unread = row.integer("unread")
    }
}

extension FeedOptions {
    init(name: String?, storedTags: String, wantsFullText: Bool) {
        self.init(name: name, tags: storedTags.split(separator: "\n").map(String.init), wantsFullText: wantsFullText)
    }

    var storedTags: String { tags.joined(separator: "\n") }
}

extension FetchState {
    fileprivate init(_ row: Row) {
        self.init()
        title = row.optionalText("title")
        isRanked = row.flag("ranked")
        cursor = row.optionalText("cursor")
        validators = Validators(etag: row.optionalText("etag"), lastModified: row.optionalText("last_modified"))
        lifetime = row.optionalInteger("lifetime").map(Double.init)
        attemptedAt = row.date("attempted_at")
        fetchedAt = row.date("fetched_at")
        downloadedAt = row.date("downloaded_at")
        dueAt = row.date("due_at")
        retryAt = row.date("retry_at")
        failures = row.integer("failures")
        error = row.optionalText("error")
        isGone = row.flag("gone")
    }
}

extension FeedLabel {
    /// What a query must select from `feeds f`.
    static let columns: SQL = "f.key AS feed_key, coalesce(f.name, f.title, f.key) AS feed_title"

    init(_ row: Row) { self.init(key: FeedKey(row.text("feed_key")), title: row.text("feed_title")) }
}

extension StoredItem {
    init(_ row: Row) {
        let item = Item(
            id: row.text("guid"), title: row.text("title"), url: row.optionalText("url"),
            discussionURL: row.optionalText("discussion_url"), author: row.optionalText("author"),
            published: row.date("published"), score: row.optionalInteger("score"),
            comments: row.optionalInteger("comments"), enclosure: row.optionalText("enclosure"),
            image: row.optionalText("image"), upvoted: row.flag("upvoted"))
        self.init(key: ItemKey(row.text("key")), feed: FeedLabel(row), item: item)
        ref = Ref(id: row.integer("id"))
        isRead = row.flag("read")
        isSaved = row.optionalInteger("saved_at") != nil
        time = row.date("time")
    }
}

extension StoredItem.Sighting {
    init(_ row: Row) {
        self.init(
            key: ItemKey(row.text("key")), feed: FeedLabel(row), discussionURL: row.optionalText("discussion_url"),
            score: row.optionalInteger("score"), comments: row.optionalInteger("comments"))
    }
}

extension StoredThread.Entry {
    init(_ row: Row) {
        let comment = Comment(
            id: row.text("guid"), parent: row.optionalText("parent"), author: row.optionalText("author"),
            published: row.date("published"), body: Body(row),
            state: Comment.State(rawValue: row.text("state")) ?? .live, upvoted: row.flag("upvoted"),
            isCollapsed: row.flag("collapsed"))
        self.init(
            key: ItemKey(row.text("key")), comment: comment, depth: row.integer("depth"), isNew: !row.flag("seen"))
    }
}

extension Body {
    init?(_ row: Row) {
        guard let content = row.optionalText("content") else { return nil }
        self.init(content, format: Format(rawValue: row.text("format")) ?? .text)
    }
}
