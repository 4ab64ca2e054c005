import AggKit
import Parsing
import Support

/// What a page says about itself to search engines and link previews.
struct PageMetadata {
    /// How many letters of a description must open a text.
    private static let openingLength = 40

    let title: String?
    let author: String?
    /// Each wording of the title, with or without the site's name.
    let titles: [String]
    let structuredData: StructuredData
    /// Whether the page says that it is an article.
    let isArticle: Bool
    /// The page's actual and canonical addresses.
    let addresses: [WebAddress]
    /// The first letters of each summary.
    private let descriptionOpenings: [[Character]]
    /// The hosts of the page's actual and canonical addresses, which differ for a mirror.
    private let hosts: Set<String>

    init(of page: Element, at address: String?) {
        func meta(_ name: String) -> String? {
            page.first("meta") { ($0["property"] ?? $0["name"]) == name }?["content"]?.singleLine.nonBlank
        }
        let windowTitle = page.first("title")?.text.singleLine.nonBlank
        titles = [meta("og:title"), windowTitle, meta("twitter:title")].compactMap(\.self)
        title = titles.first ?? page.first("h1")?.text.singleLine.nonBlank
        author = meta("author")
        structuredData = StructuredData(of: page, titles: titles)
        isArticle = structuredData.kind == .article || meta("og:type") == "article"
        descriptionOpenings = [meta("og:description"), meta("description")].compactMap { $0.map(Self.opening) }
        let canonical = page.first("link") { $0["rel"] == "canonical" }?["href"]
        let references = [address, canonical, meta("og:url")].compactMap(\.self)
        hosts = Set(references.compactMap(Self.host))
        addresses = references.compactMap { WebAddress(WebAddress.resolve($0, against: address)) }
    }

    /// Whether the page's summary begins as `text` does. It is often the article's first words.
    func describes(_ text: String) -> Bool { descriptionOpenings.contains(Self.opening(of: text)) }

    /// Whether a link leads to the page's own site.
    func isOnSite(_ reference: String) -> Bool {
        Self.host(of: reference).map(hosts.contains) ?? true
    }

    private static func opening(of text: String) -> [Character] {
        Array(text.lazy.filter(\.isLetter).prefix(openingLength))
    }

    private static func host(of reference: String) -> String? {
        let address = reference.hasPrefix("//") ? "https:" + reference : reference
        return WebAddress(address)?.site
    }
}
