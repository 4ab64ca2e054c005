import AggKit
import FoundationEssentials
import Markup
import Support

/// How to read a web page as a feed: a selector for its rows, and selectors for the parts of a row.
///
/// Each is CSS, or XPath if it begins with `/`, `./`, `(` or `@`.
package struct PageRecipe: Sendable, Hashable {
    package enum Part: String, Sendable, CaseIterable {
        case select, title, link, date, author, text
    }

    private struct Reading {
        let page: Page
        /// The first part whose selector matched nothing.
        let unmatched: Part?
    }

    package var url: String
    package var selectors: [Part: String]

    package init(url: String, selectors: [Part: String]) {
        self.url = url
        self.selectors = selectors
    }

    /// Reads the recipe back from what follows `page:` in its ``feedID``.
    init(feed: String) throws {
        let words = ShellWords.split(feed)
        self.init(url: words.first ?? "", selectors: [:])
        for (flag, value) in zip(words, words.dropFirst()) {
            if let part = flag.removingPrefix("--").flatMap(Part.init) { selectors[part] = value }
        }
        guard selectors[.select] != nil else {
            throw AggError(.misuse, "A page needs a selector for its items.", reason: .badSelectors)
        }
    }

    /// The whole recipe as a feed id, so that it travels through OPML and sync like any other.
    package var feedID: String {
        let flags = Part.allCases.flatMap { part in selectors[part].map { ["--" + part.rawValue, $0] } ?? [] }
        return "page:" + ShellWords.join([url] + flags)
    }

    /// Reads the page as it is written or, if a selector then matches nothing, as a browser shows it.
    ///
    /// That order keeps the items of a stored recipe such as `table > tr`, which no browser would match.
    func page(from response: HTTPResponse) throws -> Page {
        let written = try read(response, implying: [])
        guard let missingAsWritten = written.unmatched else { return written.page }
        let shown = try read(response, implying: .all)
        guard let missingAsShown = shown.unmatched else { return shown.page }
        // The reading that found rows knows better what is wrong.
        let part = missingAsShown == .select ? missingAsWritten : missingAsShown
        throw AggError(
            .unreadable, "The selector `\(selectors[part] ?? "")` (--\(part)) matches nothing on the page.",
            remedy: "The page may have changed.", reason: .badSelectors)
    }

    private func read(_ response: HTTPResponse, implying tags: ImpliedTags) throws -> Reading {
        let document = try Document.html(response.body, charset: response.charset, implying: tags)
        let base = WebAddress.resolve(document.first("base")?["href"] ?? "", against: response.url)
        let rows = try rows(in: document, response: response, implying: tags)
        var unmatched = Set(selectors.keys).subtracting(rows.isEmpty ? [] : [.select])
        let items = try rows.compactMap { row -> Item? in
            var parts: [Part: Found] = [:]
            for (part, selector) in selectors where part != .select { parts[part] = try row.first(selector) }
            unmatched.subtract(parts.keys)
            return item(row: row.found, parts: parts, base: base)
        }
        let title = document.first("title")?.text.singleLine.nonBlank
        return Reading(
            page: Page(title: title, items: ItemIdentity.distinguish(items)),
            unmatched: Part.allCases.first(where: unmatched.contains) ?? (items.isEmpty ? .select : nil))
    }

    private func item(row: Found, parts: [Part: Found], base: String) -> Item? {
        if selectors[.title] != nil, parts[.title] == nil { return nil }
        let headline = row.element?.descendants.first { ["h1", "h2", "h3", "h4"].contains($0.name) }.map(Found.init)
        let heading = parts[.title] ?? headline ?? row.anchor.map(Found.init) ?? row
        let link = parts[.link].flatMap { $0.element == nil ? $0.text : $0.anchor?["href"] }
        let href = link ?? (heading.anchor ?? row.anchor)?["href"]
        let time = parts[.date] ?? row.element?.first("time").map(Found.init)
        guard let title = heading.text.singleLine.nonBlank else { return nil }
        return Item(
            id: "", title: title, url: href.map { WebAddress.resolve($0, against: base) },
            author: parts[.author]?.text.singleLine.nonBlank, published: time?.date,
            body: parts[.text].flatMap { .html($0.element?.innerHTML()) ?? .text($0.text) })
    }

    private func rows(in document: Element, response: HTTPResponse, implying tags: ImpliedTags) throws -> [Row] {
        let selector = selectors[.select] ?? ""
        guard Self.isXPath(selector) else {
            return try Selector(selector).matches(in: document).map { Row(found: Found($0)) }
        }
        let page = try XPathPage(response.body, charset: response.charset, implying: tags)
        return try page.matches(selector).map { Row(found: try Found($0), origin: Row.Origin(page: page, match: $0)) }
    }

    fileprivate static func isXPath(_ selector: String) -> Bool {
        ["/", "./", "../", "(", "@"].contains { selector.hasPrefix($0) }
    }
}

/// What a selector found: an element, or the bare text that XPath can give.
private struct Found {
    let element: Element?
    let text: String

    init(_ element: Element) {
        self.element = element
        text = element.text
    }
    init(_ match: XPathPage.Match) throws {
        element = try match.element()
        text = match.text
    }

    var anchor: Element? {
        guard let element else { return nil }
        if element["href"] != nil { return element }
        return element.first("a") { $0["href"] != nil } ?? element.ancestors.first { $0.name == "a" }
    }

    var date: Date? {
        [element?["datetime"], element?.first("time")?["datetime"], element?["title"], text.singleLine].lazy
            .compactMap { $0.flatMap(Date.init(lenient:)) }.first
    }
}

private struct Row {
    /// Where XPath found the row, which is where it looks for the row's parts.
    struct Origin {
        let page: XPathPage
        let match: XPathPage.Match
    }

    let found: Found
    var origin: Origin?

    func first(_ selector: String) throws -> Found? {
        guard PageRecipe.isXPath(selector) else {
            let selector = try Selector(selector)
            guard let element = found.element else { return nil }
            if let inner = selector.matches(in: element).first { return Found(inner) }
            return selector.describes(element) ? Found(element) : nil
        }
        guard let origin else {
            throw AggError(
                .misuse, "`\(selector)` is XPath but the selector of the items is CSS.", remedy: "Write both as XPath.")
        }
        return try origin.page.matches(selector, in: origin.match).first.map(Found.init)
    }
}
