import Model
import SQLite

/// A selection's conditions and mutes, as one condition on `items i`, and the cheapest way to the rows that pass it.
///
/// If few items can match, they are gathered and sorted. If many can, a page is soon found by reading in its order.
struct Filter {
    let condition: SQL
    /// The table `items i`, if the listing should gather from it.
    let gatheredItems: SQL?

    /// - Parameters:
    ///   - wanted: The selection's conditions, with their views expanded.
    ///   - muted: Likewise the mutes that apply to it.
    init<Access>(_ selection: Selection, wanted: Query, muted: [Query], in tables: Tables<Access>) throws {
        let plan = try Planner(tables: tables, selection: selection).plan(for: wanted)
        gatheredItems =
            switch plan {
            case .gatherUnread: "(\(sql: .unreadItems)) i"
            case .gatherMatches: "items i"
            case .readInOrder: nil
            }
        let compiler = QueryCompiler(tables: tables, lookup: plan == .gatherMatches ? .gather : .test)
        var isWanted = try compiler.condition(for: wanted)
        if selection.scope == .history, !selection.conditions.isEmpty {
            // Only one copy of a story may have been opened, and the user may remember another.
            let stories: SQL = "SELECT story FROM items i WHERE story IS NOT NULL AND \(sql: isWanted)"
            isWanted = .any([isWanted, "i.story IN (\(sql: stories))"])
        }
        // Muted words are cached, so they are the cheapest test, and spare the index a lookup for each row.
        condition = .all([
            try tables.isUnmuted(by: .any(muted.filter(\.isOnlyWords))),
            isWanted,
            try tables.isUnmuted(by: .any(muted.filter { !$0.isOnlyWords })),
        ])
    }
}

private struct Planner<Access>: Table {
    enum Plan {
        case gatherUnread, gatherMatches, readInOrder
    }

    let tables: Tables<Access>
    let selection: Selection

    func plan(for wanted: Query) throws -> Plan {
        guard !selection.conditions.isEmpty, !hasSmallScope else { return .readInOrder }
        let limit = try gatheringLimit()
        if wanted.isOnlyOfUnread, try hasFewUnread(limit: limit) { return .gatherUnread }
        if try hasAtMost(selection.limit == nil ? nil : limit, matching: wanted) { return .gatherMatches }
        return wanted.isOnlyOfUnread && selection.limit == nil ? .gatherUnread : .readInOrder
    }

    private var hasSmallScope: Bool {
        if case .feeds(let keys) = selection.scope { return keys.count == 1 }
        return selection.scope.isPersonal
    }

    /// The most matches for which gathering is cheaper. Its cost grows with the matches, and that of reading in order
    /// with the gaps between them, so they break even near the square root of the library's size, and later for a mix.
    private func gatheringLimit() throws -> Int {
        let factor = selection.isMixed ? 12.0 : 3.0
        return Int(factor * Double(try tables.texts.lastID()).squareRoot())
    }

    /// The unread items are mostly the newest, so a listing that begins with the oldest would first pass all the rest.
    private func hasFewUnread(limit: Int) throws -> Bool {
        let most = selection.order == .old ? max(limit, try tables.texts.lastID() / 10) : limit
        return try database.hasAtMost(most, rowsIn: .unreadItems)
    }

    /// Whether an index leads to the query's matches and, if there is a limit, to no more than about that many.
    private func hasAtMost(_ limit: Int?, matching query: Query) throws -> Bool {
        if let expression = query.matchExpression {
            guard let limit, !query.hasPrefix else { return true }
            return try tables.index.hasAtMost(limit, matching: expression)
        }
        switch query {
        case .inItemOrComment(let words):
            return try hasAtMost(limit, matching: words)
        case .all(let parts):
            return try Query.mergingTexts(parts, as: Query.all).contains { try hasAtMost(limit, matching: $0) }
        case .any(let parts):
            return try Query.mergingTexts(parts, as: Query.any).allSatisfy { try hasAtMost(limit, matching: $0) }
        // These match few items, since the user made each by hand.
        case .inComment, .marked(.saved), .marked(.watched), .opened:
            return true
        default:
            return false
        }
    }
}

extension SQL {
    /// The unread items. It is a subquery, as SQLite refuses the index once a condition beside it is known to be false.
    fileprivate static let unreadItems: SQL = "SELECT * FROM items INDEXED BY unread_items WHERE NOT read"
}

extension Query {
    fileprivate var isOnlyOfUnread: Bool {
        switch self {
        case .marked(.unread): true
        case .all(let parts): parts.contains(where: \.isOnlyOfUnread)
        case .any(let parts): !parts.isEmpty && parts.allSatisfy(\.isOnlyOfUnread)
        default: false
        }
    }
}
