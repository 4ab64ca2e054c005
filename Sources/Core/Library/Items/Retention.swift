import AggKit
import FoundationEssentials
import Model
import SQLite

/// Removes what is no longer wanted. Marks always stay, and so does all that belongs to a bookmark.
package struct Retention<Access>: Table {
    let tables: Tables<Access>

    private var isUnsaved: SQL { "item NOT IN (SELECT id FROM items WHERE saved_at IS NOT NULL)" }
    private var isUnwatched: SQL { "item NOT IN (SELECT item FROM watches)" }
    private var holdsNoBookmark: SQL {
        "item NOT IN (SELECT c.item FROM items i CROSS JOIN comments c ON c.key = i.key WHERE i.saved_at IS NOT NULL)"
    }
    /// A watched thread is what its new comments are counted against.
    private var isClearable: SQL { .all([isUnsaved, isUnwatched, holdsNoBookmark]) }
    private var cacheTables: [SQL] { ["threads", "comments", "announced_comments", "articles"] }

    /// The threads and articles that ``clearCache()`` would remove.
    package func cacheUsage() throws -> CacheUsage {
        let size: SQL = "sum(length(CAST(content AS BLOB)))"
        return CacheUsage(
            threads: try total("count(*)", of: "threads"), articles: try total("count(*)", of: "articles"),
            bytes: try total(size, of: "comments") + total(size, of: "articles"))
    }

    private func total(_ measure: SQL, of table: SQL) throws -> Int {
        try database.integer("SELECT \(sql: measure) FROM \(sql: table) WHERE \(sql: isClearable)") ?? 0
    }
}

extension Retention where Access == ReadWrite {
    package func clearCache() throws {
        try tables.commentIndex.removeComments(where: isClearable)
        for table in cacheTables { try database.run("DELETE FROM \(sql: table) WHERE \(sql: isClearable)") }
        // Deleting only adds to the index, until its parts are merged.
        try database.run("INSERT INTO comment_search (comment_search) VALUES ('optimize')")
        announce(.items)
    }

    /// Removes the items that left their feeds before `cutoff`, and those of feeds that were given up before it.
    ///
    /// A subscription's current items stay even while it fails, since nothing would bring them back. So do watched
    /// stories, and those that were opened since `cutoff`.
    ///
    /// - Parameter keepsImports: Whether items from another reader stay for as long as their feed does.
    package func prune(before cutoff: Date, keepsImports: Bool = true) throws {
        let isAbandoned: SQL = "NOT subscribed AND fetched_at < \(cutoff) AND coalesce(removed_at, 0) < \(cutoff)"
        let isOfAbandonedFeed: SQL = "left_at IS NULL AND feed IN (SELECT id FROM feeds WHERE \(sql: isAbandoned))"
        let isUnopened: SQL = "item NOT IN (SELECT id FROM items WHERE opened_at >= \(cutoff.unixMilliseconds))"
        let isKeptImport: SQL = """
            \(keepsImports) AND item IN (SELECT item FROM imports)
            AND feed IN (SELECT id FROM feeds WHERE subscribed OR removed_at >= \(cutoff))
            """
        let isExpired = SQL.any(["left_at < \(cutoff)", isOfAbandonedFeed])
        let isUnwanted = SQL.all([isExpired, isUnwatched, isUnopened, "NOT (\(sql: isKeptImport))"])
        guard try removeEntries(where: isUnwanted) else { return }
        // A server's "unchanged" would otherwise keep the items from ever coming back.
        try database.run("UPDATE feeds SET etag = NULL, last_modified = NULL WHERE \(sql: isAbandoned)")
        try tables.index.resetIfMostlyStale()
    }

    /// Removes what a source showed only because someone was logged in: the inbox, votes and private posts.
    ///
    /// - Parameter includingLists: Whether the feeds that were visited without subscribing go too.
    package func forgetAccount(on source: String, includingLists: Bool) throws {
        let isOfSource = SQL.key(ofSource: source)
        try database.run("UPDATE items SET upvoted = NULL WHERE \(sql: isOfSource) AND upvoted IS NOT NULL")
        try database.run("UPDATE comments SET upvoted = 0 WHERE \(sql: isOfSource) AND upvoted")
        try database.run(
            "UPDATE threads SET viewer = NULL WHERE item IN (SELECT id FROM items WHERE \(sql: isOfSource))")
        try removePrivatePosts(of: source)
        announce(.items)

        let unsubscribed = try tables.feeds.feeds(ofSource: source).filter { !$0.isSubscribed }
        let visited = unsubscribed.filter { includingLists && $0.state.fetchedAt != nil }.map(\.key)
        let inbox = try tables.feeds.id(of: FeedKey(.inbox, of: source))
        let privateFeeds = try visited.compactMap(tables.feeds.id(of:)) + (inbox.map { [$0] } ?? [])
        let unsubscribedFeeds = try unsubscribed.compactMap { try tables.feeds.id(of: $0.key) }
        // A reply that was opened is on another shelf too.
        let isReply: SQL = "item IN (SELECT item FROM entries WHERE feed = \(inbox))"
        try removeEntries(
            where: "feed IN \(list: privateFeeds) OR feed IN \(list: unsubscribedFeeds) AND \(sql: isReply)")
        try moveBookmarksOutOfInbox(of: source)
        // Only bookmarks are left. A feed without a time of fetching is never abandoned, so they leave it now.
        try database.run(
            "UPDATE entries SET left_at = \(now), rank = NULL WHERE feed IN \(list: privateFeeds) AND left_at IS NULL")
        for key in visited { try tables.feeds.setState(FetchState(), of: key) }
        for feed in privateFeeds { try tables.feeds.recount(feed) }
    }

    /// A public thread that holds a private comment is no longer kept, and is fetched again when it is opened.
    private func removePrivatePosts(of source: String) throws {
        let isPrivate: SQL = "key IN (SELECT key FROM private_keys WHERE \(sql: .key(ofSource: source)))"
        let threads = try database.integers("SELECT DISTINCT item FROM comments WHERE \(sql: isPrivate)")
        let holdsPrivateComment: SQL = "item IN \(list: threads)"
        try tables.commentIndex.removeComments(where: holdsPrivateComment)
        for table: SQL in ["threads", "comments", "announced_comments"] {
            try database.run("DELETE FROM \(sql: table) WHERE \(sql: holdsPrivateComment)")
        }
        try removeEntries(where: "item IN (SELECT id FROM items WHERE \(sql: isPrivate))")
    }

    private func moveBookmarksOutOfInbox(of source: String) throws {
        guard let inbox = try tables.feeds.feed(FeedKey(.inbox, of: source)) else { return }
        let id = try tables.feeds.id(of: inbox.key)
        let keys = try database.texts("SELECT i.key FROM entries e JOIN items i ON i.id = e.item WHERE e.feed = \(id)")
        let bookmarks = try tables.items.items(keys.map(ItemKey.init)).values
        guard !bookmarks.isEmpty else { return }
        let incoming = bookmarks.map { IncomingItem($0.item, key: $0.key, authority: .partial) }
        try tables.entries.shelve(incoming, under: FeedLabel(key: FeedKey(.item, of: source), title: inbox.title))
        try database.run("DELETE FROM entries WHERE feed = \(id)")
    }

    /// Takes unsaved items out of feeds, and out of the library if no feed carries them any more.
    ///
    /// - Returns: Whether there was any.
    @discardableResult
    private func removeEntries(where condition: SQL) throws -> Bool {
        let feeds = Set(
            try database.integers("DELETE FROM entries WHERE (\(sql: condition)) AND \(sql: isUnsaved) RETURNING feed"))
        guard !feeds.isEmpty else { return false }
        let orphans: SQL = "FROM items WHERE NOT EXISTS (SELECT 1 FROM entries WHERE item = items.id)"
        try database.run("DELETE FROM texts WHERE id IN (SELECT text \(sql: orphans))")
        try database.run("DELETE \(sql: orphans)")
        let isOrphaned: SQL = "item NOT IN (SELECT id FROM items)"
        try tables.commentIndex.removeComments(where: isOrphaned)
        for table in cacheTables + ["aliases", "imports", "watches"] {
            try database.run("DELETE FROM \(sql: table) WHERE \(sql: isOrphaned)")
        }
        for feed in feeds { try tables.feeds.recount(feed) }
        return true
    }
}
