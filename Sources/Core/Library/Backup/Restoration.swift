import AggKit
import Model
import SQLite
import Support

/// Adds the feeds, choices and rules of a backup to the library. Nothing that is here is taken away.
///
/// A backup may have been edited, or come from a stranger, so it is trusted no more than a feed.
package struct Restoration: Table {
    /// What restoring has learnt so far, which one transaction hands to the next.
    package struct State: Sendable {
        /// The highest item id before the restore. No higher ref has been used in this library.
        let lastEarlierItem: Int
        /// The feeds that had never been fetched here, and so list what they listed in the backup.
        var adoptedFeeds: Set<FeedKey> = []
        /// The number that each story has here, by its number in the backup.
        var stories: [Int: Int] = [:]
    }

    /// The item and feed ids that a backup may claim. The limit leaves room for later ids.
    static let ids = 1..<(1 << 40)

    let tables: Transaction

    /// Reserves the refs up to `lastRef`, the backed-up library's highest, so that no new item gets one of them.
    package func begin(lastRef: Ref?) throws -> State {
        var lastEarlierItem = try tables.counters.last(of: "items")
        guard let last = lastRef?.id, Self.ids.contains(last) else { return State(lastEarlierItem: lastEarlierItem) }
        // The refs that an interrupted import set aside have been given to nothing else.
        let reserved = try tables.notes.text(.reservedRefs).map { try ClosedRange<Int>(json: $0.utf8) }
        if let reserved, reserved.upperBound == last { lastEarlierItem = reserved.lowerBound - 1 }
        if lastEarlierItem < last {
            try tables.counters.raise("items", to: last)
            try tables.notes.set(.reservedRefs, to: (lastEarlierItem + 1...last).jsonText())
        }
        return State(lastEarlierItem: lastEarlierItem)
    }

    /// Releases the reserved refs. Call it once all items are restored.
    package func finish() throws { try tables.notes.remove(.reservedRefs) }

    package func restore(privateKeys keys: [ItemKey]) throws { try keys.forEach(tables.items.notePrivate) }

    package func restore(_ feeds: [FeedRecord], after earlier: State) throws -> State {
        var state = earlier
        for feed in feeds {
            let id = try id(ofFeed: feed.id, preferring: feed.number)
            let fetchedAt = pastTime(feed.fetchedAt)
            let wasAdoptedBefore: SQL = "attempted_at IS NULL AND fetched_at = \(fetchedAt)"
            let isAdopted = try database.run(
                """
                UPDATE feeds SET title = coalesce(\(feed.title?.singleLine), title), ranked = \(feed.isRanked),
                    fetched_at = \(fetchedAt), removed_at = coalesce(removed_at, \(pastTime(feed.removedAt))),
                    gaps = \(feed.gaps?.jsonText()), site_url = \(FetchState.storableAddress(feed.site)),
                    icon_url = \(FetchState.storableAddress(feed.icon))
                WHERE id = \(id) AND (fetched_at IS NULL OR \(sql: wasAdoptedBefore))
                """)
            if isAdopted > 0 {
                state.adoptedFeeds.insert(feed.id)
                try tables.feeds.recount(id)
            }
            if feed.hasSecrets == true { try tables.feeds.setHasSecrets(true, for: feed.id) }
            if feed.isPrivate == true {
                try database.run("UPDATE feeds SET chosen_private = 1, private = 1 WHERE id = \(id) AND NOT subscribed")
            }
            if !feed.isEnabled { try database.run("UPDATE feeds SET enabled = 0 WHERE id = \(id) AND server IS NULL") }
        }
        announce(.health)
        return state
    }

    package func restore(_ items: [ItemRecord], after earlier: State) throws -> State {
        var state = earlier
        for item in items { try ItemRestoration(tables: tables, record: item).run(state: &state) }
        announce(.items)
        return state
    }

    /// Applies the choices of a backup.
    ///
    /// A choice that conflicts with none here keeps its stamp, so that later changes on other devices still win.
    /// Any other choice is made again with a new stamp, unless it is in force already.
    ///
    /// - Returns: The choices that were refused, because an import may not make them.
    package func restore(_ choices: [Choice]) throws -> [Choice] {
        var refused: [Choice] = []
        var merging: [Choice] = []
        for given in choices {
            let choice = try tables.postMatcher.underLocalKey(given.withoutPasswords())
            let known = try tables.choices.choice(choice.kind, choice.key)
            if try choice.permission(from: .imported) == .refused {
                refused.append(choice)
            } else if mayMerge(choice, with: known) {
                merging.append(choice)
            } else if !Self.stands(choice, as: known) {
                let value = try choice.keepingTimeOfSaving().value
                try tables.choices.choose(choice.kind, choice.key, value: value, by: .imported)
            }
        }
        try tables.choices.merge(merging, from: .imported)
        return refused
    }

    /// Restores the marks of items that were marked unread again, unless the item has a mark here.
    package func restore(unreadMarks marks: [Choice]) throws {
        let unopposed = try marks.map(tables.postMatcher.underLocalKey).filter { mark in
            try mark.kind == .read && mark.value == nil && tables.choices.choice(.read, mark.key) == nil
        }
        try tables.choices.merge(unopposed, from: .imported)
    }

    /// Switches off the rules that were off, and keeps the others from acting on the same items again.
    package func restore(_ rules: [RuleRecord]) throws {
        for record in rules {
            guard let rule = try tables.rules.rule(named: record.name) else { continue }
            if !record.isEnabled { try tables.rules.setEnabled(false, rule) }
            // A program is run only for what arrives after the user has allowed it.
            let mayAct = rule.action.command == nil
            for (keys, isDue) in [(record.done, false), (record.waiting, mayAct)] {
                try database.run(
                    """
                    INSERT OR IGNORE INTO firings (rule, item, due_at)
                    SELECT r.id, named.value, CASE WHEN \(isDue) AND r.enabled THEN 0 END
                    FROM rules r, json_each(\(keys.jsonText())) named WHERE r.name = \(rule.name)
                    """)
            }
        }
    }

    /// The feed's row id, adding the feed if it is new. A new feed that runs a command or reads a file is switched off.
    func id(ofFeed given: FeedKey, preferring number: Int? = nil) throws -> Int {
        let key = FeedAddress(given.description.singleLine).key
        if let id = try tables.feeds.id(of: key) { return id }
        let isFree = try number.map { try Self.ids.contains($0) && $0 > tables.counters.last(of: "feeds") } ?? false
        try database.run(
            """
            INSERT INTO feeds (id, key, address, enabled, private)
            VALUES (\(isFree ? number : nil), \(key), \(key), \(!key.address.isLocal),
                \(Feed(address: key.address).isPrivate))
            """)
        return database.lastInsertedID
    }

    /// Clamps a time from a backup to between 1970 and now.
    func pastTime(_ seconds: Int?) -> Int? { seconds.map { min(max($0, 0), now.unixTime) } }

    /// Whether the choice can be merged with its own stamp: the user chose nothing here, or both save the item.
    private func mayMerge(_ choice: Choice, with known: Choice?) -> Bool {
        guard choice.stamp <= tables.milliseconds else { return false }
        guard let known, known.stamp > Choice.salvagedStamp else {
            return choice.stamp > known?.stamp ?? -1 || choice == known
        }
        return choice.kind == .saved && choice.value != nil && known.value != nil
    }

    private static func stands(_ choice: Choice, as known: Choice?) -> Bool {
        switch choice.kind {
        case .subscription: false
        case .saved, .watch: (choice.value == nil) == (known?.value == nil)
        case .read, .mute, .view, .rule, .programRule, .note: choice.value == known?.value
        }
    }
}
