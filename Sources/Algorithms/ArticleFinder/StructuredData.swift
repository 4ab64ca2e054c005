import AggKit
import FoundationEssentials
import Parsing
import Support

/// What a page says in schema.org's vocabulary, as JSON-LD or as microdata.
struct StructuredData {
    enum Kind {
        case article, discussion
    }

    /// An object of JSON-LD. Any of its fields may hold one value or a list.
    private struct Thing: Decodable {
        enum CodingKeys: String, CodingKey {
            case type = "@type"
            case graph = "@graph"
            case mainEntity, headline, articleBody
        }

        @Lenient var type: OneOrMany<String>?
        @Lenient var graph: OneOrMany<Thing>?
        @Lenient var mainEntity: OneOrMany<Thing>?
        @Lenient var headline: String?
        @Lenient var articleBody: String?

        /// Itself, and the things that it says the page is about.
        var subjects: [Thing] { [self] + ((graph?.values ?? []) + (mainEntity?.values ?? [])).flatMap(\.subjects) }
    }

    private struct OneOrMany<Value: Decodable>: Decodable {
        let values: [Value]

        init(from decoder: any Decoder) throws {
            let isList = (try? decoder.unkeyedContainer()) != nil
            values = isList ? try [Value](from: decoder) : [try Value(from: decoder)]
        }
    }

    private static let discussionTypes: WordSet = "DiscussionForumPosting QAPage"

    /// What the page says that it is, if it says either.
    let kind: Kind?
    /// The text of the page's article. Some sites give it as HTML.
    let articleBody: String?

    /// - Parameter titles: The page's titles, which tell its own article from others that the data describes.
    init(of page: Element, titles: [String]) {
        let scripts = page.all("script").filter { $0["type"] == "application/ld+json" }
        let documents = scripts.compactMap {
            try? JSONDecoder().decode(OneOrMany<Thing>.self, from: Data($0.textBytes))
        }
        let things = documents.flatMap(\.values).flatMap(\.subjects)
        let titleWords = Set(titles.flatMap(\.plainWords))
        let own = things.filter { thing in
            let words = thing.headline?.plainWords ?? []
            return 2 * words.count(where: titleWords.contains) >= words.count
        }
        articleBody = own.lazy.compactMap { $0.articleBody?.nonBlank }.first

        let typeNames = things.flatMap { $0.type?.values ?? [] } + page.descendants.compactMap { $0["itemtype"] }
        let types = typeNames.compactMap { $0.split(separator: "/").last.map(String.init) }
        if Self.discussionTypes.contains(anyOf: types) {
            kind = .discussion
        } else if types.contains(where: { $0.hasSuffix("Article") || $0.hasSuffix("BlogPosting") }) {
            kind = .article
        } else {
            kind = nil
        }
    }

    /// An ``articleBody`` as HTML. It should be plain text, but publishers leave tags and entities in it.
    static func html(ofBody body: String, base: LinkBase?) -> String? {
        if body.contains("</p>") || body.contains("<br") { return try? Document.fragment(body).innerHTML(base: base) }
        let paragraphs = Entities.decode(body).lines.compactMap(\.nonBlank)
        return paragraphs.map { "<p>\(BareAddresses.html(of: $0))</p>" }.joined()
    }
}
