import Parsing

/// The running text of a page: its best container, with the neighbours that continue it and without clutter.
struct MainText {
    let paragraphs: [Paragraph]
    /// How much text there is, not counting links to the same site.
    let length: Int

    private let extent: ArticleExtent
    private let pruning: Pruning
    private var subtitle: Paragraph?

    /// Returns `nil` if the page has no text.
    init?(in survey: PageSurvey) {
        guard let core = CoreFinder(survey: survey).core else { return nil }
        extent = ArticleExtent(around: core, survey: survey)
        pruning = Pruning(extent, survey: survey)
        paragraphs = pruning.keptParagraphs
        length = paragraphs.reduce(0) { $0 + $1.length - $1.siteLinkLength }
        guard let first = paragraphs.first else { return nil }
        subtitle = Opening(before: first.owner, survey: survey)?.subtitle
        // A summary that repeats the first words adds nothing.
        if let words = subtitle?.text.plainWords.prefix(8), first.text.plainWords.starts(with: words) { subtitle = nil }
    }

    var core: Element { extent.core }

    var hasProse: Bool { paragraphs.contains(where: \.isProse) }

    func html(base: LinkBase?) -> String {
        let opening = subtitle.map { "<p><em>\($0.owner.innerHTML(base: base, omitting: \.isUnread))</em></p>" } ?? ""
        return opening + extent.root.innerHTML(base: base, omitting: pruning.omits)
    }
}
