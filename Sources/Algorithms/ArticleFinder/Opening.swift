import Parsing

/// What the author wrote between the headline and the article's core, which sites set in blocks of their own.
struct Opening {
    private static let subtitleLengths = 15...500
    /// A subtitle is among this many lines after the headline. A byline or a date may come before it.
    private static let searchedLines = 3
    private static let subtitleWords: WordSet = """
        subtitle subhead subheading subheadline standfirst dek deck lede lead intro summary excerpt description
        """
    /// Less prose than this is a byline, a credit or a notice.
    private static let shortestIntroduction = 250

    private let survey: PageSurvey
    private let headline: Element
    /// The paragraphs between the headline and the text.
    private let lines: ArraySlice<Paragraph>

    /// Returns `nil` unless the headline comes before `start`, the first element of the text.
    init?(before start: Element, survey: PageSurvey) {
        guard let headline = survey.headline, headline.precedes(start) else { return nil }
        self.survey = survey
        self.headline = headline
        let above = survey.paragraphs.prefix(survey.paragraphsBefore[start])
        lines = above.drop { $0.position < headline.index || headline.holds($0.owner) }
    }

    /// The line that sums the article up.
    var subtitle: Paragraph? {
        lines.prefix(Self.searchedLines).first { line in
            let standsAlone = survey.tallies[line.owner].paragraphs == 1 && !line.isLink
            let isByline = line.isTimestamp || (line.text.hasYear && line.text.plainWords.first == "by")
            guard standsAlone, !isByline, Self.subtitleLengths.contains(line.length), !isSetApart(line) else {
                return false
            }
            return isNamedAsSubtitle(line) || survey.metadata.describes(line.text)
        }
    }

    /// The first paragraph of an introduction.
    var introduction: Element? {
        let prose = lines.filter { $0.isProse && !isSetApart($0) }
        let length = prose.reduce(0) { $0 + $1.unlinkedLength }
        return prose.count > 1 && length >= Self.shortestIntroduction ? prose.first?.owner : nil
    }

    private func isNamedAsSubtitle(_ line: Paragraph) -> Bool {
        wrappers(of: line).contains { Self.subtitleWords.contains(anyOf: ElementNames(of: $0).phrases.flatMap(\.self)) }
    }

    private func isSetApart(_ line: Paragraph) -> Bool {
        wrappers(of: line).contains { wrapper in
            let isNamedAsOther = survey.hints[wrapper] != nil && survey.hints[wrapper] != .articleBody
            return isNamedAsOther || wrapper.isNavigation || wrapper.name == "figure"
                || survey.repetition.isRow(wrapper)
        }
    }

    /// The line's own elements, which it does not share with the headline.
    private func wrappers(of line: Paragraph) -> some Sequence<Element> {
        sequence(first: line.owner, next: \.parent).prefix { !$0.holds(headline) }
    }
}
