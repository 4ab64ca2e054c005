import AggKit
import FoundationEssentials
import Model
import SQLite
import Support

/// Finds out which of a feed's posts the library holds already, whatever the publisher has done to their ids.
package struct Recognizer<Access>: Table {
    /// Publishers get time zones wrong, so a post can be read a little before its date.
    private static var dateTolerance: TimeInterval { 86_400 }

    let tables: Tables<Access>

    /// The items with the keys that they have in the library, or else with keys that no other post has had.
    ///
    /// Items whose source vouches for their ids come back as they are.
    package func recognize(_ items: [IncomingItem], in feed: FeedKey) throws -> [IncomingItem] {
        guard items.contains(where: \.needsRecognition), let feed = try tables.feeds.id(of: feed) else { return items }
        var keys: Set<ItemKey> = []
        let items = items.filter { keys.insert($0.key).inserted }
        let whole = items.filter { $0.authority != .cutOff }
        let known = try candidates(for: whole, in: feed)
        var taken = Set(known.flatMap(\.keys))
        var partners = Self.partners(of: whole, among: known)[...]
        return try items.compactMap { item in
            // A truncated item cannot be compared. Skip it if its key is taken, as the next fetch brings it again.
            if item.authority == .cutOff { return taken.contains(item.key) ? nil : item }
            var item = item
            if let partner = partners.removeFirst() {
                item.recognize(as: known[partner], mayUseOwnKey: !taken.contains(item.key))
            } else if try taken.contains(item.key) || belongedToEarlierPost(item) {
                item.key = freeKey(for: item) { taken.contains($0) || keys.contains($0) }
                taken.insert(item.key)
            }
            return item
        }
    }

    /// The position in `known` of each item that is among them.
    private static func partners(of items: [IncomingItem], among known: [KnownPost]) -> [Int?] {
        guard !known.isEmpty else { return items.map { _ in nil } }
        let links = Set(items.map(\.link) + known.map(\.traits.content.link))
        let byText = Dictionary(grouping: known.map(\.traits.content), by: \.digest)
        let incomingPosts = items.map { item in
            let title = comparableTitle(of: item, among: byText)
            return IncomingPost(item, title: title, feedHasOneLink: links.count == 1)
        }
        var pairing = Pairing(incomingPosts: incomingPosts, known: known)
        pairing.applyRules()
        return pairing.partners
    }

    /// The item's title or, if that was made from its text, the title of the one known post with the same text.
    ///
    /// Releases make such titles in different ways, which must not look like an edit by the publisher.
    private static func comparableTitle(of item: IncomingItem, among byText: [Int?: [PostTraits.Content]]) -> String? {
        guard !item.hasOwnTitle, let digest = item.digest, let twins = byText[digest], twins.count == 1 else {
            return item.item.title
        }
        return twins[0].title
    }

    /// The stored posts that `items` could be: the last fetch's, and older posts with a matching key, link or date.
    private func candidates(for items: [IncomingItem], in feed: Int) throws -> [KnownPost] {
        guard try database.exists("SELECT 1 FROM entries WHERE feed = \(feed)") else { return [] }
        let needsAll = items.contains { $0.link == nil }
        let times = items.compactMap { $0.item.published?.unixTime }
        let links = items.compactMap(\.link).distinct
        let digests = items.compactMap(\.digest)
        var namesakes: [Int] = []
        for key in needsAll ? [] : items.map(\.bareKey).distinct {
            namesakes += try database.integers(
                """
                SELECT id FROM items WHERE key = \(key) UNION ALL SELECT item FROM aliases WHERE key = \(key)
                UNION ALL SELECT id FROM items WHERE key BETWEEN \(key) || '~0' AND \(key) || '~g'
                """)
        }
        return try database.all(
            """
            SELECT \(sql: KnownPost.columns), t.content, t.compressed
            FROM entries e CROSS JOIN items i ON i.id = e.item LEFT JOIN texts t ON t.id = CASE
                WHEN i.link IN \(list: links) AND i.digest NOT IN \(list: digests) THEN i.text END
            WHERE e.feed = \(feed) AND (\(needsAll) OR e.left_at IS NULL OR e.time IN \(list: times)
                OR e.item IN \(list: namesakes)
                OR e.item IN (SELECT id FROM items WHERE link IN \(list: links)))
            ORDER BY e.left_at IS NULL DESC, i.id
            """, KnownPost.init)
    }

    /// Whether the item's key has the read mark of another post, which was pruned or is on another device.
    private func belongedToEarlierPost(_ item: IncomingItem) throws -> Bool {
        let isOthers = try database.first(
            "SELECT post, feed, stamp FROM choices WHERE key = \(item.key) AND kind = 'read'"
        ) { mark in
            let post = mark.optionalText("post").flatMap(PostFingerprint.init)
            if post?.isOtherPost(than: PostFingerprint(item), withID: item.item.id, at: item.item.url) == true {
                return true
            }
            guard !item.item.hasOwnID, mark.optionalInteger("feed") != nil, let published = item.item.published else {
                return false
            }
            return mark.integer("stamp") < (published - Self.dateTolerance).unixMilliseconds
        }
        return isOthers ?? false
    }

    /// An unused key, derived from the post alone so that every device makes the same key.
    private func freeKey(for item: IncomingItem, isTaken: (ItemKey) -> Bool) -> ItemKey {
        func key(_ variant: String) -> ItemKey { ItemKey("\(item.bareKey)~\(variant)") }
        var variant = item.item.variant(tellingApartBy: nil)
        while isTaken(key(variant)) {
            variant = item.item.variant(tellingApartBy: variant + (item.item.body?.content ?? ""))
        }
        return key(variant)
    }
}

extension IncomingItem {
    fileprivate mutating func recognize(as post: KnownPost, mayUseOwnKey: Bool) {
        // The key without a variant suffix may still have an earlier post's marks, so it must not become an alias.
        let mayHaveBeenAnother =
            post.traits.isVariant && item.variant == nil && (!item.hasOwnID || item.id == post.traits.id)
        let keepsAlias = post.aliases.contains(key)
        if keepsAlias || (mayUseOwnKey && !mayHaveBeenAnother) { alias = key }
        key = post.traits.key
    }
}
