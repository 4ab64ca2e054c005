import AggKit
import FoundationEssentials
import ListFinder
import Parsing
import Support

/// Reads the items of a web page by a recipe's selectors.
struct HTMLListing {
    typealias Part = PageRecipe.Part

    private let selectors: [Part: String]
    /// Limits the work of all selectors on all rows together.
    private let budget = SelectorBudget()

    init(_ selectors: [Part: String]) { self.selectors = selectors }

    /// The selectors of the page's list of posts.
    static func selectors(in document: Element, at address: String) throws -> [Part: String]? {
        guard let list = try PostList.find(in: document, at: address) else { return nil }
        let parts: [Part: String?] = [
            .select: list.rows, .title: list.title, .link: list.link, .date: list.date, .text: list.text, .id: list.id,
        ]
        return parts.compactMapValues(\.self)
    }

    /// The page's items. It is an error if a selector matches nothing.
    func page(from document: Element, at address: String) throws -> Page {
        guard selectors[.select] != JSONPath.whole else {
            throw AggError(.unreadable, "The answer is not JSON.", remedy: "Check the address.")
        }
        let base = LinkBase(of: document, at: address)
        let rows = try rows(in: document)
        let partSelectors = selectors.filter { $0.key != .select && !($0.key == .link && linksToOwnPlace) }
        var unmatched = Set(partSelectors.keys).union(rows.isEmpty ? [.select] : [])
        let nexts = rows.dropFirst().map(\.found.element) + [nil]
        let found = try zip(rows, nexts).compactMap { row, next -> (item: Item, time: Found?)? in
            var parts: [Part: Found] = [:]
            for (part, selector) in partSelectors {
                parts[part] = try part == .text ? row.text(selector, before: next) : row.first(selector)
            }
            unmatched.subtract(parts.keys)
            let time = parts[.date] ?? row.found.element?.first("time").map(Found.init)
            return item(row: row.found, parts: parts, time: time, base: base, page: address).map { ($0, time) }
        }
        var items = found.map(\.item)
        items.settleAmbiguousDates { found[$0].time?.writtenDates ?? [] }
        if let part = Part.allCases.first(where: unmatched.contains) { throw matchesNothing(part) }
        guard !items.isEmpty else { throw matchesNothing(.select) }
        let title = document.first("title")?.text.singleLine.nonBlank
        return Page(title: title, site: address, items: ItemIdentity.distinguish(items))
    }

    private var linksToOwnPlace: Bool { selectors[.link] == PostList.ownPlace }

    private func matchesNothing(_ part: Part) -> AggError {
        AggError(
            .unreadable, "The selector `\(selectors[part] ?? "")` (--\(part)) matches nothing on the page.",
            remedy: "The page may have changed.", reason: .badSelectors)
    }

    private func item(row: Found, parts: [Part: Found], time: Found?, base: LinkBase, page: String) -> Item? {
        if selectors[.title] != nil, parts[.title] == nil { return nil }
        let headline = row.element?.descendants.first { ["h1", "h2", "h3", "h4"].contains($0.name) }.map(Found.init)
        let firstLink = row.anchor.flatMap { $0.isSelfLinkMark ? nil : Found($0) }
        let heading = parts[.title] ?? headline ?? firstLink ?? row
        guard let title = heading.line.nonBlank ?? heading.text.singleLine.nonBlank else { return nil }
        let link = parts[.link].flatMap { $0.element == nil ? $0.text : $0.anchor?["href"] }
        let href = link ?? (heading.anchor ?? row.anchor)?["href"]
        var item = Item(
            id: parts[.id]?.line ?? "", title: title,
            url: linksToOwnPlace ? heading.place(in: row, on: page) : href.map(base.resolve),
            author: parts[.author]?.text.singleLine.nonBlank, published: time?.date ?? spareDate(of: row),
            body: parts[.text]?.body)
        item.body?.base = base.address
        if item.id.isEmpty, item.url == nil, !linksToOwnPlace {
            var named = item
            named.title = heading.text.singleLine
            named.published = time?.dateForID
            item.id = ItemIdentity.fallbackID(of: named)
            item.hasOwnID = false
        }
        return item
    }

    /// A date found without the selector: elsewhere in a featured post, or beside a bare link in a hand-written index.
    private func spareDate(of row: Found) -> Date? {
        if selectors[.date] != nil { return row.element?.standaloneDate }
        return row.element?.name == "a" ? row.element?.dateOnItsLine : nil
    }

    private func rows(in document: Element) throws -> [HTMLRow] {
        let selector = selectors[.select] ?? ""
        guard HTMLRow.isXPath(selector) else {
            let matches = try Selector(selector).matches(in: document, budget: budget)
            return matches.map { HTMLRow(found: Found($0), budget: budget) }
        }
        let namesTableBody = selectors.values.contains { $0.contains("tbody") }
        let page = try XPathPage(document, hasImpliedTableBodies: namesTableBody)
        return try page.matches(selector, budget: budget).map { match in
            HTMLRow(found: Found(match), budget: budget, origin: .init(page: page, match: match))
        }
    }
}
