import AggKit
import ArticleFinder
import Parsing
import Support

/// Fetches whatever a link leads to, and reads it: a page with its further pages, plain text, Markdown or a PDF.
struct ArticleFetcher {
    private enum Format {
        case page, pdf, markdown, plainText
    }

    private static let mostPages = 10
    private static let mostRedirects = 3
    private static let markdownTypes = ["text/markdown", "text/x-markdown"]
    private static let markdownEndings = [".md", ".markdown"]

    let web: SourceClient

    func article(at url: String) async throws -> Article {
        try await article(at: url, redirectsLeft: Self.mostRedirects)
    }

    private func article(at url: String, redirectsLeft: Int) async throws -> Article {
        let response = try await fetch(url)
        let address = response.url.withoutCredentials
        switch try Self.format(of: response) {
        case .pdf:
            // A download often redirects to an address that is signed, and that soon expires.
            return try await PDFConverter().article(in: response.body, at: url.withoutCredentials)
        case .markdown:
            return try Article(markdown: Self.text(of: response), address: address)
        case .plainText:
            return Article(plainText: Self.text(of: response))
        case .page:
            let page = try Self.page(of: response)
            guard let target = PageRedirect.target(of: page, at: address) else {
                return try await wholeArticle(beginningWith: page, at: address)
            }
            guard redirectsLeft > 0 else {
                throw AggError(.unreadable, "The page only leads on to others that do the same.", reason: .noArticle)
            }
            return try await article(at: target, redirectsLeft: redirectsLeft - 1)
        }
    }

    /// Follows the article from page to page. If that has to stop early, the text ends with a link to the rest.
    private func wholeArticle(beginningWith firstPage: Element, at firstAddress: String) async throws -> Article {
        var article = Article(page: firstPage, address: firstAddress)
        guard !article.sections.isEmpty else { return article }
        var next = Pagination.next(after: firstPage, at: firstAddress, pageCount: 1)
        for pageCount in 2...Self.mostPages {
            guard let address = next, let page = try? await furtherPage(at: address) else { break }
            let part = Article(page: page, address: address)
            guard !part.sections.isEmpty else { break }
            // A page that repeats the article has only further comments.
            let goesOn = article.append(part)
            next = goesOn ? Pagination.next(after: page, at: address, pageCount: pageCount) : nil
        }
        try Task.checkCancellation()
        if let next { article.noteContinuation(at: next) }
        return article
    }

    /// Returns `nil` if the site answers with something else, such as an offer to subscribe.
    private func furtherPage(at address: String) async throws -> Element? {
        let response = try await fetch(address)
        guard Pagination.isSamePage(address, response.url), try Self.format(of: response) == .page else { return nil }
        return try Self.page(of: response)
    }

    private func fetch(_ url: String) async throws -> HTTPResponse {
        let request = HTTPRequest(url, headers: ["Accept": "text/html, application/xhtml+xml, */*;q=0.5"])
        return try await web.send(request).requiringSuccess()
    }

    private static func format(of response: HTTPResponse) throws -> Format {
        if PDFConverter.recognizes(response.body) { return .pdf }
        let type = response.headers["content-type"]?.bareMediaType.nonBlank
        let beginsWithTag = response.body.first { !$0.isSpace } == UInt8(ascii: "<")
        if type?.contains("html") ?? beginsWithTag { return .page }

        // Hosts of source code serve every file as plain text.
        let path = WebAddress(response.url)?.path.lowercased() ?? ""
        let isNamedAsMarkdown = markdownEndings.contains(where: path.hasSuffix)
        let isUnspecific = type == nil || type == "text/plain" || type == "application/octet-stream"
        if type.map(markdownTypes.contains) == true || (isNamedAsMarkdown && isUnspecific) { return .markdown }
        if let type, type.hasPrefix("text/"), type != "text/xml", type != "text/rtf" { return .plainText }
        let instead = type.map { " but \($0.singleLine)" } ?? ""
        throw AggError(.unreadable, "The link is not a page, a text or a PDF\(instead).", reason: .noArticle)
    }

    private static func page(of response: HTTPResponse) throws -> Element {
        try Document.page(response.body, charset: charset(of: response))
    }

    private static func text(of response: HTTPResponse) -> String {
        String(decoding: DecodedText(response.body, charset: charset(of: response)).utf8, as: UTF8.self)
    }

    private static func charset(of response: HTTPResponse) -> String? {
        Encoding.charset(inContentType: response.headers["content-type"]?.lowercased())
    }
}
