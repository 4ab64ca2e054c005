import AggKit
import Library
import Model
import Support

/// Marks items as read or saved.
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

        /// The undo step's size. Unsaving is always large, since the saved text may be all that is left of the item.
        fileprivate func stepSize(for items: [ItemKey]) -> UndoLog.Size {
            items.count > 1 || self == .unsaved ? .large : .small
        }

        /// Items per transaction. Marking this many keeps another writer waiting for about 50 ms.
        fileprivate var sliceSize: Int { self == .read || self == .unread ? 5000 : 250 }
    }

    package struct Result: Sendable {
        /// How many items were asked for, and how many of those did not have the mark.
        package let matched: Int
        package let changed: Int
        /// `nil` if nothing changed.
        package let undo: UndoOffer?
    }

    /// What the slices of a marking have done so far.
    private struct Tally {
        var changed = 0
        /// The other copies of the stories marked so far. A later slice finds them already changed.
        var copies: Set<ItemKey> = []
        var undo: UndoOffer?
    }

    let library: Library
    let timeline: Timeline
    let savedArticles: SavedArticles
    let caller: ChoiceOrigin

    /// Marks items that the user named.
    ///
    /// - Parameter articleTimeout: The most seconds to wait for the articles of newly saved items.
    @discardableResult
    package func set(_ mark: Mark, on keys: [ItemKey], articleTimeout: Double = 0) async throws -> Result {
        let items = keys.distinct
        return try await set(mark, on: items, step: mark.stepSize(for: items), articleTimeout: articleTimeout)
    }

    /// Marks an item that is on screen. It is saved even if pruning or a repair has taken it from the library meanwhile.
    @discardableResult
    package func set(_ mark: Mark, on item: StoredItem, articleTimeout: Double = 0) async throws -> Result {
        if mark == .saved {
            try await library.write(isFlushed: false) { try $0.entries.restoreIfMissing(item) }
        }
        return try await set(mark, on: [item.key], articleTimeout: articleTimeout)
    }

    /// Marks every stored item that matches, muted or not.
    package func set(_ mark: Mark, where query: Query, articleTimeout: Double = 0) async throws -> Result {
        try await set(mark, on: timeline.keys(matching: query), step: .large, articleTimeout: articleTimeout)
    }

    /// Makes marks that the user made in an app or an offline browser. They add no step to undo, since those send them
    /// in batches of their own.
    package func mirror(_ mark: Mark, on keys: [ItemKey]) async throws {
        _ = try await set(mark, on: keys, step: nil)
    }

    /// Marks a whole list read, except for what has arrived since the user last saw it.
    ///
    /// - Parameter moment: Spares the items from then on.
    package func readAll(in list: ShownList, before moment: Moment? = nil) async throws -> Result {
        guard var unread = try await timeline.selection(for: list.place, unreadOnly: true) else {
            guard moment == nil else { throw AggError(.misuse, "A site's search cannot be marked read by age.") }
            // The library does not know what a site's search lists, beyond the rows on screen.
            return try await read(rows: Array(list.rows))
        }
        unread.order = list.order
        if let moment { unread.conditions.append(.before(moment)) }
        let keys = try await timeline.keys(of: unread)
        // Asked second, so that it includes whatever arrived while the list was being read.
        let unseen = try await list.withheld.union(arrivals(since: list))
        return try await set(.read, on: keys.filter { !unseen.contains($0) }, step: .large)
    }

    /// Marks rows of a list read, as one step to undo.
    package func read(rows: [Ref]) async throws -> Result {
        let unread = try await timeline.items(at: rows).filter { !$0.isRead }
        return try await set(.read, on: unread.map(\.key).distinct, step: .large)
    }

    /// Notes that items have been shown in a list, which marks them read.
    package func noteShown(_ items: [StoredItem]) async throws {
        let unread = items.filter { !$0.isRead }.map(\.key)
        guard !unread.isEmpty else { return }
        _ = try await set(.read, on: unread, step: nil)
    }

    /// Notes that a thread has been shown: its story is opened and read, and its comments are no longer new.
    ///
    /// - Parameter comments: Those that were shown, if not all were.
    package func noteShown(_ thread: StoredThread, comments: [ItemKey]? = nil) async throws {
        try await library.write { transaction in
            try transaction.marks.setRead(true, [thread.story.key], by: caller)
            try transaction.openings.note(thread.story.key)
            try transaction.threads.markSeen(comments, in: thread.story.key)
        }
    }

    /// The items that the library has gained since the list was read, and that are not among its rows.
    private func arrivals(since list: ShownList) async throws -> [ItemKey] {
        guard let last = list.lastRef else { return [] }
        return try await library.read { snapshot in
            try snapshot.streams.keys(snapshot.items.refs(after: last).filter { !list.rows.contains($0) })
        }
    }

    /// - Parameter step: The size of the step to undo, or `nil` to record none.
    private func set(_ mark: Mark, on keys: [ItemKey], step: UndoLog.Size?, articleTimeout: Double = 0) async throws
        -> Result
    {
        let tally = try await library.write(inSlices: keys.batches(of: mark.sliceSize), from: Tally()) {
            transaction, slice, earlier in
            let reversal = try apply(mark, to: slice, in: transaction)
            var tally = earlier
            tally.changed += reversal.count + slice.count(where: earlier.copies.contains)
            tally.copies.formUnion(reversal.copies)
            if let step {
                let summary = mark.summary(for: tally.changed.counting("item"))
                tally.undo = try transaction.undo.record(
                    reversal, summary: summary, size: step, continuing: earlier.undo)
            }
            return tally
        }
        if mark == .saved, tally.changed > 0 { try await savedArticles.handOver(timeout: articleTimeout) }
        return Result(matched: keys.count, changed: tally.changed, undo: tally.undo)
    }

    private func apply(_ mark: Mark, to keys: [ItemKey], in transaction: Transaction) throws -> Reversal {
        switch mark {
        case .read, .unread: try transaction.marks.setRead(mark == .read, keys, by: caller)
        case .saved, .unsaved: try transaction.marks.setSaved(mark == .saved, keys, by: caller)
        }
    }
}
