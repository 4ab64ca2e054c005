import AggKit
import Markup
import Model
import SQLite

/// Answers a ``Selection``.
package struct TimelineQuery<Access>: Table {
    let tables: Tables<Access>

    /// The items that `selection` asks for, each story once, without their bodies.
    package func page(_ selection: Selection) throws -> ItemPage {
        let listed = try list(selection)
        let items = try listed.candidates.dropFirst(selection.offset).compactMap { candidate in
            try tables.items.load(candidate.position.id, feed: candidate.feed)
        }
        let isFull = listed.candidates.count == selection.depth
        let lastRef = try tables.items.lastRef()
        return ItemPage(items: items, next: isFull ? listed.cursor : nil, lastRef: lastRef)
    }

    /// How many rows ``page(_:)`` would give.
    package func count(_ selection: Selection) throws -> Int {
        try list(selection).candidates.dropFirst(selection.offset).count
    }

    /// The keys of the rows that ``page(_:)`` would give.
    package func keys(_ selection: Selection) throws -> [ItemKey] {
        try list(selection).candidates.dropFirst(selection.offset).compactMap {
            try tables.items.key(of: $0.position.id)
        }
    }

    /// The key of every stored item that matches, muted or not.
    package func keys(matching query: Query) throws -> [ItemKey] {
        let expanded = try tables.filters.expandingViews(in: query)
        let condition = try QueryCompiler(tables: tables, lookup: .gather).condition(for: expanded)
        return try database.texts("SELECT key FROM items i WHERE \(sql: condition)").map(ItemKey.init)
    }

    /// Whether the selection looks for words that the index has yet to take in.
    package func awaitsIndex(_ selection: Selection) throws -> Bool {
        let muted = selection.appliesMutes ? try tables.mutes().ofContent : .any([])
        guard try wanted(in: selection).searchesText || muted.searchesText else { return false }
        return try tables.index.backlog() > 0 || tables.mutedWords.isBehind(muted)
    }

    /// Where each item's text matches the query.
    package func excerpts(of query: Query, in items: [StoredItem]) throws -> [ItemKey: Excerpt] {
        let query = try tables.filters.expandingViews(in: query)
        var excerpts = try excerptsOfComments(matching: query, in: items)
        guard !query.soughtTexts.isEmpty else { return excerpts }
        for item in items {
            let saved = item.isSaved ? try tables.bookmarks.savedVersions(of: item.key).map(\.body) : []
            let body = try tables.items.body(of: item.key)
            let texts = try [body, tables.articles.article(of: item.key)] + saved
            var own: Excerpt?
            for case let text? in texts where own == nil {
                own = excerpt(of: text, from: item) { Excerpt(of: query, in: item.masking($0)) }
            }
            guard let own = own ?? Excerpt(of: query, in: item.masking(item.title)) else { continue }
            // One of the words may be in the item although it was a comment that had them all.
            let owesMatchToComment = try excerpts[item.key] != nil && !holdsWords(of: query, item)
            if !owesMatchToComment { excerpts[item.key] = own }
        }
        return excerpts
    }

    /// The first words of each item's text, for the items that have any to show.
    package func openingWords(of items: [StoredItem]) throws -> [ItemKey: String] {
        let byKey = Dictionary(items.map { ($0.key, $0) }) { first, _ in first }
        let ids = items.compactMap(\.ref?.id)
        var words: [ItemKey: String] = [:]
        try database.forEach(
            "SELECT t.*, i.key, i.base FROM items i JOIN texts t ON t.id = i.text WHERE i.id IN \(boundList: ids)"
        ) { row in
            guard var stored = byKey[ItemKey(row.text("key"))] else { return }
            stored.item.body = Body(ofItem: row)?.unlessDamaged
            words[stored.key] = OpeningWords.of(stored.item, masking: stored.masking)
        }
        return words
    }

    private func excerptsOfComments(matching query: Query, in items: [StoredItem]) throws -> [ItemKey: Excerpt] {
        let words = Query.any(query.soughtInComments)
        guard let expression = words.matchExpression else { return [:] }
        let comments = try tables.commentIndex.firstComments(matching: expression, in: items.compactMap(\.ref?.id))
        var excerpts: [ItemKey: Excerpt] = [:]
        for item in items {
            guard let entry = item.ref.flatMap({ comments[$0.id] }), let body = entry.comment.body else { continue }
            excerpts[item.key] = excerpt(of: body, from: item) { Excerpt(of: words, in: $0, of: entry) }
        }
        return excerpts
    }

    /// Of a match that is behind a warning, only the word that was sought is shown.
    private func excerpt(of body: Body, from item: StoredItem, matching match: (String) -> Excerpt?) -> Excerpt? {
        guard let found = match(PlainText.line(of: body)) else { return nil }
        let uncovered = ContentWarning.covers(item.item) ? "" : ContentWarning.uncoveredWords(of: body)
        guard let uncovered else { return found }
        return match(uncovered) ?? match("Behind a warning: " + found.match)
    }

    private func holdsWords(of query: Query, _ item: StoredItem) throws -> Bool {
        let condition = try QueryCompiler(tables: tables, lookup: .test).condition(for: .any(query.soughtInComments))
        return try database.exists("SELECT 1 FROM items i WHERE i.key = \(item.key) AND \(sql: condition)")
    }

    private func list(_ selection: Selection) throws -> Listed {
        let muted = selection.appliesMutes ? try tables.mutes().applying(to: selection, in: tables) : []
        let filter = try Filter(selection, wanted: wanted(in: selection), muted: muted, in: tables)
        if selection.isMixed { return try MixedListing(tables: tables, selection: selection, filter: filter).list() }
        let order: SortedListing<Access>.Order =
            switch (selection.order, selection.scope) {
            case (.top, _): .highestScore
            case (.new, _): .newest
            case (.old, _): .oldest
            case (_, .saved): .newestBookmark
            case (_, .history): .lastOpened
            default: .newest
            }
        return try SortedListing(tables: tables, selection: selection, filter: filter).list(by: order)
    }

    private func wanted(in selection: Selection) throws -> Query {
        try tables.filters.expandingViews(in: .all(selection.conditions))
    }
}
