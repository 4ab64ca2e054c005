import AggKit
import FoundationEssentials
import ListFinder
import Parsing
import Support

/// A match of a recipe's `--select`, from which its other selectors start.
struct HTMLRow {
    /// The XPath match of the row, from which the selectors of its parts start.
    struct Origin {
        let page: XPathPage
        let match: XPathPage.Match
    }

    let found: Found
    let budget: SelectorBudget
    var origin: Origin?

    static func isXPath(_ selector: String) -> Bool {
        ["/", "./", "../", "(", "@"].contains { selector.hasPrefix($0) }
    }

    func first(_ selector: String) throws -> Found? {
        guard Self.isXPath(selector) else {
            return try found.element.flatMap { try Selector(selector).part(of: $0, budget: budget) }.map(Found.init)
        }
        if let origin {
            return try origin.page.matches(selector, in: origin.match, budget: budget).first.map(Found.init)
        }
        guard let name = selector.removingPrefix("@"), name.utf8.allSatisfy({ $0.isAlphanumeric || $0 == "-" }) else {
            throw AggError(
                .misuse, "`\(selector)` is XPath but the selector of the items is CSS.", remedy: "Write both as XPath.")
        }
        return found.element?[name.lowercased()].map { Found(text: $0) }
    }

    /// As ``first(_:)``, but a selector that ends in `~ *` takes all that follows, up to the `next` row.
    func text(_ selector: String, before next: Element?) throws -> Found? {
        guard selector.hasSuffix(PostList.allFollowing), !Self.isXPath(selector) else { return try first(selector) }
        let head = String(selector.dropLast(PostList.allFollowing.count)).nonBlank
        let start = try head.map(first) ?? found
        guard let html = start?.element?.followingHTML(before: next).nonBlank else { return nil }
        return Found(html: html)
    }
}

/// What a selector found: an element, the bare text that XPath can give, or a stretch of the page.
struct Found {
    var element: Element?
    var text = ""
    var html: String?

    var line: String { element?.titleText ?? text.singleLine }

    var body: Body? { .html(html ?? element?.innerHTML()) ?? .text(text) }

    var anchor: Element? {
        guard let element else { return nil }
        if element["href"] != nil { return element }
        return element.first("a") { $0["href"] != nil } ?? element.ancestors.first { $0.name == "a" }
    }

    var date: Date? { element.map(\.statedDate) ?? Date(within: text) }

    /// The texts that may be its date: its attributes, its whole line and each word of that.
    var writtenDates: [String] { [element?["datetime"], element?["title"], line].compactMap(\.self) + line.tokens }

    /// The date read from a whole attribute or the whole text. Keep it as it is: ids of linkless items depend on it.
    var dateForID: Date? {
        [element?["datetime"], element?.first("time")?["datetime"], element?["title"], text.singleLine].lazy
            .compactMap { $0.flatMap(Date.init(lenient:)) }.first
    }

    /// The page's address with the anchor of this title in `row`, such as `/changes#v2`, if there is an anchor.
    func place(in row: Found, on page: String) -> String? {
        guard let fragment = row.element.flatMap({ element?.fragment(in: $0) }) else { return nil }
        return WebAddress.resolve("#" + fragment.singleLine, against: page)
    }
}

extension Found {
    init(_ element: Element) { self.init(element: element, text: element.text) }

    init(_ match: XPathPage.Match) { self.init(element: match.element, text: match.text) }
}
