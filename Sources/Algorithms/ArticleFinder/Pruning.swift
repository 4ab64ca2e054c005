import Parsing

/// What is left out of an article's extent: first whole elements, then single lines of what remains.
struct Pruning {
    private let survey: PageSurvey
    private let root: Element
    private var isOmitted: ElementTable<Bool>

    init(_ extent: ArticleExtent, survey: PageSurvey) {
        self.survey = survey
        root = extent.root
        isOmitted = ElementTable(for: survey.page, filledWith: false)
        let flow = TextFlow(in: extent, survey: survey)
        let rules = ClutterRules(flow: flow, survey: survey)
        omit { !extent.overlaps($0) || !survey.covers($0) || rules.isClutter($0) }

        let lines = LineRules(paragraphs: keptParagraphs, lastPicture: lastKeptPicture, flow: flow, survey: survey)
        omit(where: lines.clutter.contains)
    }

    func omits(_ element: Element) -> Bool { isOmitted[element] }

    var keptParagraphs: [Paragraph] { survey.paragraphs.filter { keeps($0.owner) } }

    private var lastKeptPicture: Element? {
        survey.elements.last { keeps($0) && ($0.name == "img" || $0.isDrawing || $0.isPlayer || $0.isFormula) }
    }

    private func keeps(_ element: Element) -> Bool { root.holds(element) && !isOmitted[element] }

    private mutating func omit(where isUnwanted: (Element) -> Bool) {
        root.walk { event in
            guard case .open(let element) = event else { return true }
            let isInOmitted = element.parent.map(omits) ?? false
            isOmitted[element] = isOmitted[element] || isInOmitted || isUnwanted(element)
            // A formula is kept whole, since its hidden parts, such as MathML, are the most readable.
            return !element.isFormula
        }
    }
}
