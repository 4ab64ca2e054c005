import Model
import SQLite
import Support

/// Keeps erased choices from coming back through the sync folder.
///
/// A withdrawn choice normally does that, but its key would be the very address that was erased. Only a hash of the
/// key and the time of the erasure are kept here.
package struct ErasedChoices<Access>: Table {
    let tables: Tables<Access>

    /// Whether the choice has been erased here: it is older than an erasure that covers it.
    func contains(_ choice: Choice) throws -> Bool {
        if let hashedKey = choice.hashedKey {
            let removal = try tables.choices.choice(choice.kind, hashedKey)
            return removal.map { choice.stamp <= $0.stamp } ?? false
        }
        let scope =
            switch choice.kind {
            case .subscription, .watch: choice.key
            case .read: ItemKey(choice.key).feedNamespace ?? choice.key
            case .saved, .mute, .view, .rule, .programRule, .note: String?.none
            }
        guard let scope, let erasedAt = try tables.notes.text(Self.note(for: scope)).flatMap({ Int($0) }) else {
            return false
        }
        return choice.stamp <= erasedAt
    }

    /// Whether the feed has been erased, and not subscribed to since.
    package func contains(marksOf feed: FeedKey) throws -> Bool {
        try tables.notes.text(Self.note(for: feed.itemNamespace)) != nil
    }

    /// Whether anything was erased or unsaved since ``ChoiceLog/lastChange()`` was `change`.
    ///
    /// A file that was written before then holds words that the library no longer has.
    package func hasAny(after change: Int) throws -> Bool {
        if try tables.notes.number(.lastErasure) > change { return true }
        return try database.exists("SELECT 1 FROM choices WHERE id > \(change) AND +kind = 'saved' AND value IS NULL")
    }

    fileprivate static func note(for scope: String) -> Note { .erased(hash: StableHash(scope).hex) }
}

extension ErasedChoices where Access == ReadWrite {
    /// - Parameter scope: The key of a choice, or the namespace of a feed's items for all of their read marks.
    func add(_ scope: String) throws { try tables.notes.set(Self.note(for: scope), to: String(tables.milliseconds)) }

    /// Deletes choices. An unsave or an unmute stays under a hashed key, since other devices may not know of it yet.
    func removeChoices(where condition: SQL) throws {
        let removed = try database.all("DELETE FROM choices WHERE \(sql: condition) RETURNING *", Choice.init)
        for case var removal? in removed where removal.value == nil {
            guard let hashedKey = removal.hashedKey else { continue }
            removal.key = hashedKey
            try tables.choices.write(removal, from: .user)
        }
    }

    /// Accepts other devices' marks on a feed's items again, now that the feed is subscribed.
    func removeMarks(of feed: FeedKey) throws {
        guard try contains(marksOf: feed) else { return }
        try tables.notes.remove(Self.note(for: feed.itemNamespace))
        try tables.notes.forgetReceivedSyncFiles()
    }

    /// Counts the erasure as a change, so that the next sync writes this device's files afresh.
    func noteErasure() throws {
        let change = try tables.choices.lastChange() + 1
        try tables.counters.raise("choices", to: change)
        try tables.notes.set(.lastErasure, to: String(change))
    }
}
