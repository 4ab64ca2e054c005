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
        let lastRef = Ref(id: try database.integer("SELECT max(id) FROM items") ?? 0)
        return ItemPage(items: items, next: isFull ? listed.cursor : nil, lastRef: lastRef)
    }

    /// How many rows ``page(_:)`` would give.
    package func count(_ selection: Selection) throws -> Int {
        try list(selection).candidates.dropFirst(selection.offset).count
    }

    /// The keys of the rows that ``page(_:)`` would give.
    package func keys(_ selection: Selection) throws -> [ItemKey] {
        try list(selection).candidates.dropFirst(selection.offset).compactMap { candidate in
            try database.text("SELECT key FROM items WHERE id = \(candidate.position.id)").map(ItemKey.init)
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
        guard try wanted(in: selection).searchesText || muted(in: selection)?.searchesText == true else { return false }
        return try tables.index.backlog() > 0
    }

    /// Where each item's text matches the query.
    package func excerpts(of query: Query, in items: [StoredItem]) throws -> [ItemKey: Excerpt] {
        let query = try tables.filters.expandingViews(in: query)
        guard !query.soughtTexts.isEmpty else { return [:] }
        var excerpts: [ItemKey: Excerpt] = [:]
        for item in items {
            let texts = try [tables.items.body(of: item.key), tables.articles.article(of: item.key), .text(item.title)]
            for case let text? in texts where excerpts[item.key] == nil {
                excerpts[item.key] = Excerpt(of: query, in: PlainText.line(of: text))
            }
        }
        return excerpts
    }

    private func list(_ selection: Selection) throws -> Listed {
        let filter = try filter(for: selection)
        let order: SortedListing<Access>.Order
        switch (selection.order, selection.scope) {
        case (nil, .saved), (.mix, .saved): order = .newestBookmark
        case (nil, .everything), (.new, _): order = .newest
        case (.top, _): order = .highestScore
        case (nil, _), (.mix, _): return try MixedListing(tables: tables, selection: selection, filter: filter).list()
        }
        return try SortedListing(tables: tables, selection: selection, filter: filter).list(by: order)
    }

    private func filter(for selection: Selection) throws -> Filter {
        let wanted = try wanted(in: selection)
        let gathers = wanted.searchesText || selection.limit == nil
        var conditions = [try QueryCompiler(tables: tables, lookup: .gather).condition(for: wanted)]
        if let muted = try muted(in: selection) {
            let compiler = QueryCompiler(tables: tables, lookup: gathers ? .gather : .probe)
            conditions.append(try compiler.condition(for: .not(muted)))
        }
        return Filter(condition: .all(conditions), gathers: gathers)
    }

    private func wanted(in selection: Selection) throws -> Query {
        try tables.filters.expandingViews(in: .all(selection.conditions))
    }

    private func muted(in selection: Selection) throws -> Query? {
        let mutes = selection.appliesMutes ? try tables.filters.mutes() : []
        return mutes.isEmpty ? nil : try tables.filters.expandingViews(in: .any(mutes.map(Query.init)))
    }
}
