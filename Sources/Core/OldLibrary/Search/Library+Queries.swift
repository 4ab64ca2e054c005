import AggKit
import FoundationEssentials

extension Library {
    /// How a condition on words is put to the index.
    enum TextLookup {
        /// Find all matches first: right when the words choose the rows.
        case gather
        /// Ask about each row as it comes: right when a few rows are being checked.
        case probe
    }

    /// Throws a misuse error if the query names a feed or a tag that does not exist.
    package func validate(_ query: Query) throws {
        for leaf in query.leaves {
            if case .feed(let name) = leaf, try feed(named: name) == nil, try view(named: name) == nil,
                try feeds(ofSource: name).isEmpty
            {
                throw AggError(
                    .misuse, "`feed:\(name)` names no feed in the library.", remedy: "`agg feeds` lists them.")
            }
            if case .tag(let name) = leaf, try feeds(taggedWith: name).isEmpty {
                throw AggError(.misuse, "No subscription has the tag `\(name)`.", remedy: "`agg feeds` lists the tags.")
            }
        }
    }

    /// What is wrong with each mute and view that names a feed or a tag that is no longer there.
    package func brokenQueries() throws -> [AggError] {
        try (standingChoices(.mute) + standingChoices(.view)).compactMap { choice in
            do {
                try validate(Query(choice.kind == .mute ? choice.key : choice.value ?? ""))
                return nil
            } catch let error as AggError where error.kind == .misuse {
                return AggError(
                    .failed, "The \(choice.kind) `\(choice.key)` no longer works. \(error.problem)",
                    remedy: "Remove it with `agg \(choice.kind) --remove`, and write it again.")
            }
        }
    }

    package func view(named name: String) throws -> Query? { try choice(.view, name)?.value.map(Query.init) }

    /// The query with each view that it names replaced by the view's own query.
    func expandingViews(in query: Query, within views: Set<String> = []) throws -> Query {
        switch query {
        case .not(let inner): return .not(try expandingViews(in: inner, within: views))
        case .all(let parts): return .all(try parts.map { try expandingViews(in: $0, within: views) })
        case .any(let parts): return .any(try parts.map { try expandingViews(in: $0, within: views) })
        case .feed(let name) where !views.contains(name) && views.count < 4:
            return try view(named: name).map { try expandingViews(in: $0, within: views.union([name])) } ?? query
        default: return query
        }
    }

    /// The query as a condition on `items i`.
    func condition(for query: Query, lookup: TextLookup) throws -> SQL {
        if let expression = query.matchExpression {
            return lookup == .gather
                ? "i.text IN (SELECT rowid FROM search WHERE search MATCH \(expression))"
                : "EXISTS (SELECT 1 FROM search WHERE search MATCH \(expression) AND rowid = i.text)"
        }
        switch query {
        case .text: return "0"
        case .all(let parts):
            return .all(try Query.mergingTexts(parts, as: Query.all).map { try condition(for: $0, lookup: lookup) })
        case .any(let parts):
            return .any(try Query.mergingTexts(parts, as: Query.any).map { try condition(for: $0, lookup: lookup) })
        case .not(let inner): return "NOT coalesce(\(sql: try condition(for: inner, lookup: lookup)), 0)"
        case .author(let name): return "instr(' ' || lower(i.author) || ' ', ' ' || lower(\(name)) || ' ')"
        case .site(let site): return "(i.site = \(site) OR substr(i.site, -length(\(site)) - 1) = \("." + site))"
        case .feed(let name):
            let named = try feeds(
                where: "key = \(name) OR address = \(name) OR subscribed AND \(name) COLLATE NOCASE IN (name, title)")
            return isCarried(by: named.isEmpty ? try feeds(ofSource: name) : named)
        case .tag(let tag): return isCarried(by: try feeds(taggedWith: tag))
        case .marked(.unread): return "NOT i.read"
        case .marked(.read): return "i.read"
        case .marked(.saved): return "i.saved_at IS NOT NULL"
        case .measure(let measure, let range):
            return
                "+i.\(sql: measure == .score ? "score" : "comments") BETWEEN \(range.lowerBound) AND \(range.upperBound)"
        case .since(let seconds): return "i.time >= \(Date.now - seconds)"
        }
    }

    /// All the feeds of a source, so that `feed:hn` covers `hn:top` and `hn:best`.
    private func feeds(ofSource name: String) throws -> [Feed] { try feeds(where: "instr(key, \(name + ":")) = 1") }

    private func isCarried(by feeds: [Feed]) -> SQL {
        "EXISTS (SELECT 1 FROM entries WHERE item = i.id AND +feed IN \(list: feeds.map(\.id)))"
    }
}

extension Query {
    var searchesText: Bool { leaves.contains { $0.matchExpression != nil } }

    /// The query in FTS5's language, if it is about words alone.
    fileprivate var matchExpression: String? {
        func joined(_ parts: [Query], _ separator: String) -> String? {
            let expressions = parts.compactMap(\.matchExpression)
            return parts.isEmpty || expressions.count < parts.count
                ? nil : "(\(expressions.joined(separator: separator)))"
        }
        return switch self {
        case .text(let text, let isPrefix, let inTitle):
            (inTitle ? "title : " : "") + SearchText.phrase(text) + (isPrefix ? " *" : "")
        case .all(let parts): joined(parts, " AND ")
        case .any(let parts): joined(parts, " OR ")
        default: nil
        }
    }

    /// Gathers the parts that are about words into one, so that the index is asked once.
    fileprivate static func mergingTexts(_ parts: [Query], as group: ([Query]) -> Query) -> [Query] {
        let texts = parts.filter { $0.matchExpression != nil }
        return (texts.isEmpty ? [] : [group(texts)]) + parts.filter { $0.matchExpression == nil }
    }
}
