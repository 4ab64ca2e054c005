import AggKit
import Model
import Support

/// One thing that the user decided. Marks, subscriptions, mutes and views all take this form, so undo, export,
/// sync and salvage each need to be written only once.
package struct Choice: Sendable, Hashable, Codable {
    package enum Kind: String, Sendable, Codable, CaseIterable {
        case subscription, read, saved, mute, view, rule
        /// A kind apart, so that not even its removal is synced, and no other device can replace it.
        case programRule = "program_rule"

        var topic: Topic {
            switch self {
            case .subscription: .subscriptions
            case .read, .saved: .marks
            case .mute, .view, .rule, .programRule: .filters
            }
        }
    }

    /// Leaves room to count upwards from any stamp that a file may hold.
    private static let stamps = 0..<(1 << 62)

    package var kind: Kind
    /// A feed's id, an item's id, a muted query or the name of a view or a rule.
    package var key: String
    /// JSON for a subscription, a bookmark or a rule, the query for a view, empty otherwise. `nil` once withdrawn.
    package var value: String?
    /// Milliseconds since 1970, but always later than the choice that this one replaced.
    package var stamp: Int

    package init(kind: Kind, key: String, value: String?, stamp: Int) {
        self.kind = kind
        self.key = key
        self.value = value
        self.stamp = stamp
    }

    /// Whether the choice can be applied. One from a file may have been edited or damaged.
    package var isWellFormed: Bool {
        guard Self.stamps.contains(stamp), !key.isEmpty else { return false }
        guard let value else { return true }
        return switch kind {
        case .subscription: (try? subscription) != nil
        case .saved: (try? bookmark) != nil
        case .mute: (try? Query(key)) != nil
        case .view: (try? Query(value)) != nil
        case .rule, .programRule: (try? rule)?.choiceKind == kind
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
            guard kind == .saved, let value else { return nil }
            return try Bookmark(json: value.utf8)
        }
    }

    /// Whether both mark an item read, or both unread.
    func isReadMark(like other: Choice) -> Bool { kind == .read && other.kind == .read && value == other.value }

    /// What becomes of the choice when it comes from `origin`.
    func admission(from origin: Origin) throws -> Origin.Admission {
        if kind == .programRule { return origin.admissionOfProgram }
        guard kind == .subscription else { return .allowed }
        let feed = FeedKey(key)
        return origin.admission(of: try subscription?.feedAddress ?? feed.address, as: feed)
    }

    /// The choice that stands once this one and `other` have met. Every device comes to the same one.
    func merged(with other: Choice) throws -> Choice {
        let later = beats(other) ? self : other
        let earlier = beats(other) ? other : self
        guard later != earlier, let first = try later.subscription, let second = try earlier.subscription else {
            return later
        }
        let laterFields = StampedSubscription(first, chosenAt: later.stamp)
        let joined = laterFields.joined(with: StampedSubscription(second, chosenAt: earlier.stamp))
        guard joined != laterFields else { return later }
        // Later than both, so that a device which takes the whole of the later choice takes this one.
        return Choice(kind: kind, key: key, value: try joined.subscription.jsonText(), stamp: later.stamp + 1)
    }

    /// The choice without the `user:password@` of any address in it. Bookmarks and marks never hold one.
    package func withoutCredentials() throws -> Choice {
        var choice = self
        if kind == .mute, value != nil { choice.key = try Query.removingCredentials(from: key) }
        if kind == .view { choice.value = try value.map(Query.removingCredentials) }
        if let rule = try rule { choice.value = try rule.withoutCredentials().definition }
        if var subscription = try subscription, subscription.address != subscription.feedAddress.description {
            subscription.address = subscription.feedAddress.description
            choice.value = try subscription.jsonText()
        }
        return choice
    }

    /// The choice as other devices may see it, or `nil` if it would tell them a command line, a path or a password.
    func shareable() throws -> Choice? {
        switch kind {
        case .read:
            return self
        case .subscription:
            return try admission(from: .synced) == .allowed ? withoutCredentials() : nil
        case .mute:
            return try Self.namesPrivateFeed(key) ? nil : self
        case .view:
            return try Self.namesPrivateFeed(value ?? "") ? nil : self
        case .rule:
            return try Self.namesPrivateFeed(rule?.query ?? "") ? nil : self
        case .programRule:
            return nil
        case .saved:
            guard var bookmark = try bookmark, bookmark.feed.key.address.isLocal else { return self }
            bookmark.feed = bookmark.portableFeed
            return Choice(kind: kind, key: key, value: try bookmark.jsonText(), stamp: stamp)
        }
    }

    /// The later wins. Ties are broken by value, so that every device picks the same winner.
    private func beats(_ other: Choice) -> Bool {
        guard stamp == other.stamp else { return stamp > other.stamp }
        guard let value else { return false }
        guard let otherValue = other.value else { return true }
        return otherValue.utf8.lexicographicallyPrecedes(value.utf8)
    }

    private static func namesPrivateFeed(_ query: String) throws -> Bool {
        try Query(query).leaves.contains { leaf in
            guard case .feed(let name) = leaf, name.contains(":") else { return false }
            let address = FeedAddress(name)
            return address.isLocal || address.hasCredentials
        }
    }
}
