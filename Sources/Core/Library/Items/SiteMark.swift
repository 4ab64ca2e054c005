import Model
import SQLite

/// A vote, a favourite or a flag: a mark that a site keeps, and of which the library has only a copy.
package struct SiteMark: Sendable, Hashable, Codable {
    package enum Kind: String, Sendable, Codable {
        /// An upvote. Switching it off takes back a downvote too.
        case vote
        case downvote, favorite, flag
    }

    package let kind: Kind
    package let isOn: Bool
    let key: String

    package init(_ kind: Kind, isOn: Bool, on item: ItemKey) {
        self.kind = kind
        self.isOn = isOn
        key = item.description
    }

    package var item: ItemKey { ItemKey(key) }

    var opposite: SiteMark { SiteMark(kind, isOn: !isOn, on: item) }
}

extension MarkWriter {
    /// Notes a mark that the site has confirmed.
    ///
    /// - Returns: An empty reversal if the library knew of the mark already.
    @discardableResult
    package func note(_ mark: SiteMark) throws -> Reversal {
        let undoing =
            switch mark.kind {
            case .vote, .downvote: try noteVote(mark)
            case .favorite: try set(mark.isOn, mark.item, in: "favorites") ? mark.opposite : nil
            case .flag: try set(mark.isOn, mark.item, in: "flags") ? mark.opposite : nil
            }
        try tables.siteMarkTimes.note(mark)
        announce(.items)
        return Reversal(siteMark: undoing)
    }

    /// Puts a vote in place of any other.
    ///
    /// - Returns: The mark that brings the earlier vote back, or `nil` if nothing changed.
    private func noteVote(_ mark: SiteMark) throws -> SiteMark? {
        let key = mark.item
        let isUpvoted = mark.kind == .vote && mark.isOn
        let isDownvoted = mark.kind == .downvote && mark.isOn
        let wasUpvoted = try setUpvoted(isUpvoted, key)
        let hasDownvoteChanged = try set(isDownvoted, key, in: "downvotes")
        guard hasDownvoteChanged || wasUpvoted != isUpvoted else { return nil }
        let wasDownvoted = hasDownvoteChanged && !isDownvoted
        if wasDownvoted { return SiteMark(.downvote, isOn: true, on: key) }
        if wasUpvoted == true { return SiteMark(.vote, isOn: true, on: key) }
        return mark.opposite
    }

    /// - Returns: Whether it was upvoted before, or `nil` if the library cannot tell.
    private func setUpvoted(_ isUpvoted: Bool, _ key: ItemKey) throws -> Bool? {
        let known = try database.integers(
            """
            SELECT coalesce(upvoted, 0) FROM items WHERE key = \(key)
            UNION SELECT upvoted FROM comments WHERE key = \(key)
            """)
        guard !known.isEmpty else { return try tables.polls.setUpvoted(isUpvoted, option: key) }
        try database.run("UPDATE items SET upvoted = \(isUpvoted) WHERE key = \(key)")
        try database.run("UPDATE comments SET upvoted = \(isUpvoted) WHERE key = \(key)")
        return known.count == 1 ? known == [1] : nil
    }

    /// Adds a key to a table of keys, or removes it.
    ///
    /// - Returns: Whether this is a change.
    private func set(_ isOn: Bool, _ key: ItemKey, in table: SQL) throws -> Bool {
        if isOn { return try database.run("INSERT OR IGNORE INTO \(sql: table) (key) VALUES (\(key))") > 0 }
        return try database.run("DELETE FROM \(sql: table) WHERE key = \(key)") > 0
    }
}
