import Model

/// The user's mutes and views.
package struct FilterTable<Access>: Table {
    /// A view may name other views, to this depth.
    private static var nestingLimit: Int { 4 }

    let tables: Tables<Access>

    /// The muted queries, oldest first.
    package func mutes() throws -> [String] { try tables.choices.standing(.mute).map(\.key) }

    /// The views, oldest first.
    package func views() throws -> [View] {
        try tables.choices.standing(.view).map { View(name: $0.key, query: $0.value ?? "") }
    }

    package func view(named name: String) throws -> View? {
        try tables.choices.choice(.view, name)?.value.map { View(name: name, query: $0) }
    }

    /// The query with each view that it names replaced by the view's own query.
    func expandingViews(in query: Query, within outer: Set<String> = []) throws -> Query {
        switch query {
        case .not(let inner):
            return .not(try expandingViews(in: inner, within: outer))
        case .all(let parts):
            return .all(try parts.map { try expandingViews(in: $0, within: outer) })
        case .any(let parts):
            return .any(try parts.map { try expandingViews(in: $0, within: outer) })
        case .feed(let name) where !outer.contains(name) && outer.count < Self.nestingLimit:
            guard let view = try view(named: name) else { return query }
            return try expandingViews(in: Query(view.query), within: outer.union([name]))
        default:
            return query
        }
    }
}
