import AggKit

extension Library {
    /// The items that `selection` asks for, each story once, without their bodies.
    package func items(_ selection: Selection) async throws -> [StoredItem] {
        let filter = try await filter(for: selection)
        return try database.read {
            try candidates(selection, filter).dropFirst(selection.offset).compactMap { try load($0.id, feed: $0.feed) }
        }
    }

    /// How many rows ``items(_:)`` would give.
    package func count(_ selection: Selection) async throws -> Int {
        let filter = try await filter(for: selection)
        return try database.read { try candidates(selection, filter).dropFirst(selection.offset).count }
    }

    /// The key of every stored item that matches, muted or not.
    package func keys(matching query: Query) async throws -> [String] {
        var selection = Selection(.everything)
        (selection.conditions, selection.appliesMutes) = ([query], false)
        let filter = try await filter(for: selection)
        return try database.all("SELECT key FROM items i WHERE \(sql: filter.condition)") { $0.text() }
    }

    private struct Filter {
        let condition: SQL
        /// Whether the condition gathers matches from the index, and so should be run once and not once a feed.
        let gathers: Bool
    }

    private func filter(for selection: Selection) async throws -> Filter {
        let wanted = try expandingViews(in: .all(selection.conditions))
        let mutes = selection.appliesMutes ? try standingChoices(.mute).map { try Query($0.key) } : []
        let muted = try expandingViews(in: .any(mutes))
        if wanted.searchesText || muted.searchesText { try await updateIndex() }
        let gathers = wanted.searchesText || selection.limit == nil
        var conditions = [try condition(for: wanted, lookup: .gather)]
        if !mutes.isEmpty { conditions.append(try condition(for: .not(muted), lookup: gathers ? .gather : .probe)) }
        return Filter(condition: .all(conditions), gathers: gathers)
    }

    private func candidates(_ selection: Selection, _ filter: Filter) throws -> [Candidate] {
        let feeds: SQL
        var source: SQL = "items i WHERE"
        var label: Int?
        switch selection.scope {
        case .subscriptions:
            feeds = "subscribed"
            source = "items i WHERE EXISTS (\(sql: Self.subscribedCarrier)) AND"
        case .feeds(let keys):
            let ids = try keys.compactMap { try feed(key: $0)?.id }
            feeds = "id IN \(list: ids)"
            source = "entries e CROSS JOIN items i ON i.id = e.item WHERE e.feed IN \(list: ids) AND"
            label = ids.count == 1 ? ids[0] : nil
        case .everything: feeds = "1"
        case .saved:
            feeds = "1"
            source = "items i WHERE i.saved_at IS NOT NULL AND"
        }
        let rows: SQL = "\(sql: source) \(sql: filter.condition)"
        let byTime: SQL = label == nil ? "i.time DESC, i.id" : "e.time DESC, e.item"
        let passes: [SQL]
        switch (selection.order, selection.scope) {
        case (nil, .saved), (.mix, .saved): passes = ["\(sql: rows) ORDER BY i.saved_at DESC, i.id DESC"]
        case (nil, .everything), (.new, _): passes = ["\(sql: rows) ORDER BY \(sql: byTime)"]
        case (.top, _):
            passes = [
                "\(sql: rows) AND i.score IS NOT NULL ORDER BY i.score DESC, i.time DESC, i.id",
                "\(sql: rows) AND +i.score IS NULL ORDER BY \(sql: byTime)",
            ]
        case (nil, _), (.mix, _): return try mixed(selection, feeds: feeds, filter)
        }
        return try sorted(passes, depth: selection.depth, feed: label)
    }

    /// Runs each pass in turn until `depth` distinct stories have come.
    private func sorted(_ passes: [SQL], depth: Int, feed: Int?) throws -> [Candidate] {
        var filter = StoryFilter()
        var result: [Candidate] = []
        for pass in passes {
            var offset = 0
            while result.count < depth {
                let wanted = depth == .max ? depth : depth + offset + 10
                // Asking for the id alone lets a covering index answer; only the rows that are kept are then read.
                let ids = try database.all("SELECT i.id FROM \(sql: pass) LIMIT \(wanted) OFFSET \(offset)") {
                    $0.integer()
                }
                for id in ids where result.count < depth {
                    let story = try database.integer("SELECT story FROM items WHERE id = \(id)")
                    let candidate = Candidate(id: id, story: story, time: 0, feed: feed)
                    if filter.admits(candidate) { result.append(candidate) }
                }
                guard ids.count == wanted else { break }
                offset += wanted
            }
        }
        return result
    }

    private func mixed(_ selection: Selection, feeds: SQL, _ filter: Filter) throws -> [Candidate] {
        let includesDropped = selection.includesDropped || selection.scope == .everything
        let hasWork: SQL = selection.conditions.contains(.marked(.unread)) && !includesDropped ? "unread > 0" : "1"
        var lanes = try database.all(
            "SELECT id, newest, ranked FROM feeds WHERE newest IS NOT NULL AND \(sql: feeds) AND \(sql: hasWork)"
        ) { Mixer.Lane(feed: $0.integer(), newest: $0.integer(), isRanked: $0.flag()) }
        func read(_ rest: SQL) throws -> [Candidate] {
            try database.all("SELECT i.id, i.story, e.time, e.feed FROM \(sql: rest)") {
                Candidate(id: $0.integer(), story: $0.optionalInteger(), time: $0.integer(), feed: $0.integer())
            }
        }
        let ranked = includesDropped ? [] : lanes.filter(\.isRanked).map(\.feed)
        let order: SQL = "e.rank NULLS LAST, e.time DESC, e.item"
        if filter.gathers {
            let all = try read(
                """
                entries e JOIN items i ON i.id = e.item WHERE e.feed IN \(list: lanes.map(\.feed))
                AND (e.rank IS NOT NULL OR e.feed NOT IN \(list: ranked)) AND \(sql: filter.condition) ORDER BY \(sql: order)
                """)
            let byFeed = Dictionary(grouping: all, by: \.feed)
            for index in lanes.indices {
                (lanes[index].buffer, lanes[index].isExhausted) = (byFeed[lanes[index].feed, default: []][...], true)
            }
        }
        return try Mixer { lane, count in
            let tail: SQL =
                !lane.isRanked
                ? "ORDER BY e.time DESC, e.item"
                : includesDropped ? "ORDER BY \(sql: order)" : "AND e.rank IS NOT NULL ORDER BY e.rank"
            return try read(
                """
                entries e CROSS JOIN items i ON i.id = e.item WHERE e.feed = \(lane.feed) AND \(sql: filter.condition)
                \(sql: tail) LIMIT \(count) OFFSET \(lane.loaded)
                """)
        }.mix(lanes, count: selection.depth)
    }
}
