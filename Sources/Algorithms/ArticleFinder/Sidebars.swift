import Parsing

/// Finds what stands beside a page's own content, and so is never its article, however much text it has.
enum Sidebars {
    private static let names: WordSet = "aside complementary side sidebar footer contentinfo"
    private static let consentWords: WordSet = "cookie cookies consent gdpr"

    /// For each element, whether it is a sidebar or lies in one.
    static func find(in survey: PageSurvey) -> ElementTable<Bool> {
        let main = survey.elements.first {
            ($0.name == "main" || $0["role"] == "main") && survey.tallies[$0].length > 0
        }
        let landmarks = [main, survey.headline].compactMap(\.self)
        var isInSidebar = ElementTable(for: survey.page, filledWith: false)
        for element in survey.elements {
            guard let parent = element.parent else { continue }
            let mayBeSidebar =
                element.isContainer && element.name != "body" && !landmarks.contains(where: element.holds)
            isInSidebar[element] = isInSidebar[parent] || (mayBeSidebar && isSidebar(element, main: main))
        }
        return isInSidebar
    }

    /// A name with other words, such as `sidebar-left`, may also be that of a layout. It counts only outside `main`.
    private static func isSidebar(_ element: Element, main: Element?) -> Bool {
        let elementNames = ElementNames(of: element)
        if names.contains(anyOf: elementNames.written) { return true }
        guard let main, !main.holds(element) else { return false }
        let words = elementNames.phrases.flatMap(\.self)
        return names.contains(anyOf: words) || consentWords.contains(anyOf: words)
    }
}
