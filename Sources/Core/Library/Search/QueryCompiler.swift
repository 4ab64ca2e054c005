import AggKit
import Model
import SQLite
import Support

/// Turns a query, whose views have been expanded, into a condition on `items i`.
struct QueryCompiler<Access>: Table {
    /// How a condition on words is put to the index.
    enum TextLookup {
        /// Find all matches first: right when the words choose the rows.
        case gather
        /// Ask about each row as it comes: right when something else chooses them.
        case test
        /// As `test`, but from the cache in ``MutedWordTable``.
        case remembered
    }

    let tables: Tables<Access>
    let lookup: TextLookup

    func condition(for query: Query) throws -> SQL {
        if let expression = query.matchExpression { return try matches(expression, of: query) }
        switch query {
        case .text, .words:
            return "0"
        case .all(let parts):
            return .flatAll(try Query.mergingTexts(parts, as: Query.all).map(condition(for:)))
        case .any(let parts):
            // One test covers all the people, so a listing costs the same however many are muted.
            let people = parts.compactMap(\.onlyPerson)
            let others = Query.mergingTexts(parts.filter { $0.onlyPerson == nil }, as: Query.any)
            return .flatAny(try others.map(condition(for:)) + (people.isEmpty ? [] : [isBy(people)]))
        case .not(let inner):
            // Words that must be absent cannot choose the rows.
            let compiler = QueryCompiler(tables: tables, lookup: lookup == .gather ? .test : lookup)
            return "((\(sql: try compiler.condition(for: inner))) IS NOT TRUE)"
        case .inComment(let words):
            guard let expression = words.matchExpression else { return "0" }
            return "i.id IN (\(sql: tables.commentIndex.stories(matching: expression)))"
        case .inItemOrComment(let words):
            guard let expression = words.matchExpression else { return "0" }
            return try matchesInItemOrComment(expression, of: words)
        case .titlePattern(let pattern):
            return try database.condition(.matchesPattern, pattern, of: "i.title")
        case .author(let name):
            let words: SQL = "' ' || replace(replace(folded(i.author), ',', ' '), '@', ' @') || ' '"
            return "instr(\(sql: words), \(Query.authorWords(of: name)))"
        case .person(let person):
            return try isBy([person])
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
            return .isCarried(by: try tables.feeds.ids(named: name))
        case .tag(let tag):
            return .isCarried(by: try tables.feeds.ids(tagged: tag))
        case .marked(.unread):
            return "NOT i.read"
        case .marked(.read):
            return "i.read"
        case .marked(.saved):
            return isOfStory(among: "SELECT id FROM items WHERE saved_at IS NOT NULL")
        case .marked(.watched):
            return isOfStory(among: "SELECT item FROM watches")
        case .marked(.reply):
            return .isCarried(by: try tables.feeds.pseudoFeeds(.inbox).compactMap(tables.feeds.id(of:)))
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
            return "i.first_seen >= \(moment.date(from: now))"
        case .opened(let moment):
            let stamp = moment.date(from: now).unixMilliseconds
            return isOfStory(among: "SELECT id FROM items WHERE opened_at >= \(stamp)")
        }
    }

    /// Whether the item, or another copy of its story, is one of those that `ids` selects.
    private func isOfStory(among ids: SQL) -> SQL {
        """
        i.id IN (\(sql: ids) UNION ALL
            SELECT other.id FROM items chosen CROSS JOIN items other ON other.story = chosen.story
            WHERE chosen.id IN (\(sql: ids)))
        """
    }

    private func isBy(_ people: [Person]) throws -> SQL {
        let list = people.map(\.id).joined(separator: "\n")
        return try database.condition(.namesPerson, list, of: "i.author || char(10) || i.key")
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
        case .newComments:
            isOfStory(
                among: """
                    SELECT t.item FROM threads t CROSS JOIN items s ON s.id = t.item
                    WHERE t.visited AND (t.unseen > 0 OR s.comments > t.counted)
                    """)
        }
    }

    /// Matches words in an item or its read comments. The condition is on `i.text` alone, so an index can cover it.
    private func matchesInItemOrComment(_ expression: String, of words: Query) throws -> SQL {
        let stories = tables.commentIndex.stories(matching: expression)
        let inItem = try matches(expression, of: words)
        guard try database.exists(stories) else { return inItem }
        let withComment: SQL = "SELECT text FROM items WHERE id IN (\(sql: stories))"
        guard lookup == .gather else { return .any([inItem, "+i.text IN (\(sql: withComment))"]) }
        return "i.text IN (\(sql: withComment) UNION ALL \(sql: try texts(matching: expression)))"
    }

    private func matches(_ expression: String, of words: Query) throws -> SQL {
        switch lookup {
        case .gather:
            return "i.text IN (\(sql: try texts(matching: expression)))"
        case .test:
            let test = try WordTest(expression: expression, hasPrefix: words.hasPrefix, in: tables)
            return database.condition(on: "i.text", passing: test.matches)
        case .remembered:
            return database.condition(on: "i.text", passing: try tables.mutedWords.test(for: expression))
        }
    }

    private func texts(matching expression: String) throws -> SQL {
        let selections = try tables.index.searchTables().map { SQL.rows(of: $0, matching: expression) }
        return selections.dropFirst().reduce(selections[0]) { "\(sql: $0) UNION ALL \(sql: $1)" }
    }
}

extension SQL {
    /// Whether one of the feeds carries `i`. The plus has SQLite read the item's few entries, not seek for each feed.
    static func isCarried(by feeds: [Int]) -> SQL {
        "EXISTS (SELECT 1 FROM entries WHERE item = i.id AND +feed IN \(list: feeds))"
    }
}

extension Query {
    /// The person whom the query names, if it says nothing else.
    fileprivate var onlyPerson: Person? {
        guard alternatives.count == 1, case .person(let person) = alternatives[0] else { return nil }
        return person
    }

    /// Matches links to YouTube videos, since YouTube's feeds attach no file.
    fileprivate static let videoPages = Query.any([
        .site("youtu.be"), .all([.site("youtube.com"), .any([.url("/watch?"), .url("/shorts/"), .url("/live/")])]),
    ])
}
