import Model
import SQLite

/// Removes what belongs to a login that has ended. Saved items stay.
package struct AccountRemoval: Table {
    let tables: Transaction

    /// Removes all that a source showed to its user, and every trace of it in the other tables.
    package func forgetAccount(on source: String) throws {
        let isOfSource = SQL.key(ofSource: source)
        let before = try database.all("SELECT id, key FROM items WHERE \(sql: isOfSource)") {
            (id: $0.integer("id"), key: $0.text("key"))
        }
        try removeContent(of: source, includingLists: true)

        let remaining = Set(try database.integers("SELECT id FROM items WHERE \(sql: isOfSource)"))
        let removed = before.filter { !remaining.contains($0.id) }
        let prunedEarlier = try database.texts(
            "SELECT key FROM private_keys WHERE \(sql: isOfSource) AND key NOT IN (SELECT key FROM items)")
        let keys = Set(removed.map(\.key) + prunedEarlier)
        try tables.undoRedaction.redact(UndoRedaction.Subject(account: source, includesItem: keys.contains))
        try tables.traces.removeItems(removed.map(\.id))
        let hadInbox = try tables.feeds.id(of: FeedKey(.inbox, of: source)) != nil
        try tables.traces.finish(resetsIndex: !keys.isEmpty || hadInbox)
    }

    /// Removes the items of feeds that came through a connected account and have left with it.
    ///
    /// Their marks stay, so that connecting again does not bring everything back unread.
    package func forgetFeeds(_ keys: [FeedKey]) throws {
        // Skip a feed whose removal can still be undone, or that another account may have yet to be told of.
        let feeds = try keys.compactMap(tables.feeds.feed).filter { feed in
            let isLinked = try database.exists("SELECT 1 FROM feed_links WHERE feed = \(tables.feeds.id(of: feed.key))")
            return try !feed.isSubscribed && !isLinked && !tables.canUndoRemoval(of: feed.key)
        }
        let erasure = try FeedErasure(of: feeds, in: tables)
        let itemKeys = Set(try database.texts(.keys(ofItems: erasure.itemIDs)))
        try tables.undoRedaction.redact(UndoRedaction.Subject(includesItem: itemKeys.contains))
        try tables.traces.removeItems(erasure.itemIDs)
        try tables.traces.removePrunedItems(of: erasure.feedIDs)
        for feed in feeds where try !tables.feeds.hasEntries(feed.key) {
            try tables.feeds.setState(FetchState(), of: feed.key)
        }
        try tables.traces.finish(resetsIndex: !feeds.isEmpty)

        let privateFeeds = feeds.filter(\.isPrivate)
        if !privateFeeds.isEmpty { try FeedErasure(of: privateFeeds, in: tables).run(stash: nil) }
    }

    /// Removes what a source showed only because someone was logged in: the inbox, their marks on the site and private posts.
    ///
    /// - Parameter includingLists: Whether the feeds that were visited without subscribing go too.
    package func removeContent(of source: String, includingLists: Bool) throws {
        let isOfSource = SQL.key(ofSource: source)
        try database.run("UPDATE items SET upvoted = NULL WHERE \(sql: isOfSource) AND upvoted IS NOT NULL")
        try database.run("UPDATE items SET parent_words = NULL WHERE \(sql: isOfSource) AND parent_words IS NOT NULL")
        try database.run(
            "UPDATE comments SET upvoted = 0, permissions = 0 WHERE \(sql: isOfSource) AND (upvoted OR permissions)")
        try database.run(
            "UPDATE threads SET viewer = NULL, permissions = 0 WHERE item IN (SELECT id FROM items WHERE \(sql: isOfSource))"
        )
        try tables.polls.forgetVotes(onSource: source)
        for table: SQL in ["favorites", "downvotes", "flags", "site_mark_times"] {
            try database.run("DELETE FROM \(sql: table) WHERE \(sql: isOfSource)")
        }
        try tables.notes.remove(.inboxCheck(source: source))
        try removePrivatePosts(of: source)
        announce(.items)

        let unsubscribed = try tables.feeds.feeds(ofSource: source).filter { !$0.isSubscribed }
        let visited = try unsubscribed.filter { feed in
            try includingLists && feed.state.fetchedAt != nil && !tables.canUndoRemoval(of: feed.key)
        }.map(\.key)
        let inbox = try tables.feeds.id(of: FeedKey(.inbox, of: source))
        let accountFeeds = try visited.compactMap(tables.feeds.id(of:)) + (inbox.map { [$0] } ?? [])
        let unsubscribedFeeds = try unsubscribed.compactMap { try tables.feeds.id(of: $0.key) }
        // A reply that was opened is in another pseudo-feed too.
        let isReply: SQL = "item IN (SELECT item FROM entries WHERE feed = \(inbox))"
        // The remaining items are public, so they stay if they are in the history or were unsaved lately.
        let isRemembered: SQL = """
            item IN (SELECT id FROM items WHERE opened_at IS NOT NULL UNION ALL SELECT item FROM removed_bookmarks)
            """
        try tables.retention.removeEntries(
            where: .any([
                "feed IN \(list: accountFeeds) AND NOT \(sql: isRemembered)",
                "feed IN \(list: unsubscribedFeeds) AND \(sql: isReply)",
            ]))
        try tables.traces.removePrunedItems(of: accountFeeds)
        try moveBookmarksOutOfInbox(of: source)
        // Mark the remaining items as having left, since pruning skips a feed that has no fetch time.
        try database.run(
            "UPDATE entries SET left_at = \(now), rank = NULL WHERE feed IN \(list: accountFeeds) AND left_at IS NULL")
        for feed in accountFeeds { try tables.feeds.recount(feed) }
        for key in visited { try forgetVisit(to: key) }
    }

    /// Deletes a visited list's row unless an item or a choice needs it, since its key may hold search words.
    private func forgetVisit(to list: FeedKey) throws {
        let isNeeded =
            try tables.feeds.hasEntries(list) || tables.choices.choice(.subscription, list.description) != nil
        if isNeeded {
            try tables.feeds.setState(FetchState(), of: list)
        } else {
            try tables.traces.removeRow(of: list)
        }
    }

    /// Deletes private posts, and every stored thread with a private comment. Opening a thread fetches it again.
    private func removePrivatePosts(of source: String) throws {
        let isPrivate: SQL = "key IN (SELECT key FROM private_keys WHERE \(sql: .key(ofSource: source)))"
        let threads = try database.integers("SELECT DISTINCT item FROM comments WHERE \(sql: isPrivate)")
        try tables.threads.remove(where: "item IN \(list: threads)")
        try tables.retention.removeEntries(where: "item IN (SELECT id FROM items WHERE \(sql: isPrivate))")
    }

    private func moveBookmarksOutOfInbox(of source: String) throws {
        guard let inbox = try tables.feeds.feed(FeedKey(.inbox, of: source)) else { return }
        let id = try tables.feeds.id(of: inbox.key)
        let keys = try database.texts("SELECT i.key FROM entries e JOIN items i ON i.id = e.item WHERE e.feed = \(id)")
        let bookmarks = try tables.items.items(keys.map(ItemKey.init)).values
        guard !bookmarks.isEmpty else { return }
        let incoming = bookmarks.map { IncomingItem($0.item, key: $0.key, authority: .partial) }
        try tables.entries.storeOutsideFeed(
            incoming, under: FeedLabel(key: FeedKey(.item, of: source), title: inbox.title))
        try database.run("DELETE FROM entries WHERE feed = \(id)")
    }
}
