import AggKit
import Model
import SQLite

/// One thing that the user decided. Marks, watches, subscriptions, mutes, views and rules all take this form, so
/// undo and sync each need to be written only once.
package struct Choice: Sendable, Hashable, Codable {
    package enum Kind: String, Sendable, Codable, CaseIterable {
        case subscription, read, saved, watch, mute, view, rule
        /// A private note on a person.
        case note
        /// A rule that runs a program. It has its own kind so that it is never synced, and no device can replace it.
        case programRule = "program_rule"

        var topic: Topic {
            switch self {
            case .subscription: .subscriptions
            case .read, .saved, .watch: .marks
            case .mute, .view, .rule, .programRule, .note: .filters
            }
        }
    }

    /// The stamp of a choice that a repair has made up. It beats a default and loses to any real choice.
    static let salvagedStamp = 1

    /// The valid stamps. The limit keeps adding to a stamp from a file from overflowing.
    private static let stamps = 0..<(1 << 62)

    package var kind: Kind
    /// A feed's id, an item's id, a muted query, a person, or the name of a view or a rule.
    package var key: String
    /// A view's query, a note's text, empty for a read mark or a mute, and otherwise JSON. `nil` once withdrawn.
    package var value: String?
    /// Milliseconds since 1970, but always later than the choice that this one replaced.
    package var stamp: Int
    /// In a file, the marked post's ``PostFingerprint``, since another device may use the same key for another post.
    var post: String?
    /// In a sync file, says that the feed has secrets, so that a device which lacks them still keeps it private.
    var hasSecrets: Bool?

    private enum CodingKeys: String, CodingKey {
        case kind, key, value, stamp, post
        case hasSecrets = "protected"
    }

    package init(kind: Kind, key: String, value: String?, stamp: Int) {
        self.kind = kind
        self.key = key
        self.value = value
        self.stamp = stamp
    }

    /// Reads a row of `choices`, unless its kind is unknown.
    init?(_ row: Row) {
        guard let kind = Kind(rawValue: row.text("kind")) else { return nil }
        self.init(kind: kind, key: row.text("key"), value: row.optionalText("value"), stamp: row.integer("stamp"))
    }

    /// Whether the choice can be applied. One from a file may have been edited or damaged.
    package var isWellFormed: Bool {
        guard Self.stamps.contains(stamp), !key.isEmpty else { return false }
        guard let value else { return true }
        return switch kind {
        case .subscription: (try? subscription) != nil
        case .saved, .watch: (try? bookmark) != nil
        case .mute: (try? Query(key)) != nil
        case .view: (try? Query(value)) != nil
        case .rule, .programRule: (try? rule)?.choiceKind == kind
        case .note: notedPerson != nil && value.nonBlank != nil
        case .read: true
        }
    }

    /// The subscription that this choice makes, if it makes one.
    var subscription: Subscription? {
        get throws {
            guard kind == .subscription, let value else { return nil }
            return try Subscription(json: value.utf8)
        }
    }

    var bookmark: Bookmark? {
        get throws {
            guard kind == .saved || kind == .watch, let value else { return nil }
            return try Bookmark(json: value.utf8)
        }
    }

    /// The names of the feeds in the query of a mute, a view or a rule. A query that cannot be read names none.
    var feedNames: [String] {
        let query =
            switch kind {
            case .mute: key
            case .view: value
            default: try? rule?.query
            }
        return (try? query.map(Query.init))?.feedNames ?? []
    }

    /// The feed that a subscription is to, or that a saved or watched item came from.
    var feed: FeedKey? {
        get throws { kind == .subscription ? FeedKey(key) : try bookmark?.feed.key }
    }

    /// The choice with a bookmark's time of saving written out, so that a new stamp does not move it in the list.
    func keepingTimeOfSaving() throws -> Choice {
        guard kind == .saved, var bookmark = try bookmark, bookmark.savedAt == nil else { return self }
        bookmark.savedAt = stamp
        var choice = self
        choice.value = try bookmark.jsonText()
        return choice
    }

    /// Whether both mark an item read, or both unread.
    func isReadMark(like other: Choice) -> Bool { kind == .read && other.kind == .read && value == other.value }

    /// Whether the choice is allowed, switched off or refused when it comes from `origin`.
    func permission(from origin: ChoiceOrigin) throws -> ChoiceOrigin.Permission {
        if kind == .programRule { return origin.permissionForProgram }
        guard kind == .subscription else { return .allowed }
        let feed = FeedKey(key)
        return origin.permission(of: try subscription?.feedAddress ?? feed.address, as: feed)
    }

    /// Merges two choices with the same kind and key. Every device computes the same result.
    func merged(with other: Choice) throws -> Choice {
        let wins = beats(other)
        let later = wins ? self : other
        let earlier = wins ? other : self
        guard later != earlier else { return later }
        if kind == .saved, let first = try later.bookmark, let second = try earlier.bookmark {
            let joined = first.joined(with: second)
            return joined == first
                ? later : Choice(kind: kind, key: key, value: try joined.jsonText(), stamp: later.stamp)
        }
        guard let first = try later.subscription, let second = try earlier.subscription else { return later }
        let laterFields = StampedSubscription(first, chosenAt: later.stamp)
        let joined = laterFields.joined(with: StampedSubscription(second, chosenAt: earlier.stamp))
        guard joined != laterFields else { return later }
        // Stamped later than both, so that the merged choice also wins on a device that only compares stamps.
        return Choice(kind: kind, key: key, value: try joined.subscription.jsonText(), stamp: later.stamp + 1)
    }

    /// Whether this choice is the later. Ties are broken by value, so that every device picks the same winner.
    private func beats(_ other: Choice) -> Bool {
        guard stamp == other.stamp else { return stamp > other.stamp }
        guard let value else { return false }
        guard let otherValue = other.value else { return true }
        return otherValue.utf8.lexicographicallyPrecedes(value.utf8)
    }
}
