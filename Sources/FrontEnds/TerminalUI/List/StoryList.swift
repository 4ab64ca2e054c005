import Actions
import AggKit
import Model

/// The stories of one place. Once shown, rows keep their order until the user asks for a new one.
struct StoryList: Sendable {
    /// What to do with rows that the next listing has and this list lacks.
    enum Merge: Sendable {
        /// Keep them back, and say how many are waiting.
        case hold
        /// Put them at the end: they are the next page.
        case append
        /// Take the listing as it is, with the cursor on the same story if that is still there.
        case replace
        /// Take the listing as it is, with the cursor on its first story.
        case restart
    }

    static let batch = 100

    let place: Place
    private(set) var rows: [StoredItem] = []
    private(set) var excerpts: [ItemKey: Excerpt] = [:]
    /// The keys of stories that have arrived since the rows were set.
    private(set) var held: Set<ItemKey> = []
    var scroller = Scroller()
    var merge = Merge.replace
    var limit = batch
    var isLoaded = false
    var isFetching = false
    /// Whether the user has marked all of it read, rows that are not loaded too.
    var isAllRead = false
    /// How many stories mutes hide, if they hide all.
    private(set) var mutedCount = 0
    /// Where the rows end, if the library may hold more.
    private(set) var next: Cursor?
    /// The library's highest ref when the rows were set.
    private var lastRef: Ref?
    /// The next page to ask the source for, or `nil` if there are no more.
    var nextPage: Int? = 1
    var total: Int?
    var failure: AggError?

    init(_ place: Place) { self.place = place }

    var selected: StoredItem? { rows.indices.contains(scroller.cursor) ? rows[scroller.cursor] : nil }

    /// The list as the user sees it, for marking it all read.
    var shown: ShownList { ShownList(place, lastRef: lastRef, rows: Set(rows.compactMap(\.ref)), withheld: held) }

    var isNearEnd: Bool { !rows.isEmpty && scroller.cursor + 5 >= rows.count }

    mutating func receive(_ update: ListUpdate, isUnreadOnly: Bool) {
        defer {
            isLoaded = true
            merge = .hold
        }
        for index in rows.indices {
            if let newer = update.items[rows[index].key] { rows[index].update(from: newer) }
        }
        dropRows(notIn: update.items)
        guard let listing = update.list else { return }
        let fresh = listing.rows
        excerpts.merge(listing.excerpts) { $1 }
        next = listing.next
        mutedCount = listing.mutedCount
        if merge == .replace || merge == .restart || rows.isEmpty {
            let cursor = fresh.firstIndex { merge == .replace && $0.key == selected?.key } ?? scroller.cursor
            scroller.top = max(scroller.top + cursor - scroller.cursor, 0)
            scroller.move(to: cursor, count: fresh.count)
            rows = fresh
            held = []
            isAllRead = false
            lastRef = listing.lastRef
        } else if merge == .append {
            append(fresh.filter { !held.contains($0.key) })
        } else {
            hold(from: fresh, isUnreadOnly: isUnreadOnly)
        }
    }

    /// Holds back what is news. Stories that have only moved up, as others were read or muted, join the end.
    private mutating func hold(from fresh: [StoredItem], isUnreadOnly: Bool) {
        let shown = Set(rows.map(\.key))
        // Reading reshuffles a mix of unread stories, so there a place among the rows says nothing.
        let lastShown = isUnreadOnly ? nil : fresh.lastIndex { shown.contains($0.key) }
        let amongRows = Set(fresh.prefix(lastShown ?? 0).map(\.key))
        let unshown = missing(from: fresh)
        let news = unshown.filter { held.contains($0.key) || amongRows.contains($0.key) || hasArrivedSince($0) }
        held = Set(news.map(\.key))
        rows += unshown.filter { !held.contains($0.key) }
    }

    private func hasArrivedSince(_ story: StoredItem) -> Bool {
        guard let ref = story.ref, let lastRef else { return true }
        return ref.id > lastRef.id
    }

    /// A logout, a repair or pruning has taken them from the library.
    private mutating func dropRows(notIn known: [ItemKey: StoredItem]) {
        func isGone(_ row: StoredItem) -> Bool { row.ref != nil && known[row.key] == nil }
        let goneAbove = rows.prefix(scroller.cursor).count(where: isGone)
        rows.removeAll(where: isGone)
        scroller.move(to: scroller.cursor - goneAbove, count: rows.count)
    }

    mutating func append(_ stories: [StoredItem]) { rows += missing(from: stories) }

    mutating func show(_ change: PendingChanges.Change) {
        for index in rows.indices where rows[index].isAny(of: change.keys) { rows[index][change.action] = change.isOn }
    }

    private func missing(from stories: [StoredItem]) -> [StoredItem] {
        let shown = Set(rows.map(\.key) + rows.flatMap(\.also).map(\.key))
        return stories.filter { !shown.contains($0.key) }
    }
}

extension StoredItem {
    /// Whether any of `keys` is this item or another sighting of its story.
    func isAny(of keys: Set<ItemKey>) -> Bool { keys.contains(key) || also.contains { keys.contains($0.key) } }

    /// Takes up newer marks and counts, keeping its text and the feed that it was listed in.
    mutating func update(from newer: StoredItem) {
        let earlier = self
        self = newer
        feed = earlier.feed
        item.body = earlier.item.body
        authorNote = earlier.authorNote
    }
}
