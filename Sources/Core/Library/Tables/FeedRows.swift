import AggKit
import Model
import SQLite

// How rows become feeds.

extension Feed {
    init(_ row: Row) {
        self.init(key: FeedKey(row.text("key")), address: FeedAddress(row.text("address")))
        isStored = true
        isSubscribed = row.flag("subscribed")
        isEnabled = row.flag("enabled")
        wasRemoved = !isSubscribed && row.optionalInteger("removed_at") != nil
        hasSecrets = row.flag("has_secrets")
        options.name = row.optionalText("name")
        options.tags = row.text("tags").split(separator: "\n").map(String.init)
        options.wantsFullText = row.flag("full_text")
        options.isHidden = row.flag("hidden")
        options.isPinned = row.flag("pinned")
        options.isPrivate = row.chosenPrivacy
        state = FetchState(row)
        unread = row.integer("unread")
        server = row.optionalText("server")
    }
}

extension FeedOptions {
    var storedTags: String { tags.joined(separator: "\n") }
}

extension FetchState {
    fileprivate init(_ row: Row) {
        self.init()
        title = row.optionalText("title")
        site = row.optionalText("site_url")
        icon = row.optionalText("icon_url")
        isRanked = row.flag("ranked")
        cursor = row.optionalText("cursor")
        // A damaged record must not keep the feed from being listed.
        gaps = row.optionalText("gaps").flatMap { try? [FeedGap](json: $0.utf8) } ?? []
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
    static let columns: SQL = "f.key AS feed_key, coalesce(f.name, f.title) AS feed_title, f.chosen_private"

    init(_ row: Row) {
        self.init(
            key: FeedKey(row.text("feed_key")), title: row.optionalText("feed_title"), chosenPrivacy: row.chosenPrivacy)
    }
}

extension Row {
    /// Whether the user declared the feed private or public, in a row with a feed's columns.
    var chosenPrivacy: Bool? { optionalInteger("chosen_private").map { $0 != 0 } }
}
