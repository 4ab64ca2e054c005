import AggKit
import Parsing

/// Finds the next page of an article or a discussion.
///
/// `rel=next` is not enough, since blogs also use it for the next post. The address must be this page's own, with
/// the next number.
package enum Pagination {
    /// - Parameter pageCount: How many pages have been read, this one included.
    package static func next(after page: Element, at address: String, pageCount: Int) -> String? {
        let base = LinkBase(of: page, at: address)
        let canonical = base.webAddress(page.first("link") { $0["rel"] == "canonical" }?["href"])
        guard let own = PagedAddress(address, expectedPage: pageCount), !own.isFrontPage else { return nil }
        let aliases = [own, canonical.flatMap { PagedAddress($0, expectedPage: pageCount) }].compactMap(\.self)

        let links = page.all("link").filter { $0["rel"] == "next" } + page.all("a")
        let targets = links.compactMap { link in
            // Without a word such as "page", a number may be another post's. Then the link must say what it is.
            let isOffered = link["rel"]?.tokens.contains("next") == true || link.text.trimmed == "\(pageCount + 1)"
            return base.webAddress(link["href"]).flatMap {
                PagedAddress($0, expectedPage: isOffered ? pageCount + 1 : nil)
            }
        }
        let later = targets.filter { target in
            target.host == own.host && target.follows(own) && aliases.contains { $0.isSameDocument(as: target) }
        }
        // Further parameters ask for another order, or a view for printing.
        return later.min { ($0.number, $0.parameters.count) < ($1.number, $1.parameters.count) }?.text
    }

    /// Whether a request for a further page ended at that page, and was not redirected to another.
    package static func isSamePage(_ asked: String, _ answered: String) -> Bool {
        guard let asked = PagedAddress(asked, expectedPage: nil),
            let answered = PagedAddress(answered, expectedPage: nil)
        else { return false }
        return asked.host == answered.host && asked.pathWords == answered.pathWords && asked.number == answered.number
    }
}

/// An address taken apart into the document that it names and the place in that document.
private struct PagedAddress {
    private static let pageWords: WordSet = "page paged pagenum pg seite pagina"
    /// The parameters that count posts and not pages.
    private static let offsetWords: WordSet = "start offset"
    private static let endings: WordSet = "html htm php"

    /// The address without its fragment.
    let text: String
    let host: String
    private(set) var pathWords: [String]
    /// The rest of the query, without sessions and tracking.
    private(set) var parameters: Set<String> = []
    private(set) var number = 1
    private var isOffset = false

    /// - Parameter expectedPage: A number that counts as the page's without a word for it, as in `/flood/2` and `?p=2`.
    init?(_ text: String, expectedPage: Int?) {
        guard let address = WebAddress(text) else { return nil }
        self.text = text.cut(at: "#")?.before ?? text
        host = address.site
        pathWords = address.path.plainWords
        if pathWords.last.map(Self.endings.contains) == true { pathWords.removeLast() }
        readPath(expectedPage: expectedPage)
        for parameter in (address.query ?? "").split(separator: "&") {
            read(String(parameter), expectedPage: expectedPage)
        }
    }

    /// Whether it is a site's front page, whose further pages hold other posts.
    var isFrontPage: Bool { pathWords.isEmpty && parameters.isEmpty }

    func isSameDocument(as other: PagedAddress) -> Bool {
        pathWords == other.pathWords && parameters.isSubset(of: other.parameters)
    }

    func follows(_ other: PagedAddress) -> Bool { isOffset ? number > other.number : number == other.number + 1 }

    /// Takes the number from the end of `/flood/page/2`, `/flood/page2` or `/flood/2`.
    private mutating func readPath(expectedPage: Int?) {
        guard let last = pathWords.last, let stated = Int(last.removingPrefix("page") ?? last) else { return }
        let followsPageWord = pathWords.dropLast().last.map(Self.pageWords.contains) ?? false
        guard followsPageWord || last.hasPrefix("page") || (stated == expectedPage && stated > 1) else { return }
        guard stated < Int.max else { return }
        number = stated
        pathWords.removeLast(followsPageWord ? 2 : 1)
    }

    private mutating func read(_ parameter: String, expectedPage: Int?) {
        let (name, value) = parameter.cut(at: "=") ?? (parameter, "")
        // WordPress numbers its posts with `p`.
        let isExpected = name == "p" && Int(value) == expectedPage && expectedPage != 1
        if let stated = Int32(value), isExpected || Self.pageWords.contains(name) || Self.offsetWords.contains(name) {
            number = Int(stated)
            isOffset = Self.offsetWords.contains(name)
        } else if name != "sid", !name.hasPrefix("utm_") {
            parameters.insert(parameter)
        }
    }
}
