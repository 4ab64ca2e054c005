import AggKit
import Parsing

/// How a page's visible text is laid out, and which of it is content and not menus, sidebars and the like.
struct PageOutline {
    struct Facts {
        /// The bytes of visible text in the element, without spaces.
        var length = 0
        var ownLength = 0
        /// The link that the element is or lies in.
        var link: Element?
        /// The nearest `article` or `main` around the element.
        var scope: Element?
        /// Whether it begins in the middle of a sentence.
        var interruptsSentence = false
        var isVisible = false
        /// Whether it is or holds what the page marks as its main content or heading.
        var holdsMain = false
        /// Whether it lies in a menu, a sidebar, a footer, the comments or the like.
        var isPeripheral = false
        /// The words of its tag, classes and id.
        var names: [String] = []
        /// Equal for elements that are reached through the same tags.
        var path = 0
        /// Equal for elements that are reached through the same tags and first classes.
        var styledPath = 0
    }

    private struct Step: Hashable {
        let parent: Int
        let name: String
    }

    private static let peripheralTags: WordSet = "aside footer"
    private static let peripheralRoles: WordSet = "banner complementary contentinfo"
    private static let peripheralNames: WordSet = """
        nav navbar navigation menu submenu megamenu dropdown breadcrumb masthead pagination pager toc
        sidebar footer blogroll tagcloud related recommended popular trending
        share social cookie modal
        """
    /// Names that mark an element as peripheral even if it holds most of the page.
    private static let appendixNames: WordSet = "comments commentlist references footnotes"
    private static let contentTags: WordSet = "html body article"
    /// Up to this much text before an element may be a date or a number, and is not taken for a sentence.
    private static let longestLeadIn = 32

    /// The visible elements, in the page's order.
    private(set) var elements: [Element] = []
    /// The length of the text that is not peripheral.
    private(set) var mainLength = 0
    private var facts: ElementTable<Facts>
    private var paths: [Step: Int] = [:]

    init(of page: Element) {
        facts = ElementTable(for: page, filledWith: Facts())
        measure(page)
        for element in elements {
            let parent = element.parent ?? page
            facts[element].isPeripheral = facts[parent].isPeripheral || isPeripheral(element, of: page)
            if !facts[element].isPeripheral { mainLength += facts[element].ownLength }
        }
    }

    subscript(element: Element) -> Facts { facts[element] }

    private mutating func measure(_ page: Element) {
        var current = page
        var unlinkedInLine = 0
        page.walk { event in
            switch event {
            case .open(let element):
                guard !element.isUnread else { return false }
                if element.isBlock || element.name == "br" { unlinkedInLine = 0 }
                enter(element, from: current)
                facts[element].interruptsSentence = unlinkedInLine > Self.longestLeadIn
                current = element
            case .text(let bytes):
                let length = bytes.count { !$0.isSpace }
                facts[current].length += length
                facts[current].ownLength += length
                if facts[current].link == nil { unlinkedInLine += length }
            case .close(let element):
                if element.isBlock { unlinkedInLine = 0 }
                current = element.parent ?? page
                facts[current].length += facts[element].length
                if facts[element].holdsMain { facts[current].holdsMain = true }
            }
            return true
        }
    }

    private mutating func enter(_ element: Element, from parent: Element) {
        elements.append(element)
        var entered = Facts(isVisible: true, names: ElementNames(of: element).phrases.flatMap(\.self))
        entered.holdsMain = element.name == "main" || element.name == "h1" || element["role"] == "main"
        entered.link = element.name == "a" && element.has("href") ? element : facts[parent].link
        let parentIsScope = parent.name == "article" || parent.name == "main" || parent["role"] == "main"
        entered.scope = parentIsScope ? parent : facts[parent].scope
        entered.path = number(of: Step(parent: facts[parent].path, name: element.name))
        entered.styledPath = number(of: Step(parent: facts[parent].styledPath, name: element.signature))
        facts[element] = entered
    }

    private mutating func number(of step: Step) -> Int {
        if let known = paths[step] { return known }
        let fresh = paths.count + 1
        paths[step] = fresh
        return fresh
    }

    private func isPeripheral(_ element: Element, of page: Element) -> Bool {
        let names = facts[element].names
        let isSetAside = Self.peripheralTags.contains(element.name) && !names.contains("featured")
        if isSetAside || element.isNavigation || Self.peripheralRoles.contains(element["role"] ?? "") { return true }
        // A wrapper is often named after the sidebar beside it, and a post or a heading after its subject.
        if element.isHeading || Self.contentTags.contains(element.name) || facts[element].holdsMain { return false }
        if Self.appendixNames.contains(anyOf: names) { return true }
        // An element that holds most of its post or of the main column is content, whatever its name.
        let isBulk = facts[element].length * 2 > facts[facts[element].scope ?? page].length
        // Page builders have `widget` within the name of every block.
        return !isBulk && (Self.peripheralNames.contains(anyOf: names) || element.hasClass("widget"))
    }
}
