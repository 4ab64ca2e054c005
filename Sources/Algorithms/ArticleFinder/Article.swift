import AggKit
import Parsing

/// The main text of a web page or a document, without its menus, comments and advertisements.
package struct Article: Sendable {
    /// A page with less text than this has no article.
    private static let shortestLength = 100
    /// A page's own text is only a summary if its structured data holds this many times as much.
    private static let summaryFactor = 3

    package let title: String?
    package let author: String?
    /// The text as HTML: one section for an article, and one for each post of a discussion.
    package private(set) var sections: [String]

    /// The longest paragraph of each page, by which a page that repeats the article is known.
    private var keyParagraphs: Set<String> = []

    /// `nil` when the page has no article.
    package var body: Body? { sections.isEmpty ? nil : .html("<div>\(sections.joined())</div>") }

    init(title: String?, author: String? = nil, sections: [String]) {
        self.title = title
        self.author = author
        self.sections = sections
    }

    /// - Parameter address: Where the page was found, after any redirects. The body's links and pictures are made
    ///   absolute against it, or against the page's `<base>`.
    package init(page: Element, address: String? = nil) {
        let metadata = PageMetadata(of: page, at: address)
        let survey = PageSurvey(of: page, metadata: metadata)
        let base = address.map { LinkBase(of: page, at: $0) }
        if let thread = ForumThread(in: survey) {
            self.init(title: metadata.title, author: thread.author, sections: thread.sections(base: base))
        } else {
            let text = Self.mainText(in: survey)
            let html = Self.declaredHTML(in: metadata, replacing: text, base: base) ?? text?.html(base: base)
            self.init(title: metadata.title, author: metadata.author, sections: html.map { [$0] } ?? [])
            keyParagraphs = Set([text?.paragraphs.max { $0.length < $1.length }?.text].compactMap(\.self))
        }
    }

    /// Adds the text of the article's next page, but for what that repeats, such as the question above its answers.
    ///
    /// - Returns: Whether there was anything new.
    package mutating func append(_ next: Article) -> Bool {
        guard keyParagraphs.isDisjoint(with: next.keyParagraphs) else { return false }
        keyParagraphs.formUnion(next.keyParagraphs)
        let known = Set(sections)
        let added = next.sections.filter { !known.contains($0) }
        sections += added
        return !added.isEmpty
    }

    /// Ends the text with a link to the rest, so that a part is not taken for the whole.
    package mutating func noteContinuation(at address: String) {
        let link = address.escapedForMarkup
        sections.append("<hr><p><em>This is not the end. It continues at <a href=\"\(link)\">\(link)</a></em></p>")
    }

    private static func mainText(in survey: PageSurvey) -> MainText? {
        guard let text = MainText(in: survey), text.length >= shortestLength else { return nil }
        return Impostor.isTakenForArticle(text, in: survey) ? nil : text
    }

    /// The text in the page's structured data, if the page itself shows at most a summary of it.
    private static func declaredHTML(in metadata: PageMetadata, replacing text: MainText?, base: LinkBase?) -> String? {
        guard let declared = metadata.structuredData.articleBody else { return nil }
        let length = Paragraph.length(of: ArraySlice(declared.utf8))
        guard length >= max(shortestLength, summaryFactor * (text?.length ?? 0)) else { return nil }
        return StructuredData.html(ofBody: declared, base: base)
    }
}
