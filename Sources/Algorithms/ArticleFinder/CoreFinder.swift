import Parsing

/// Finds an article's core: the container that most directly holds the most prose.
///
/// Text credits the element that it lies in, and fades as it passes up through each container that groups it with
/// other text. The credit is then weighed by where the container stands.
struct CoreFinder {
    /// The factors by which credit is multiplied.
    private enum Weight {
        /// Text that is not prose: headings, labels, cells, lines of verse.
        static let fragment = 0.25
        static let outsideItsGroup = 0.5
        static let outsideItsRecord = 0.4
        static let namedAsBody = 1.5
        static let described = 1.5
        static let beforeHeadline = 0.3
        static let inComments = 0.1
        static let inClutter = 0.35
    }

    /// A container's weight halves when this much prose lies between the headline and it.
    private static let halvingDistance = 1500.0
    private static let longestSummary = 250

    private let survey: PageSurvey
    /// The `article` that holds the headline and more than a summary. Any other `article` is another story.
    private let headlinedArticle: Element?
    private var credits: ElementTable<Double>
    /// The weight of each element's text, which is low in what looks like comments or clutter.
    private var trust: ElementTable<Double>
    /// How much trusted prose comes before each paragraph.
    private var runningProse = [0.0]
    /// Whether an element holds a paragraph that opens as the page's description does.
    private var isDescribed: ElementTable<Bool>

    init(survey: PageSurvey) {
        self.survey = survey
        headlinedArticle = survey.headline?.ancestors.first { ancestor in
            ancestor.name == "article" && survey.tallies[ancestor].proseLength > Self.longestSummary
        }
        credits = ElementTable(for: survey.page, filledWith: 0)
        trust = ElementTable(for: survey.page, filledWith: 1)
        isDescribed = ElementTable(for: survey.page, filledWith: false)
        spreadDistrust()
        creditText()
        measureDistances()
        findDescription()
    }

    var core: Element? {
        let candidates = survey.elements.filter { $0.isContainer && credits[$0] > 0 }
        let scored = candidates.map { (element: $0, score: score(of: $0)) }
        return scored.max { $0.score < $1.score }.map { document(around: $0.element) }
    }

    /// The whole document that `container` is a section of, if any. A long section can outscore the whole.
    private func document(around container: Element) -> Element {
        var document = container
        var branch = container
        while let parent = branch.parent {
            let isWhole =
                branch.name == "article" || survey.hints[branch] == .articleBody || survey.holdsHeadline(branch)
            if isWhole { break }
            if isSection(branch, of: parent) {
                if parent.isContainer { document = parent }
            } else if survey.tallies[parent].proseLength > survey.tallies[branch].proseLength {
                break
            }
            branch = parent
        }
        return document
    }

    private func isSection(_ element: Element, of parent: Element) -> Bool {
        guard survey.beginsWithSubheading(element) else { return false }
        if element.isSection { return true }
        guard element["class"] != nil else { return false }
        return parent.children.contains { sibling in
            let isAlike = sibling != element && survey.signatures[sibling] == survey.signatures[element]
            return isAlike && survey.beginsWithSubheading(sibling)
        }
    }

    private func score(of container: Element) -> Double {
        var score = credits[container] * trust[container] * closenessToHeadline(of: container)
        score *= 1 - survey.tallies[container].siteLinkShare
        if survey.hints[container] == .articleBody { score *= Weight.namedAsBody }
        if isDescribed[container] { score *= Weight.described }
        return score
    }

    private func closenessToHeadline(of container: Element) -> Double {
        guard let headline = survey.headline else { return 1 }
        if container.precedes(headline) { return Weight.beforeHeadline }
        let distance =
            runningProse[survey.paragraphsBefore[container]] - runningProse[survey.paragraphsBefore[headline]]
        return 1 / (1 + max(0, distance) / Self.halvingDistance)
    }

    private mutating func spreadDistrust() {
        for element in survey.elements {
            let inherited = element.parent.map { trust[$0] } ?? 1
            // Being named as the body outweighs a wrapper's name, except in comments and other stories.
            let mayBeTheBody = inherited > Weight.inComments && headlinedArticle?.holds(element) != false
            let isVouchedFor = survey.hints[element] == .articleBody && mayBeTheBody
            trust[element] = isVouchedFor ? 1 : min(ownTrust(in: element), inherited)
        }
    }

    private func ownTrust(in element: Element) -> Double {
        if survey.holdsHeadline(element) { return 1 }
        if element.isNavigation || survey.repetition.isDatedNote(element) { return Weight.inComments }
        if element.name == "article", headlinedArticle?.holds(element) == false { return Weight.inClutter }
        return switch survey.hints[element] {
        case .comments: Weight.inComments
        case .promotion, .gallery, .caption, .furniture: Weight.inClutter
        case .articleBody, nil: 1
        }
    }

    private mutating func creditText() {
        var parts = ElementTable(for: survey.page, filledWith: 0)
        for paragraph in survey.paragraphs where !survey.isInSidebar[paragraph.owner] {
            credits[paragraph.owner] += Double(paragraph.unlinkedLength) * (paragraph.isProse ? 1 : Weight.fragment)
            parts[paragraph.owner] += 1
        }
        for element in survey.elements.reversed() where survey.tallies[element].paragraphs > 0 {
            guard let parent = element.parent else { continue }
            var credit = credits[element] * min(1, trust[element] / trust[parent])
            let isGroup = element.isContainer && (parts[element] > 1 || survey.hints[element] == .articleBody)
            if isGroup { credit *= Weight.outsideItsGroup }
            if survey.repetition.isRecord(element) { credit *= Weight.outsideItsRecord }
            if let headline = survey.headline, element.precedes(headline), parent.holds(headline) {
                credit *= Weight.beforeHeadline
            }
            credits[parent] += credit
            parts[parent] += 1
        }
    }

    private mutating func measureDistances() {
        var total = 0.0
        for paragraph in survey.paragraphs {
            if paragraph.isProse { total += Double(paragraph.length) * trust[paragraph.owner] }
            runningProse.append(total)
        }
    }

    private mutating func findDescription() {
        for paragraph in survey.paragraphs where paragraph.isProse {
            if survey.metadata.describes(paragraph.text) { isDescribed[paragraph.owner] = true }
        }
        for element in survey.elements.reversed() where isDescribed[element] {
            if let parent = element.parent { isDescribed[parent] = true }
        }
    }
}
