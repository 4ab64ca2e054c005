import Model
import SQLite

/// Applies a choice to the tables that listings read.
struct ChoiceEffects: Table {
    let tables: Transaction

    func apply(_ choice: Choice, from origin: ChoiceOrigin) throws {
        switch choice.kind {
        case .read:
            try apply(likeReadMarks: [choice], from: origin)
        case .saved:
            try tables.bookmarks.apply(choice, from: origin)
        case .watch:
            try tables.watches.apply(choice)
        case .subscription:
            guard let subscription = try choice.subscription else { return try unsubscribe(FeedKey(choice.key)) }
            try subscribe(FeedKey(choice.key), subscription, permission: choice.permission(from: origin))
        case .rule, .programRule:
            try tables.rules.applyChoices(named: choice.key, isProgramAllowed: origin.permissionForProgram == .allowed)
        case .mute:
            try tables.people.apply(mute: choice)
        case .view, .note:
            break
        }
    }

    /// Applies read marks, which must all say read or all say unread.
    func apply(likeReadMarks marks: [Choice], from origin: ChoiceOrigin) throws {
        var items: [Int] = []
        for mark in marks {
            guard let item = try tables.items.id(withKeyOrAlias: mark.key) else { continue }
            if try !isOutdated(mark, on: item, from: origin) { items.append(item) }
        }
        if !items.isEmpty { try setRead(marks[0].value != nil, items: items) }
    }

    /// Marks items, and the other copies of their stories.
    func setRead(_ isRead: Bool, items: [Int]) throws {
        let copies = try database.integers(
            "SELECT id FROM items WHERE story IN (SELECT story FROM items WHERE id IN \(boundList: items))")
        try tables.readFlags.set(isRead, where: "id IN \(boundList: items + copies)")
    }

    /// Whether a mark that was made elsewhere is older than one on another copy of its story.
    private func isOutdated(_ mark: Choice, on item: Int, from origin: ChoiceOrigin) throws -> Bool {
        guard origin.keepsStamps else { return false }
        let latest = try StoryMatcher(tables: tables).latestMark(onStoryOf: item) ?? mark.stamp
        return latest > mark.stamp
    }

    private func unsubscribe(_ key: FeedKey) throws {
        let time = try tables.refreshSpans.latestTime()
        try database.run("UPDATE feeds SET subscribed = 0, removed_at = \(time) WHERE key = \(key) AND subscribed")
    }

    private func subscribe(_ key: FeedKey, _ subscription: Subscription, permission: ChoiceOrigin.Permission) throws {
        let address = subscription.feedAddress
        let known = try tables.feeds.feed(key) ?? Feed(key: key, address: address)
        let isAlreadyAgreed = known.isSubscribed && address == known.address
        let isEnabled = known.isEnabled && (permission == .allowed || isAlreadyAgreed)
        if !known.isSubscribed { try tables.erasedChoices.removeMarks(of: key) }
        let options = subscription.options
        try database.run(
            """
            UPDATE feeds SET subscribed = 1, enabled = \(isEnabled), address = \(address.description),
                name = \(options.name), tags = \(options.storedTags), full_text = \(options.wantsFullText),
                hidden = \(options.isHidden), pinned = \(options.isPinned), chosen_private = \(options.isPrivate)
            WHERE id = \(tables.feeds.makeID(of: key))
            """)
        try tables.feeds.updatePrivacy(of: key)
    }
}
