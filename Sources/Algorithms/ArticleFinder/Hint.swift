import Parsing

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

    private static let commentWords: WordSet = """
        comment comments commentlist disqus reply replies respond kommentare comentarios commentaires commenti
        """
    private static let promotionWords: WordSet = """
        ad ads adsbygoogle adsense advert dfp sponsor sponsored outbrain taboola
        promo promotion cta newsletter subscribe subscription signup optin donate donation
        related yarpp recommended recommendations recirc recirculation trending popular
        """
    private static let galleryWords: WordSet = "gallery slideshow carousel slider lightbox swiper"
    private static let captionWords: WordSet = "caption credit credits"
    private static let furnitureWords: WordSet = """
        header masthead banner footer contentinfo sidebar complementary aside rail
        nav navbar navbox navigation menu breadcrumb pagination pager prev previous toolbar tools actions
        share sharing addthis addtoany social follow like likes rating print noprint
        byline author authors bio meta metadata postmeta date timestamp published updated tags categories
        cookie cookies consent gdpr popup modal copyright nocontent
        """
    private static let articleWords: WordSet = "article entry post story blog news"
    private static let bodyWords: WordSet = "body content text"
    private static let bodyNames: WordSet = "e-content gh-content markdown-body mw-parser-output field--name-body"

    init?(of element: Element) {
        if ["html", "body", "main"].contains(element.name) { return nil }
        if element["itemprop"]?.tokens.contains("articleBody") == true {
            self = .articleBody
            return
        }
        let names = ElementNames(of: element)
        let phrases = names.phrases
        let words = phrases.flatMap(\.self)
        if Self.commentWords.contains(anyOf: words) {
            self = .comments
        } else if Self.bodyNames.contains(anyOf: names.written) || phrases.contains(where: Self.namesArticleBody) {
            self = .articleBody
        } else if Self.promotionWords.contains(anyOf: words)
            || (element.name == "a" && phrases.contains(where: Self.namesReadMoreLink))
        {
            self = .promotion
        } else if Self.captionWords.contains(anyOf: words) {
            self = .caption
        } else if Self.galleryWords.contains(anyOf: words) {
            self = .gallery
        } else if Self.furnitureWords.contains(anyOf: words) || names.written.contains("widget") {
            self = .furniture
        } else {
            return nil
        }
    }

    var suggestsClutter: Bool { self != .articleBody && self != .caption }

    private static func namesReadMoreLink(_ words: [String]) -> Bool { words.starts(with: ["read", "more"]) }

    private static func namesArticleBody(_ words: [String]) -> Bool {
        guard let last = words.last, let beforeLast = words.dropLast().last else { return false }
        let isOfSomethingElse = promotionWords.contains(anyOf: words) || furnitureWords.contains(anyOf: words)
        return articleWords.contains(beforeLast) && bodyWords.contains(last) && !isOfSomethingElse
    }
}
