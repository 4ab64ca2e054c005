import AggKit

/// What an element's tag, role, class or id suggests that it is.
///
/// Names mislead: a wrapper is called after the sidebar beside it, and a section after its subject. So a hint shifts
/// the odds, and needs other evidence to remove anything that an author could have written.
enum Hint {
    case articleBody
    case comments
    /// An advertisement, or an invitation to subscribe or to read something else.
    case promotion
    case gallery
    case caption
    /// What a site puts around each article: bylines, tags, share buttons, sidebars.
    case furniture

    private static let commentWords: Vocabulary = """
        comment comments commentlist disqus reply replies respond kommentare comentarios commentaires commenti
        """
    private static let promotionWords: Vocabulary = """
        ad ads adsbygoogle adsense advert dfp sponsor sponsored outbrain taboola
        promo promotion cta newsletter subscribe subscription signup optin donate donation
        related yarpp recommended recommendations recirc recirculation trending popular
        """
    private static let galleryWords: Vocabulary = "gallery slideshow carousel slider lightbox swiper"
    private static let captionWords: Vocabulary = "caption credit credits"
    private static let furnitureWords: Vocabulary = """
        header masthead banner footer contentinfo sidebar complementary aside rail
        nav navbar navbox navigation menu breadcrumb pagination pager prev previous toolbar tools actions
        share sharing addthis addtoany social follow like likes rating print noprint
        byline author authors bio meta metadata postmeta date timestamp published updated tags categories
        cookie cookies consent gdpr popup modal copyright nocontent
        """
    private static let articleWords: Vocabulary = "article entry post story blog news"
    private static let bodyWords: Vocabulary = "body content text"
    private static let bodyNames: Vocabulary = "e-content gh-content markdown-body mw-parser-output field--name-body"
    /// Words that are also found run together with others, as in `sharedaddy` and `photogallery`.
    private static let stems = "advert breadcrumb byline caption gallery newsletter related share sidebar social".tokens
    /// What follows these is the element's state or subject, as in `has-sidebar` and WordPress's `tag-cookies`.
    private static let qualifiers: Vocabulary = "has is no not non with without tag category"

    init?(of element: Element) {
        if ["html", "body", "main"].contains(element.name) { return nil }
        if element["itemprop"]?.tokens.contains("articleBody") == true {
            self = .articleBody
            return
        }
        let names = Self.names(of: element)
        let phrases = names.map(Self.phrase)
        let words = phrases.flatMap(\.self)
        if Self.commentWords.contains(anyOf: words) {
            self = .comments
        } else if Self.bodyNames.contains(anyOf: names) || phrases.contains(where: Self.namesArticleBody) {
            self = .articleBody
        } else if Self.promotionWords.contains(anyOf: words) {
            self = .promotion
        } else if Self.captionWords.contains(anyOf: words) {
            self = .caption
        } else if Self.galleryWords.contains(anyOf: words) {
            self = .gallery
        } else if Self.furnitureWords.contains(anyOf: words) || names.contains("widget") {
            self = .furniture
        } else {
            return nil
        }
    }

    var suggestsClutter: Bool { self != .articleBody && self != .caption }

    /// The words by which an element's tag, role, classes and id say what it is.
    static func words(naming element: Element) -> [String] { names(of: element).flatMap(phrase) }

    private static func phrase(of name: String) -> [String] {
        words(in: name).prefix { !qualifiers.contains($0) }.map(stem)
    }

    private static func names(of element: Element) -> [String] {
        let id = element.isNamedAfterItsHeading ? nil : element["id"]
        let values = [element.name, element["class"], id, element["role"], element["itemprop"]]
        // Utility classes such as `md:top-[var(--header)]` describe looks.
        return values.flatMap { $0?.tokens ?? [] }.filter { !$0.utf8.contains { $0 == ":" || $0 == "[" } }
    }

    private static func namesArticleBody(_ words: [String]) -> Bool {
        guard let last = words.last, let beforeLast = words.dropLast().last else { return false }
        let isOfSomethingElse = promotionWords.contains(anyOf: words) || furnitureWords.contains(anyOf: words)
        return articleWords.contains(beforeLast) && bodyWords.contains(last) && !isOfSomethingElse
    }

    private static func stem(of word: String) -> String {
        stems.first { word.hasPrefix($0) || word.hasSuffix($0) } ?? word
    }

    /// The words of `share-bar`, `share_bar` or `shareBar`.
    private static func words(in name: String) -> [String] {
        var spaced: [UInt8] = []
        var followsSmallLetter = false
        for byte in name.utf8 {
            let isCapital = byte != byte.lowercased
            if isCapital, followsSmallLetter { spaced.append(UInt8(ascii: " ")) }
            spaced.append(byte.isAlphanumeric ? byte.lowercased : UInt8(ascii: " "))
            followsSmallLetter = byte.isLetter && !isCapital
        }
        return String(decoding: spaced, as: UTF8.self).tokens
    }
}

extension Element {
    /// Whether its id is only its heading's words, as Sphinx and Pandoc write them.
    fileprivate var isNamedAfterItsHeading: Bool {
        guard isSection, let id = self["id"] else { return false }
        guard let heading = children.first(where: \.isHeading) else { return false }
        let longestHeading = 200
        let words = String(decoding: heading.textBytes.prefix(longestHeading), as: UTF8.self).plainWords
        return words.joined().hasSuffix(id.plainWords.joined())
    }
}
