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
    /// Where the rows end, if the library may hold more.
    private(set) var next: Cursor?
    /// The next page to ask the source for, or `nil` if there are no more.
    var nextPage: Int? = 1
    var total: Int?
    var failure: AggError?

    init(_ place: Place) { self.place = place }

    var selected: StoredItem? { rows.indices.contains(scroller.cursor) ? rows[scroller.cursor] : nil }

    var isNearEnd: Bool { !rows.isEmpty && scroller.cursor + 5 >= rows.count }

    mutating func take(_ listing: Listing) {
        defer {
            isLoaded = true
            merge = .hold
        }
        for index in rows.indices {
            if let newer = listing.known[rows[index].key] { rows[index].update(from: newer) }
        }
        guard let fresh = listing.rows else { return }
        excerpts.merge(listing.excerpts) { $1 }
        next = listing.next
        if merge == .replace || merge == .restart || rows.isEmpty {
            let cursor = fresh.firstIndex { merge == .replace && $0.key == selected?.key } ?? scroller.cursor
            scroller.top = max(scroller.top + cursor - scroller.cursor, 0)
            scroller.move(to: cursor, count: fresh.count)
            rows = fresh
            held = []
        } else if merge == .append {
            append(fresh.filter { !held.contains($0.key) })
        } else {
            held = Set(missing(from: fresh).map(\.key))
        }
    }

    mutating func append(_ stories: [StoredItem]) { rows += missing(from: stories) }

    mutating func change(_ key: ItemKey, _ change: (inout StoredItem) -> Void) {
        if let index = rows.firstIndex(where: { $0.isStory(key) }) { change(&rows[index]) }
    }

    private func missing(from stories: [StoredItem]) -> [StoredItem] {
        let shown = Set(rows.map(\.key) + rows.flatMap(\.also).map(\.key))
        return stories.filter { !shown.contains($0.key) }
    }
}

/// What the library holds for a ``ListRequest``.
struct Listing: Sendable {
    /// `nil` for a place whose rows do not come from the library.
    var rows: [StoredItem]?
    var next: Cursor?
    /// The stories that are on show, as they now are.
    var known: [ItemKey: StoredItem] = [:]
    var excerpts: [ItemKey: Excerpt] = [:]
}

struct ListRequest: Sendable, Hashable {
    let place: Place
    var limit: Int
    let isUnreadOnly: Bool
    let knownKeys: [ItemKey]
    var after: Cursor?
}

extension StoredItem {
    /// Takes up newer marks and counts, staying under the feed that it was listed in.
    mutating func update(from newer: StoredItem) {
        let feed = feed
        self = newer
        self.feed = feed
    }
}
