import AggKit
import Model
import Support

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

    // MARK: Faults

    /// Throws a misuse error if the query, or a view that it names, names a feed or a tag that does not exist.
    package func check(_ query: Query) throws { _ = try resolve(query, within: []) }

    /// Why the query of a mute or a rule no longer works, or `nil` if it works.
    package func fault(inStored text: String) throws -> AggError? { try fault { try check(Query(text)) } }

    /// The query of a mute or a rule, or `nil` if it no longer works.
    func workingQuery(stored text: String) throws -> Query? {
        guard let query = try? Query(text) else { return nil }
        return try fault { try check(query) } == nil ? query : nil
    }

    /// Why a view no longer works, or `nil` if it works.
    package func fault(in view: View) throws -> AggError? {
        try fault { _ = try resolve(Query(view.query), within: [view.name]) }
    }

    private func fault(thrownBy check: () throws -> Void) throws -> AggError? {
        do {
            try check()
            return nil
        } catch let error as AggError where error.kind == .misuse {
            return error
        }
    }

    // MARK: Expanding views

    /// The query with each view that it names replaced by the view's own query. A view with a fault matches nothing.
    func expandingViews(in query: Query) throws -> Query {
        try query.replacingLeaves { leaf in
            guard case .feed(let name) = leaf, let view = try view(named: name) else { return leaf }
            do {
                return try resolve(Query(view.query), within: [name])
            } catch let error as AggError where error.kind == .misuse {
                return .any([])
            }
        }
    }

    /// Expands the query's views, and throws a misuse error at the first name that stands for nothing.
    ///
    /// - Parameter outer: The views that are being expanded. Inside a view, its own name means a feed or a source.
    private func resolve(_ query: Query, within outer: Set<String>) throws -> Query {
        let expanded = try query.replacingLeaves { leaf in
            if case .feed(let name) = leaf { return try resolve(feed: name, within: outer) }
            if case .tag(let name) = leaf, try tables.feeds.subscriptions(tagged: name).isEmpty {
                throw AggError(.misuse, "No subscription is listed under `\(name)`.", reason: .unknownTag)
            }
            return leaf
        }
        guard expanded.depth <= Query.depthLimit else { throw AggError.queryTooDeep }
        return expanded
    }

    private func resolve(feed name: String, within outer: Set<String>) throws -> Query {
        let view = try view(named: name)
        if let view, !outer.contains(name), outer.count < Self.nestingLimit {
            do {
                return try resolve(Query(view.query), within: outer.union([name]))
            } catch var error as AggError where error.kind == .misuse {
                error.problem = "In the view `\(name)`: \(error.problem)"
                throw error
            }
        }
        guard try tables.feeds.ids(named: name).isEmpty else { return .feed(name) }
        guard view != nil else {
            throw AggError(.misuse, "`feed:\(name.redacted)` names no feed in the library.", reason: .unknownFeed)
        }
        let problem =
            outer.contains(name)
            ? "The view `\(name)` leads back to itself." : "Views name each other more than \(Self.nestingLimit) deep."
        throw AggError(.misuse, problem, remedy: "Write its query out in place of its name.")
    }
}

extension Query {
    /// The query with each condition under its `AND`s, `OR`s and `NOT`s replaced.
    func replacingLeaves(by replacement: (Query) throws -> Query) rethrows -> Query {
        switch self {
        case .not(let inner): .not(try inner.replacingLeaves(by: replacement))
        case .all(let parts): .all(try parts.map { try $0.replacingLeaves(by: replacement) })
        case .any(let parts): .any(try parts.map { try $0.replacingLeaves(by: replacement) })
        default: try replacement(self)
        }
    }
}
