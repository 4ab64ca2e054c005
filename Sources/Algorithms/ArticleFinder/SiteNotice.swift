import AggKit
import Parsing

/// Recognises what a site shows in place of a page: a refusal, a challenge or a request for consent.
///
/// An article may be about the same things, so the words alone are not enough.
enum SiteNotice {
    private static let longestRefusal = 900
    private static let longestConsentText = 3000
    /// Why a site will not or cannot show the page.
    private static let obstacles = StockPhrase.phrases(
        """
        enable javascript, javascript is disabled, javascript is required, javascript must be enabled,
        turn on javascript, requires javascript, javascript is not available, enable cookies,
        you are human, you are a human, you re not a bot, not a robot, are you a robot, checking your browser,
        unusual traffic, security service to protect, access denied, you have been blocked, ad blocker,
        for maintenance, some maintenance, planned maintenance, scheduled maintenance, temporarily unavailable,
        page not found, browser is not supported, browser is no longer supported, unsupported browser,
        log in to continue, sign in to continue, not available in your country, not available in your region
        """)
    /// How a site speaks to the visitor whom it turns away.
    private static let courtesies = StockPhrase.phrases(
        "please, sorry, apologize, apologise, try again, to continue, be back, back soon, one moment, a moment, ray id")
    private static let cookieWords: WordSet = "cookie cookies"
    private static let agreeingWords: WordSet = """
        accept agree allow consent akzeptieren zustimmen accepter accepte aceptar aceitar accetta accepteren akkoord
        """

    static func matches(_ text: MainText, in survey: PageSurvey) -> Bool {
        let tally = survey.tallies[text.core]
        let isPublished = survey.metadata.isArticle || tally.exhibits > 0
        guard !isPublished, text.length <= longestConsentText else { return false }
        return isRefusal(text, under: survey.headline) || asksForConsent(text, in: survey)
    }

    private static func isRefusal(_ text: MainText, under headline: Element?) -> Bool {
        guard text.length <= longestRefusal else { return false }
        let words = (headline?.text.plainWords ?? []) + text.paragraphs.flatMap(\.text.plainWords)
        return StockPhrase.isAny(of: obstacles, among: words) && StockPhrase.isAny(of: courtesies, among: words)
    }

    /// Whether the text speaks of cookies, and has a control to agree in it or right beside it.
    private static func asksForConsent(_ text: MainText, in survey: PageSurvey) -> Bool {
        guard text.paragraphs.contains(where: { cookieWords.contains(anyOf: $0.text.plainWords) }) else { return false }
        // A banner elsewhere on an article's page has prose of its own.
        let boxes = text.core.ancestors.prefix { survey.tallies[$0].proseLength <= text.length }
        return (boxes.last ?? text.core).descendants.contains(where: agrees)
    }

    private static func agrees(_ element: Element) -> Bool {
        guard element.name == "button" || element.name == "input" || element["role"] == "button" else { return false }
        return agreeingWords.contains(anyOf: (element["value"] ?? "").plainWords + element.text.plainWords)
    }
}
