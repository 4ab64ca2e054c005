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
        let canonical = page.first("link") { $0["rel"] == "canonical" }?["href"]
        guard let own = PagedAddress(address, mayEndIn: pageCount), !own.isFrontPage else { return nil }
        let aliases = [own, base.webAddress(canonical).flatMap { PagedAddress($0, mayEndIn: pageCount) }]

        let candidates = (page.all("link") + page.all("a")).compactMap { link -> (address: String, PagedAddress)? in
            guard link.name == "a" || link["rel"] == "next", let target = base.webAddress(link["href"]) else {
                return nil
            }
            // Without a word such as "page", a number may be another post's. Then the link must say what it is.
            let isOffered = link["rel"]?.tokens.contains("next") == true || link.text.trimmed == "\(pageCount + 1)"
            guard let paged = PagedAddress(target, mayEndIn: isOffered ? pageCount + 1 : nil) else { return nil }
            let isSameDocument = paged.host == own.host && aliases.contains { $0?.isSameDocument(as: paged) == true }
            return isSameDocument && paged.follows(own) ? (target.cut(at: "#")?.before ?? target, paged) : nil
        }
        // Further parameters ask for another order, or a view for printing.
        return candidates.min { ($0.1.number, $0.1.parameters.count) < ($1.1.number, $1.1.parameters.count) }?.address
    }
}

/// An address taken apart into the document that it names and the place in that document.
private struct PagedAddress {
    private static let pageWords: WordSet = "page paged pagenum pg seite pagina"
    /// The parameters that count posts and not pages.
    private static let offsetWords: WordSet = "start offset"
    private static let endings: WordSet = "html htm php"

    let host: String
    private(set) var pathWords: [String]
    /// The rest of the query, without sessions and tracking.
    private(set) var parameters: Set<String> = []
    private(set) var number = 1
    private var isOffset = false

    /// - Parameter bareNumber: A number that counts as the page's even if the path ends in it without a word.
    init?(_ text: String, mayEndIn bareNumber: Int?) {
        guard let address = WebAddress(text) else { return nil }
        host = address.site
        pathWords = address.path.plainWords
        if pathWords.last.map(Self.endings.contains) == true { pathWords.removeLast() }
        readPath(bareNumber: bareNumber)
        for parameter in (address.query ?? "").split(separator: "&") { read(String(parameter)) }
    }

    /// Whether it is a site's front page, whose further pages hold other posts.
    var isFrontPage: Bool { pathWords.isEmpty && parameters.isEmpty }

    func isSameDocument(as other: PagedAddress) -> Bool {
        pathWords == other.pathWords && parameters.isSubset(of: other.parameters)
    }

    func follows(_ other: PagedAddress) -> Bool { isOffset ? number > other.number : number == other.number + 1 }

    /// Takes the number from the end of `/flood/page/2`, `/flood/page2` or `/flood/2`.
    private mutating func readPath(bareNumber: Int?) {
        guard let last = pathWords.last, let stated = Int(last.removingPrefix("page") ?? last) else { return }
        let followsPageWord = pathWords.dropLast().last.map(Self.pageWords.contains) ?? false
        guard followsPageWord || last.hasPrefix("page") || (stated == bareNumber && stated > 1) else { return }
        guard stated < Int.max else { return }
        number = stated
        pathWords.removeLast(followsPageWord ? 2 : 1)
    }

    private mutating func read(_ parameter: String) {
        let (name, value) = parameter.cut(at: "=") ?? (parameter, "")
        if let stated = Int32(value), Self.pageWords.contains(name) || Self.offsetWords.contains(name) {
            number = Int(stated)
            isOffset = Self.offsetWords.contains(name)
        } else if name != "sid", !name.hasPrefix("utm_") {
            parameters.insert(parameter)
        }
    }
}
