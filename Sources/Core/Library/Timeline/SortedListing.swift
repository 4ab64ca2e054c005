import Model
import SQLite

/// Lists a selection in one order over all its feeds.
struct SortedListing<Access>: Table {
    enum Order {
        case newest, oldest, newestBookmark, lastOpened, highestScore
    }

    /// One query's worth of the order. Scored and unscored items take two, as they are in different indexes.
    private struct Pass {
        var condition: SQL = "1"
        let order: SQL
        /// The condition for the rows that follow a position.
        let follows: (Cursor.Position) -> SQL
    }

    let tables: Tables<Access>
    let selection: Selection
    let filter: Filter

    func list(by order: Order) throws -> Listed {
        let feeds = try feedIDs()
        let onlyFeed = feeds.count == 1 ? feeds[0] : nil
        let rows: SQL = "\(sql: source(feeds: feeds)) AND \(sql: filter.condition)"
        var listed = Listed(after: selection.after)
        for pass in passes(of: order, isOneFeed: onlyFeed != nil && filter.gatheredItems == nil) {
            try run(pass, over: rows, showingUnder: onlyFeed, into: &listed)
        }
        return listed
    }

    private func run(_ pass: Pass, over rows: SQL, showingUnder feed: Int?, into listed: inout Listed) throws {
        // Some more than are needed, since a story's other copies are passed over.
        var spare = 10
        while listed.candidates.count < selection.depth {
            let wanted = selection.limit == nil ? Int.max : selection.depth - listed.candidates.count + spare
            let isUnlisted = listed.cursor.last.map(pass.follows) ?? "1"
            // Asking for the id alone lets a covering index answer; only the rows that are kept are then read.
            let ids = try database.integers(
                """
                SELECT i.id FROM \(sql: rows) AND \(sql: pass.condition) AND \(sql: isUnlisted)
                ORDER BY \(sql: pass.order) LIMIT \(wanted)
                """)
            for id in ids where listed.candidates.count < selection.depth {
                guard let candidate = try candidate(id, feed: feed) else { continue }
                listed.admit(candidate)
                listed.cursor.last = candidate.position
            }
            guard ids.count == wanted else { return }
            spare *= 4
        }
    }

    private func candidate(_ id: Int, feed: Int?) throws -> Candidate? {
        try database.first("SELECT time, story, score, saved_at, opened_at FROM items WHERE id = \(id)") { row in
            var position = Cursor.Position(id: id, time: row.integer("time"))
            position.score = row.optionalInteger("score")
            position.savedAt = row.optionalInteger("saved_at")
            position.openedAt = row.optionalInteger("opened_at")
            return Candidate(position: position, story: row.optionalInteger("story"), feed: feed)
        }
    }

    private func feedIDs() throws -> [Int] {
        guard case .feeds(let keys) = selection.scope else { return [] }
        return try keys.compactMap(tables.feeds.id(of:))
    }

    private func source(feeds: [Int]) -> SQL {
        let items = filter.gatheredItems ?? "items i"
        return switch selection.scope {
        case .subscriptions:
            """
            \(sql: items) WHERE EXISTS (SELECT 1 FROM entries e CROSS JOIN feeds c ON c.id = e.feed
                WHERE e.item = i.id AND c.subscribed AND NOT c.hidden)
            """
        case .feeds where filter.gatheredItems != nil: "\(sql: items) WHERE \(sql: .isCarried(by: feeds))"
        case .feeds: "entries e CROSS JOIN items i ON i.id = e.item WHERE e.feed IN \(list: feeds)"
        case .everything: "\(sql: items) WHERE 1"
        case .saved: "\(sql: items) WHERE i.saved_at IS NOT NULL"
        case .history: "\(sql: items) WHERE i.opened_at IS NOT NULL"
        }
    }

    private func passes(of order: Order, isOneFeed: Bool) -> [Pass] {
        // One feed's entries have an index of their own in this order.
        let time: SQL = isOneFeed ? "e.time" : "i.time"
        let id: SQL = isOneFeed ? "e.item" : "i.id"
        let byTime: SQL = "\(sql: time) DESC, \(sql: id)"
        switch order {
        case .newest:
            return [Pass(order: byTime) { .isOlder(than: $0, time: time, id: id) }]
        case .oldest:
            // The exact reverse, so that the same indexes serve.
            return [Pass(order: "\(sql: time), \(sql: id) DESC") { .isNewer(than: $0, time: time, id: id) }]
        case .newestBookmark:
            return [Pass(order: "i.saved_at DESC, i.id DESC") { "(i.saved_at, i.id) < (\($0.savedAt), \($0.id))" }]
        case .lastOpened:
            return [Pass(order: "i.opened_at DESC") { "i.opened_at < \($0.openedAt)" }]
        case .highestScore:
            let scored = Pass(condition: "i.score IS NOT NULL", order: "i.score DESC, i.time DESC, i.id") { last in
                let isOlder = SQL.isOlder(than: last, time: "i.time", id: "i.id")
                return "i.score <= \(last.score) AND (i.score < \(last.score) OR \(sql: isOlder))"
            }
            let unscored = Pass(condition: "+i.score IS NULL", order: byTime) { last in
                last.score == nil ? .isOlder(than: last, time: time, id: id) : "1"
            }
            return [scored, unscored]
        }
    }
}
