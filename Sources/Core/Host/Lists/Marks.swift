import AggKit
import Library
import Model
import Support

/// Read marks and bookmarks.
package struct Marks: Sendable {
    package enum Mark: Sendable, Hashable {
        case read, unread, saved, unsaved

        /// Words that complete "Undid …".
        package func summary(for subject: String) -> String {
            switch self {
            case .read: "marking \(subject) read"
            case .unread: "marking \(subject) unread"
            case .saved: "saving \(subject)"
            case .unsaved: "unsaving \(subject)"
            }
        }

        /// As many as keep another writer waiting for about a twentieth of a second.
        fileprivate var sliceSize: Int { self == .read || self == .unread ? 5000 : 250 }
    }

    package struct Result: Sendable {
        /// How many items were asked for, and how many of those did not have the mark.
        package let matched: Int
        package let changed: Int
        /// Present only if something changed, and that was several items or a bookmark's removal.
        package let undo: UndoOffer?
    }

    /// What the slices of a marking have done so far.
    private struct Tally {
        var changed = 0
        /// Those of the stories that have been marked, which a later slice finds changed already.
        var sightings: Set<ItemKey> = []
        var undo: UndoOffer?
    }

    let library: Library
    let timeline: Timeline
    let savedArticles: SavedArticles
    let caller: Origin

    /// Marks items that the user named. One alone takes no step of undo, unless it loses its bookmark.
    ///
    /// - Parameter patience: The most seconds to wait for the articles of new bookmarks.
    @discardableResult
    package func set(_ mark: Mark, on keys: [ItemKey], patience: Double = 0) async throws -> Result {
        let items = keys.distinct
        return try await set(mark, on: items, offersUndo: items.count > 1 || mark == .unsaved, patience: patience)
    }

    /// Makes marks that the user made in an app. They take no step of undo, which would be lost among their syncs.
    package func mirror(_ mark: Mark, on keys: [ItemKey]) async throws {
        _ = try await set(mark, on: keys, offersUndo: false)
    }

    /// Marks an item that is on show. It is saved even if pruning or a repair has taken it from the library meanwhile.
    package func set(_ mark: Mark, on item: StoredItem) async throws {
        try await library.write { transaction in
            if mark == .saved { try transaction.entries.restoreIfMissing(item) }
            _ = try apply(mark, to: [item.key], in: transaction)
        }
        if mark == .saved { try await savedArticles.handOver() }
    }

    /// Marks every stored item that matches, muted or not.
    package func set(_ mark: Mark, where query: Query, patience: Double = 0) async throws -> Result {
        try await set(mark, on: timeline.keys(matching: query), offersUndo: true, patience: patience)
    }

    /// Marks read all that a place lists.
    ///
    /// - Parameters:
    ///   - shown: The rows on show, which are all that is known of a place that is not in the library.
    ///   - spared: Items that the user has not been shown yet.
    package func readAll(in place: Place, shown: [ItemKey], sparing spared: Set<ItemKey>) async throws -> Result {
        var keys = shown
        if let unread = try await timeline.selection(for: place, unreadOnly: true) {
            keys = try await timeline.keys(of: unread)
        }
        return try await set(.read, on: keys.filter { !spared.contains($0) }, offersUndo: true)
    }

    /// Marks read all that a place lists, but for what the library has gained since `last`.
    ///
    /// - Parameter shown: Later items that the user has been shown all the same.
    package func readAll(in place: Place, through last: Ref, including shown: Set<Ref>) async throws -> Result {
        guard let unread = try await timeline.selection(for: place, unreadOnly: true) else {
            throw AggError(.misuse, "The results of a site's search cannot be marked all at once.")
        }
        let keys = try await timeline.keys(of: unread)
        // Asked second, so that it includes whatever arrived while the list was being read.
        let later = try await library.read { snapshot in
            Set(try snapshot.streams.keys(snapshot.items.refs(after: last).filter { !shown.contains($0) }))
        }
        return try await set(.read, on: keys.filter { !later.contains($0) }, offersUndo: true)
    }

    /// Notes that items have been shown in a list, which marks them read.
    package func noteShown(_ items: [StoredItem]) async throws {
        let unread = items.filter { !$0.isRead }.map(\.key)
        guard !unread.isEmpty else { return }
        _ = try await set(.read, on: unread, offersUndo: false)
    }

    /// Notes that a thread has been shown: its story is opened and read, and its comments are no longer new.
    ///
    /// - Parameter comments: Those that were shown, if not all were.
    package func noteShown(_ thread: StoredThread, comments: [ItemKey]? = nil) async throws {
        try await library.write { transaction in
            try transaction.marks.setRead(true, [thread.story.key], by: caller)
            try transaction.openings.note(thread.story.key)
            try transaction.threads.markSeen(comments, of: thread.story)
        }
    }

    private func set(_ mark: Mark, on keys: [ItemKey], offersUndo: Bool, patience: Double = 0) async throws -> Result {
        let tally = try await library.write(inSlices: keys.batches(of: mark.sliceSize), from: Tally()) {
            transaction, slice, earlier in
            let reversal = try apply(mark, to: slice, in: transaction)
            var tally = earlier
            tally.changed += reversal.count + slice.count(where: earlier.sightings.contains)
            tally.sightings.formUnion(reversal.sightings)
            if offersUndo {
                let summary = mark.summary(for: tally.changed.counting("item"))
                tally.undo = try transaction.undo.record(reversal, summary: summary, continuing: earlier.undo)
            }
            return tally
        }
        if mark == .saved, tally.changed > 0 { try await savedArticles.handOver(patience: patience) }
        return Result(matched: keys.count, changed: tally.changed, undo: tally.undo)
    }

    private func apply(_ mark: Mark, to keys: [ItemKey], in transaction: Transaction) throws -> Reversal {
        switch mark {
        case .read, .unread: try transaction.marks.setRead(mark == .read, keys, by: caller)
        case .saved, .unsaved: try transaction.marks.setSaved(mark == .saved, keys, by: caller)
        }
    }
}
