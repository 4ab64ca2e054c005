import FoundationEssentials

/// How much a subscription is used, by its publisher and by the user.
package struct FeedActivity: Sendable, Hashable {
    /// For how many days a feed must have posted nothing to count as silent.
    package static let daysOfSilence = 90

    /// The time of its newest item, or `nil` if it has no item whose time is known.
    package let lastPosted: Date?
    package let hasItems: Bool
    /// Whether the user has opened or saved any of its stored items, in this feed or in another.
    package let wasRead: Bool

    package init(lastPosted: Date?, hasItems: Bool, wasRead: Bool) {
        self.lastPosted = lastPosted
        self.hasItems = hasItems
        self.wasRead = wasRead
    }

    /// Whether it has had items to read, and none was. Marking items read does not count as reading them.
    package var isNeverRead: Bool { hasItems && !wasRead }

    package func isSilent(at now: Date) -> Bool {
        guard let lastPosted else { return !hasItems }
        return now.timeIntervalSince(lastPosted) > Double(Self.daysOfSilence * 86_400)
    }
}
