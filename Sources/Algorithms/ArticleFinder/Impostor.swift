import AggKit
import Parsing

/// Recognises a notice, a sidebar or a comment that was picked as the main text because the page has no article.
enum Impostor {
    static func isTakenForArticle(_ text: MainText, in survey: PageSurvey) -> Bool {
        isComment(text.core, in: survey) || isMostlySidebar(text, in: survey) || SiteNotice.matches(text, in: survey)
    }

    /// Whether it is a comment on something else. An issue's only post may be called a comment too.
    private static func isComment(_ core: Element, in survey: PageSurvey) -> Bool {
        let wrappers = sequence(first: core, next: \.parent).prefix { !survey.holdsHeadline($0) }
        guard let thread = wrappers.last(where: survey.isCommentThread) else { return false }
        let hasOtherContent =
            survey.metadata.isArticle
            || survey.elements.contains { survey.hints[$0] == .articleBody && !thread.holds($0) }
        return hasOtherContent || survey.tallies[thread].times > 1
    }

    private static func isMostlySidebar(_ text: MainText, in survey: PageSurvey) -> Bool {
        let beside = text.paragraphs.filter { survey.isInSidebar[$0.owner] }
        return 10 * beside.reduce(0) { $0 + $1.length } > 9 * text.length
    }
}
