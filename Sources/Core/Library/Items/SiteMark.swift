import Model
import SQLite

/// A vote or a favourite: a mark that a site keeps, and of which the library has only a copy.
package struct SiteMark: Sendable, Hashable, Codable {
    package enum Kind: String, Sendable, Codable {
        case vote, favorite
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
        let isNews =
            switch mark.kind {
            case .vote: try setUpvoted(mark.isOn, mark.item)
            case .favorite: try setFavorite(mark.isOn, mark.item)
            }
        try tables.siteMarkTimes.note(mark)
        announce(.items)
        return Reversal(siteMark: isNews ? mark.opposite : nil)
    }

    private func setUpvoted(_ isUpvoted: Bool, _ key: ItemKey) throws -> Bool {
        let known = try database.integers(
            """
            SELECT coalesce(upvoted, 0) FROM items WHERE key = \(key)
            UNION SELECT upvoted FROM comments WHERE key = \(key)
            """)
        try database.run("UPDATE items SET upvoted = \(isUpvoted) WHERE key = \(key)")
        try database.run("UPDATE comments SET upvoted = \(isUpvoted) WHERE key = \(key)")
        return known != [isUpvoted ? 1 : 0]
    }

    /// Returns whether this is a change, as far as the library knows.
    private func setFavorite(_ isFavorite: Bool, _ key: ItemKey) throws -> Bool {
        if isFavorite { return try database.run("INSERT OR IGNORE INTO favorites (key) VALUES (\(key))") > 0 }
        return try database.run("DELETE FROM favorites WHERE key = \(key)") > 0
    }
}
