import Library
import Model
import Support

/// Read marks and bookmarks.
package struct Marks: Sendable {
    package enum Mark: Sendable, Hashable {
        case read, unread, saved, unsaved
    }

    package struct Result: Sendable {
        /// How many items were asked for, and how many of those did not have the mark.
        package let matched: Int
        package let changed: Int
        /// Present only if several items were asked for, and some changed.
        package let undo: UndoOffer?
    }

    let library: Library
    let timeline: Timeline
    let caller: Origin

    /// Marks items that the user named. One alone is as easily marked back, so it takes no step of undo.
    @discardableResult
    package func set(_ mark: Mark, on keys: [ItemKey]) async throws -> Result {
        let items = keys.distinct
        return try await set(mark, on: items, offersUndo: items.count > 1)
    }

    /// Marks an item that is on show. It is saved even if pruning or a repair has taken it from the library meanwhile.
    package func set(_ mark: Mark, on item: StoredItem) async throws {
        try await library.write { transaction in
            if mark == .saved { try transaction.entries.restoreIfMissing(item) }
            _ = try apply(mark, to: [item.key], in: transaction)
        }
    }

    /// Marks every stored item that matches, muted or not.
    package func set(_ mark: Mark, where query: Query) async throws -> Result {
        try await set(mark, on: timeline.keys(matching: query), offersUndo: true)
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

    /// Notes that items have been shown or opened, which marks them read.
    package func noteShown(_ items: [StoredItem]) async throws {
        let unread = items.filter { !$0.isRead }.map(\.key)
        guard !unread.isEmpty else { return }
        _ = try await set(.read, on: unread, offersUndo: false)
    }

    /// Notes that a thread has been shown: its story is read and its comments are no longer new.
    ///
    /// - Parameter comments: Those that were shown, if not all were.
    package func noteShown(_ thread: StoredThread, comments: [ItemKey]? = nil) async throws {
        try await library.write { transaction in
            try transaction.marks.setRead(true, [thread.story.key], by: caller)
            try transaction.threads.markSeen(comments, of: thread.story)
        }
    }

    private func set(_ mark: Mark, on keys: [ItemKey], offersUndo: Bool) async throws -> Result {
        try await library.write { transaction in
            let reversal = try apply(mark, to: keys, in: transaction)
            let summary = Self.summary(of: mark, count: reversal.count)
            let undo = offersUndo ? try transaction.undo.record(reversal, summary: summary) : nil
            return Result(matched: keys.count, changed: reversal.count, undo: undo)
        }
    }

    private func apply(_ mark: Mark, to keys: [ItemKey], in transaction: Transaction) throws -> Reversal {
        switch mark {
        case .read, .unread: try transaction.marks.setRead(mark == .read, keys, by: caller)
        case .saved, .unsaved: try transaction.marks.setSaved(mark == .saved, keys, by: caller)
        }
    }

    private static func summary(of mark: Mark, count: Int) -> String {
        let items = count.counting("item")
        return switch mark {
        case .read: "marking \(items) read"
        case .unread: "marking \(items) unread"
        case .saved: "saving \(items)"
        case .unsaved: "unsaving \(items)"
        }
    }
}
