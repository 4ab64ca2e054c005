import AggKit
import Support

/// Reads the items of a JSON API by a recipe's dotted paths.
struct JSONListing {
    typealias Part = PageRecipe.Part

    /// The paths that are tried for a part that a recipe leaves out, in order. Stored ids depend on them.
    static let usualPaths: [Part: [String]] = [
        .id: ["id", "guid", "uuid"],
        .title: ["title", "title.rendered", "headline", "name", "subject", "tag_name"],
        .link: ["html_url", "permalink", "link", "web_url", "url", "href"],
        .date: [
            "published_at", "publishedAt", "published", "date_published", "date_gmt", "date", "created_at", "createdAt",
            "created", "timestamp", "time",
        ],
    ]

    private let written: [Part: String]
    private let paths: [Part: [JSONPath]]

    init(_ selectors: [Part: String]) {
        written = selectors
        paths = Self.usualPaths.merging(selectors.mapValues { [$0] }) { $1 }.mapValues { $0.map(JSONPath.init) }
    }

    /// The page's items. An empty list is no error, since a list of incidents, say, is often empty.
    func page(from json: JSONValue, at address: String) throws -> Page {
        let rows = try rows(in: json)
        for part in Part.allCases where part != .select { try check(part, in: rows) }
        let found = rows.compactMap { row in item(from: row, at: address).map { (row: row, item: $0) } }
        var items = found.map(\.item)
        items.settleAmbiguousDates { values(of: .date, in: found[$0].row).compactMap(\.text) }
        guard rows.isEmpty || !items.isEmpty else {
            throw Self.failure("No item has a title.", "An item \(JSONValue.describe(rows)). Name the title's path.")
        }
        let site = WebAddress(address).map { $0.site + $0.path }
        let title = JSONPath("title").values(in: json).first?.text.flatMap(FeedText.looseTitle)
        return Page(title: title ?? site, items: ItemIdentity.distinguish(items))
    }

    private func rows(in json: JSONValue) throws -> [JSONValue] {
        let values = try follow(.select, from: [json], called: "The answer")
        let lists = values.compactMap(\.elements)
        if !lists.isEmpty { return lists.flatMap(\.self) }
        let isNull = !values.isEmpty && values.allSatisfy { if case .null = $0 { true } else { false } }
        if paths[.select]?.first?.takesEach == true, !isNull { return values }
        throw Self.failure("\(name(of: .select)) leads to no list.", "What is there \(JSONValue.describe(values)).")
    }

    /// Throws if the part's path works for no row. Single rows may lack a part.
    private func check(_ part: Part, in rows: [JSONValue]) throws {
        guard written[part] != nil else { return }
        let values = try follow(part, from: rows, called: "An item")
        let scalars = values.flatMap { $0.elements ?? [$0] }
        guard let example = scalars.lazy.compactMap(\.text).first else {
            guard scalars.contains(where: { $0.fields != nil }) else { return }
            let isList = values.contains { $0.elements != nil }
            let subject = isList ? "It leads to a list, and each of those" : "What is there"
            throw Self.failure("\(name(of: part)) leads to no text.", "\(subject) \(JSONValue.describe(scalars)).")
        }
        let isUnset = example == "0"
        if part == .date, !isUnset, !scalars.contains(where: { $0.date != nil }) {
            throw Self.failure(
                "\(name(of: part)) leads to `\(example.singleLine.shortened(to: 60))`, which is not clearly a date.",
                "Name another path, or leave the date out.")
        }
    }

    private func follow(_ part: Part, from starts: [JSONValue], called start: String) throws -> [JSONValue] {
        switch JSONPath(written[part] ?? JSONPath.whole).follow(from: starts) {
        case .reached(let values):
            return values
        case .lost(let path, let values):
            let place = path.isEmpty ? start : "`\(path)`"
            let isTopList = part == .select && path.isEmpty && values.first?.elements != nil
            let hint = isTopList ? ", which the path `\(JSONPath.whole)` names" : ""
            throw Self.failure("\(name(of: part)) matches nothing.", "\(place) \(JSONValue.describe(values))\(hint).")
        }
    }

    private func item(from row: JSONValue, at address: String) -> Item? {
        let text = values(of: .text, in: row).compactMap(\.text).joined(separator: "\n\n")
        let links = values(of: .link, in: row).compactMap(\.text).map {
            WebAddress.resolve($0.singleLine, against: address)
        }
        var item = Item(
            id: values(of: .id, in: row).compactMap(\.text).joined(separator: " ").singleLine,
            title: values(of: .title, in: row).first?.text.flatMap(FeedText.looseTitle),
            url: links.first { WebAddress($0) != nil },
            author: FeedText.byline(values(of: .author, in: row).compactMap { $0.text?.singleLine }),
            published: values(of: .date, in: row).first?.date,
            body: FeedText.isMarkup(text) ? .html(text) : .text(text))
        if item.url == nil { item.body?.base = address }
        return item.title == nil && item.body == nil ? nil : item
    }

    /// The values with text at the first of the part's paths that has any.
    private func values(of part: Part, in row: JSONValue) -> [JSONValue] {
        let found = paths[part, default: []].lazy.map { path in
            path.values(in: row).flatMap { $0.elements ?? [$0] }.filter { $0.text != nil }
        }
        return found.first { !$0.isEmpty } ?? []
    }

    private func name(of part: Part) -> String { "The path `\(written[part] ?? "")` (--\(part))" }

    private static func failure(_ problem: String, _ detail: String) -> AggError {
        AggError(.unreadable, problem + " " + detail, reason: .badSelectors)
    }
}
