import Model
import SQLite

/// Lists a selection by reading each feed in its own order, and letting the ``Mixer`` interleave them.
struct MixedListing<Access>: Table {
    let tables: Tables<Access>
    let selection: Selection
    let filter: Filter

    private var includesDropped: Bool { selection.includesDropped || selection.scope == .everything }
    private var rankThenTime: SQL { "e.rank NULLS LAST, e.time DESC, e.item" }

    func list() throws -> Listed {
        var lanes = try lanes()
        if let items = filter.gatheredItems {
            // The plus makes the planner read an item's few entries, rather than seek once for each feed.
            try fill(&lanes, from: "\(sql: items) CROSS JOIN entries e ON e.item = i.id", feed: "+e.feed")
        } else if selection.limit == nil {
            try fill(&lanes, from: "entries e CROSS JOIN items i ON i.id = e.item", feed: "e.feed")
        }
        var mixer = Mixer(lanes: lanes, after: selection.after, load: load)
        return try mixer.mix(count: selection.depth)
    }

    private func lanes() throws -> [Mixer.Lane] {
        var conditions: [SQL] = ["newest IS NOT NULL"]
        switch selection.scope {
        case .subscriptions: conditions.append("subscribed AND NOT hidden")
        case .feeds(let keys): conditions.append("id IN \(list: try keys.compactMap(tables.feeds.id(of:)))")
        case .everything, .saved, .history: break
        }
        // A feed's count leaves out the stories that have dropped from its ranking.
        if selection.conditions.contains(.marked(.unread)), !includesDropped { conditions.append("unread > 0") }
        return try database.all("SELECT id, newest, ranked FROM feeds WHERE \(sql: .all(conditions))") { row in
            let feed = row.integer("id")
            var lane = Mixer.Lane(feed: feed, newest: row.integer("newest"), isRanked: row.flag("ranked"))
            lane.lastLoaded = selection.after?.lastOfFeed[feed]
            lane.placed = selection.after?.placedByFeed[feed] ?? 0
            return lane
        }
    }

    /// Reads every lane whole, with one query.
    private func fill(_ lanes: inout [Mixer.Lane], from source: SQL, feed: SQL) throws {
        let currentOnly = includesDropped ? [] : lanes.filter(\.isRanked).map(\.feed)
        let all = try candidates(
            from: """
                \(sql: source) WHERE \(sql: feed) IN \(list: lanes.map(\.feed))
                AND (e.rank IS NOT NULL OR e.feed NOT IN \(list: currentOnly)) AND \(sql: filter.condition)
                ORDER BY \(sql: rankThenTime)
                """)
        let byFeed = Dictionary(grouping: all, by: \.feed)
        for index in lanes.indices {
            let last = lanes[index].lastLoaded
            lanes[index].buffer = byFeed[lanes[index].feed, default: []].drop { !$0.position.follows(last) }
            lanes[index].isExhausted = true
        }
    }

    private func load(_ lane: Mixer.Lane, count: Int) throws -> [Candidate] {
        var conditions = [filter.condition]
        var order = rankThenTime
        if !lane.isRanked {
            order = "e.time DESC, e.item"
        } else if !includesDropped {
            order = "e.rank"
            conditions.append("e.rank IS NOT NULL")
        }
        if let last = lane.lastLoaded { conditions.append(follows(last)) }
        return try candidates(
            from: """
                entries e CROSS JOIN items i ON i.id = e.item WHERE e.feed = \(lane.feed) AND \(sql: .all(conditions))
                ORDER BY \(sql: order) LIMIT \(count)
                """)
    }

    private func follows(_ last: Cursor.Position) -> SQL {
        if let rank = last.rank { return "e.rank > \(rank) OR e.rank IS NULL" }
        return "e.rank IS NULL AND \(sql: .isOlder(than: last, time: "e.time", id: "e.item"))"
    }

    private func candidates(from rest: SQL) throws -> [Candidate] {
        try database.all("SELECT i.id, i.story, e.time, e.feed, e.rank FROM \(sql: rest)") { row in
            var position = Cursor.Position(id: row.integer("id"), time: row.integer("time"))
            position.rank = row.optionalInteger("rank")
            return Candidate(position: position, story: row.optionalInteger("story"), feed: row.integer("feed"))
        }
    }
}

extension Cursor.Position {
    /// Whether the row comes after `last` in its feed's order: by rank, then the unranked by time.
    fileprivate func follows(_ last: Cursor.Position?) -> Bool {
        guard let last else { return true }
        if rank != last.rank { return rank ?? .max > last.rank ?? .max }
        return time != last.time ? time < last.time : id > last.id
    }
}
