import AggKit
import FoundationEssentials
import Model
import SQLite
import Support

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
        case .text, .words:
            return "0"
        case .all(let parts):
            return .all(try Query.mergingTexts(parts, as: Query.all).map(condition(for:)))
        case .any(let parts):
            return .any(try Query.mergingTexts(parts, as: Query.any).map(condition(for:)))
        case .not(let inner):
            return "NOT coalesce(\(sql: try condition(for: inner)), 0)"
        case .inComment(let words):
            guard let expression = words.matchExpression else { return "0" }
            return "i.id IN (\(sql: tables.commentIndex.stories(matching: expression)))"
        case .inItemOrComment(let words):
            guard let expression = words.matchExpression else { return "0" }
            return try matchesInItemOrComment(expression)
        case .titlePattern(let pattern):
            return try database.condition(.matchesPattern, pattern, of: "i.title")
        case .author(let name):
            let words = " " + name.folded.replacing(",", with: " ") + " "
            return "instr(' ' || replace(folded(i.author), ',', ' ') || ' ', \(words))"
        case .site(let site):
            return "(i.site = \(site) OR substr(i.site, -length(\(site)) - 1) = \("." + site))"
        case .under(let address):
            return try database.condition(.isUnder, address.description, of: "i.url")
        case .url(let part):
            return try linkHolds(part)
        case .category(let name):
            return try database.condition(.listsCategory, name, of: "i.categories")
        case .has(let content):
            return try carries(content)
        case .feed(let name):
            return isCarried(by: try tables.feeds.ids(named: name))
        case .tag(let tag):
            return isCarried(by: try tables.feeds.ids(tagged: tag))
        case .marked(.unread):
            return "NOT i.read"
        case .marked(.read):
            return "i.read"
        case .marked(.saved):
            return isOfStory(among: "SELECT id FROM items WHERE saved_at IS NOT NULL")
        case .marked(.watched):
            return isOfStory(among: "SELECT item FROM watches")
        case .measure(let measure, let range):
            let column: SQL = measure == .score ? "score" : "comments"
            // The plus keeps the planner from the index of scores, which would cost a sort of all that matches.
            return "+i.\(sql: column) BETWEEN \(range.lowerBound) AND \(range.upperBound)"
        case .since(let moment):
            return "i.time >= \(max(moment.date(from: now).unixTime, IncomingItem.backlogTime + 1))"
        case .before(let moment):
            // All that is known of an undated backlog is that it was published before it was first seen.
            let date = moment.date(from: now)
            return .all(["i.time < \(date)", "NOT \(sql: .isUndatedBacklog) OR i.first_seen < \(date)"])
        case .seen(let moment):
            // Format 1 did not record it, but no item's time is later.
            return "coalesce(i.first_seen, i.time) >= \(moment.date(from: now))"
        case .opened(let moment):
            let stamp = moment.date(from: now).unixMilliseconds
            return isOfStory(among: "SELECT id FROM items WHERE opened_at >= \(stamp)")
        }
    }

    /// Whether the item, or another sighting of its story, is one of those that `ids` selects.
    private func isOfStory(among ids: SQL) -> SQL {
        """
        i.id IN (\(sql: ids) UNION ALL
            SELECT other.id FROM items chosen CROSS JOIN items other ON other.story = chosen.story
            WHERE chosen.id IN (\(sql: ids)))
        """
    }

    private func linkHolds(_ part: String) throws -> SQL {
        let exact = try database.condition(.linkHolds, part, of: "i.url")
        guard part.utf8.allSatisfy({ $0 < 0x80 && $0 != "%" }) else { return exact }
        // SQLite is several times quicker, and right unless the link has escapes.
        return .any(["instr(lower(i.url), lower(\(part)))", "instr(i.url, '%') AND \(sql: exact)"])
    }

    private func carries(_ content: Query.Content) throws -> SQL {
        let hasFile = try database.condition(.holdsFile, content.rawValue, of: "coalesce(i.attachments, i.enclosure)")
        return switch content {
        case .audio: hasFile
        case .video: .any([hasFile, try condition(for: .videoPages)])
        case .image: .any(["i.image IS NOT NULL", hasFile])
        case .comments: .any(["i.comments > 0", "EXISTS (SELECT 1 FROM items WHERE story = i.story AND comments > 0)"])
        }
    }

    /// All as texts, so that the index of texts by time still answers alone.
    private func matchesInItemOrComment(_ expression: String) throws -> SQL {
        let stories = tables.commentIndex.stories(matching: expression)
        guard try database.exists(stories) else { return try matches(expression) }
        var texts: SQL = "SELECT text FROM items WHERE id IN (\(sql: stories))"
        for table in try tables.index.searchTables() {
            texts = "\(sql: texts) UNION ALL SELECT rowid FROM \(sql: table) WHERE \(sql: table) MATCH \(expression)"
        }
        return "i.text IN (\(sql: texts))"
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
    /// YouTube's feeds attach no file to a video.
    fileprivate static let videoPages = Query.any([
        .site("youtu.be"), .all([.site("youtube.com"), .any([.url("/watch?"), .url("/shorts/"), .url("/live/")])]),
    ])

    var searchesText: Bool { leaves.contains { $0.matchExpression != nil } }

    /// The query in FTS5's language, if it is about words alone.
    var matchExpression: String? {
        switch self {
        case .text(let text, let isPrefix, let inTitle):
            (inTitle ? "title : " : "") + SearchText.phrase(text) + (isPrefix ? " *" : "")
        case .all(let parts): Self.matchExpression(joining: parts, with: " AND ")
        case .any(let parts): Self.matchExpression(joining: parts, with: " OR ")
        case .words(let wanted, let unwanted): Self.matchExpression(joining: [wanted, unwanted], with: " NOT ")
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
