import AggKit

/// One thing that the user decided. Marks, subscriptions, mutes and views all take this form, so undo, export,
/// sync and salvage each need to be written only once.
package struct Choice: Sendable, Hashable, Codable {
    package enum Kind: String, Sendable, Codable, CaseIterable {
        case subscription, read, saved, mute, view
    }

    package var kind: Kind
    /// A feed's id, an item's id, a muted query or a view's name.
    package var key: String
    /// JSON for a subscription or a bookmark, the query for a view, empty otherwise. `nil` once withdrawn.
    package var value: String?
    /// Milliseconds since 1970, but always later than the choice that this one replaced.
    package var stamp: Int

    package init(kind: Kind, key: String, value: String?, stamp: Int) {
        self.kind = kind
        self.key = key
        self.value = value
        self.stamp = stamp
    }

    /// The later wins. Ties are broken by value, so that every device picks the same winner.
    func beats(_ other: Choice) -> Bool {
        guard stamp == other.stamp else { return stamp > other.stamp }
        guard let value else { return false }
        return other.value.map { $0.utf8.lexicographicallyPrecedes(value.utf8) } ?? true
    }

    /// The subscription that this choice makes, if it makes one.
    package var subscription: Subscription? {
        get throws { kind == .subscription ? try value.map { try Subscription(json: $0.utf8) } : nil }
    }

    /// Whether the choice can be applied. One from a file may have been edited or damaged.
    package var isWellFormed: Bool {
        guard (0..<1 << 62).contains(stamp), !key.isEmpty else { return false }
        guard let value else { return true }
        switch kind {
        case .subscription: return (try? subscription) != nil
        case .saved: return (try? Bookmark(json: value.utf8)) != nil
        case .mute: return (try? Query(key)) != nil
        case .view: return (try? Query(value)) != nil
        case .read: return true
        }
    }
}

/// Enough of a saved item to show it on a device that never fetched it.
struct Bookmark: Codable {
    let feed: FeedLabel
    let item: Item
    let article: Body?
}
