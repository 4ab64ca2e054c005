import FoundationEssentials
import Model
import SQLite

/// Turns a query, whose views have been expanded, into a condition on `items i`.
struct QueryCompiler<Access>: Table {
    /// How a condition on words is put to the index.
    enum TextLookup {
        /// Find all matches first: right when the words choose the rows.
        case gather
        /// Ask about each row as it comes: right when a few rows are being checked.
        case probe
    }

    let tables: Tables<Access>
    let lookup: TextLookup

    func condition(for query: Query) throws -> SQL {
        if let expression = query.matchExpression { return try matches(expression) }
        switch query {
        case .text:
            return "0"
        case .all(let parts):
            return .all(try Query.mergingTexts(parts, as: Query.all).map(condition(for:)))
        case .any(let parts):
            return .any(try Query.mergingTexts(parts, as: Query.any).map(condition(for:)))
        case .not(let inner):
            return "NOT coalesce(\(sql: try condition(for: inner)), 0)"
        case .author(let name):
            return "instr(' ' || unicode_lower(i.author) || ' ', \(" " + name.lowercased() + " "))"
        case .site(let site):
            return "(i.site = \(site) OR substr(i.site, -length(\(site)) - 1) = \("." + site))"
        case .feed(let name):
            return isCarried(by: try tables.feeds.ids(named: name))
        case .tag(let tag):
            return isCarried(
                by: try tables.feeds.subscriptions(tagged: tag).compactMap { try tables.feeds.id(of: $0.key) })
        case .marked(.unread):
            return "NOT i.read"
        case .marked(.read):
            return "i.read"
        case .marked(.saved):
            return """
                i.id IN (SELECT id FROM items WHERE saved_at IS NOT NULL UNION ALL
                    SELECT other.id FROM items saved CROSS JOIN items other ON other.story = saved.story
                    WHERE saved.saved_at IS NOT NULL)
                """
        case .measure(let measure, let range):
            let column: SQL = measure == .score ? "score" : "comments"
            // The plus keeps the planner from the index of scores, which would cost a sort of all that matches.
            return "+i.\(sql: column) BETWEEN \(range.lowerBound) AND \(range.upperBound)"
        case .since(let seconds):
            return "i.time >= \(now - seconds)"
        }
    }

    private func matches(_ expression: String) throws -> SQL {
        let conditions = try tables.index.searchTables().map { table -> SQL in
            let matching: SQL = "FROM \(sql: table) WHERE \(sql: table) MATCH \(expression)"
            return switch lookup {
            case .gather: "i.text IN (SELECT rowid \(sql: matching))"
            case .probe: "EXISTS (SELECT 1 \(sql: matching) AND rowid = i.text)"
            }
        }
        return .any(conditions)
    }

    /// The plus makes the planner read the item's few entries, rather than seek once for each feed.
    private func isCarried(by feeds: [Int]) -> SQL {
        "EXISTS (SELECT 1 FROM entries WHERE item = i.id AND +feed IN \(list: feeds))"
    }
}

extension Query {
    var searchesText: Bool { leaves.contains { $0.matchExpression != nil } }

    /// The query in FTS5's language, if it is about words alone.
    fileprivate var matchExpression: String? {
        switch self {
        case .text(let text, let isPrefix, let inTitle):
            (inTitle ? "title : " : "") + SearchText.phrase(text) + (isPrefix ? " *" : "")
        case .all(let parts): Self.matchExpression(joining: parts, with: " AND ")
        case .any(let parts): Self.matchExpression(joining: parts, with: " OR ")
        default: nil
        }
    }

    private static func matchExpression(joining parts: [Query], with separator: String) -> String? {
        let expressions = parts.compactMap(\.matchExpression)
        guard !parts.isEmpty, expressions.count == parts.count else { return nil }
        return "(" + expressions.joined(separator: separator) + ")"
    }

    /// Gathers the parts that are about words into one, so that the index is asked once.
    fileprivate static func mergingTexts(_ parts: [Query], as group: ([Query]) -> Query) -> [Query] {
        let texts = parts.filter { $0.matchExpression != nil }
        let others = parts.filter { $0.matchExpression == nil }
        return texts.isEmpty ? others : [group(texts)] + others
    }
}
