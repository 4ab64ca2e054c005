import Parsing

/// The range of a page that an article takes up: its core, and the neighbours that continue it.
///
/// Sites break an article into several containers, to put advertisements or wide pictures between them.
struct ArticleExtent {
    /// The search for more of the article climbs through at most this many ancestors that add prose.
    private static let mostAncestors = 3

    let core: Element
    /// The container that holds the whole range.
    private(set) var root: Element
    private var first: Element
    private var last: Element

    init(around core: Element, survey: PageSurvey) {
        self.core = core
        root = core
        first = core
        last = core
        let continuation = Continuation(of: core, survey: survey)
        var branch = core
        var distance = 0
        while let parent = branch.parent, distance < Self.mostAncestors {
            let isWholeArticle = branch.name == "main" || (branch.name == "article" && survey.holdsHeadline(branch))
            if isWholeArticle { break }
            if survey.tallies[parent].proseLength > survey.tallies[branch].proseLength { distance += 1 }
            for sibling in parent.children where sibling != branch {
                if continuation.includes(sibling, isAdjacent: distance <= 1) { extend(to: sibling, in: parent) }
            }
            branch = parent
        }
        if let introduction = Opening(before: first, survey: survey)?.introduction {
            let parent = introduction.ancestors.first { $0.holds(root) } ?? root
            extend(to: introduction, in: parent)
        }
        // Rows and items lose their meaning without their table or list.
        if !root.isContainer { root = root.ancestors.first(where: \.isContainer) ?? root }
        let previous = first.parent?.children.last { $0.precedes(first) && survey.tallies[$0].length > 0 }
        if let previous, previous.isHeading, root != core { first = previous }
    }

    /// Whether any part of the element lies in the range.
    func overlaps(_ element: Element) -> Bool { !element.precedes(first) && !last.precedes(element) }

    private mutating func extend(to element: Element, in parent: Element) {
        if element.precedes(first) { first = element }
        if last.precedes(element) { last = element }
        root = parent
    }
}
