import Parsing

/// Recognises what wins the contest for the main text on a page that has none: a notice, a sidebar or a comment.
enum Impostor {
    private static let longestNotice = 900
    private static let longestConsentText = 3000
    /// What a site says when it will not or cannot show the page.
    private static let refusals = StockPhrase.phrases(
        """
        enable javascript, javascript is disabled, javascript is required, javascript must be enabled,
        turn on javascript, requires javascript, javascript is not available, enable cookies,
        you are human, you are a human, you re not a bot, not a robot, are you a robot, checking your browser,
        unusual traffic, security service to protect, access denied, you have been blocked, ad blocker,
        for maintenance, planned maintenance, scheduled maintenance, temporarily unavailable, page not found,
        browser is not supported, browser is no longer supported, unsupported browser,
        log in to continue, sign in to continue, not available in your country, not available in your region
        """)
    private static let cookieWords: WordSet = "cookie cookies"
    private static let consentWords: WordSet = """
        consent privacy personalised personalized partners datenschutz einwilligung zustimmung
        confidentialité consentement partenaires privacidad privacidade consentimiento consenso toestemming
        """

    static func isTakenForArticle(_ text: MainText, in survey: PageSurvey) -> Bool {
        if isComment(text.core, in: survey) || isMostlySidebar(text, in: survey) { return true }
        // An article may well be about such things.
        let wrappers = [text.core] + text.core.ancestors
        let isPublished = survey.metadata.isArticle || wrappers.contains { $0.name == "article" }
        guard !isPublished, text.length <= longestConsentText else { return false }

        let words = ((survey.headline?.text ?? "") + " " + text.paragraphs.map(\.text).joined(separator: " "))
            .plainWords
        let isRefusal = text.length <= longestNotice && StockPhrase.isAny(of: refusals, among: words)
        return isRefusal || asksForConsent(words, near: wrappers.prefix(4))
    }

    private static func isComment(_ core: Element, in survey: PageSurvey) -> Bool {
        let wrappers = sequence(first: core, next: \.parent).prefix { !survey.holdsHeadline($0) }
        return wrappers.contains(where: survey.isCommentThread)
    }

    private static func isMostlySidebar(_ text: MainText, in survey: PageSurvey) -> Bool {
        let beside = text.paragraphs.filter { survey.isInSidebar[$0.owner] }
        return 10 * beside.reduce(0) { $0 + $1.length } > 9 * text.length
    }

    private static func asksForConsent(_ words: [String], near wrappers: some Sequence<Element>) -> Bool {
        guard cookieWords.contains(anyOf: words), consentWords.contains(anyOf: words) else { return false }
        return wrappers.contains { wrapper in
            wrapper.first("button") != nil || wrapper.first("input") { $0["type"] == "submit" } != nil
        }
    }
}
