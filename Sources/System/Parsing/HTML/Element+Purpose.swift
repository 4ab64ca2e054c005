import AggKit

/// What HTML, ARIA and schema.org say that an element is for.
extension Element {
    private static let containers: WordSet = "body main article section div td center form header footer aside"
    private static let otherBlocks: WordSet = """
        html p h1 h2 h3 h4 h5 h6 hgroup pre blockquote address hr ul ol li dl dt dd menu nav figure figcaption
        table caption thead tbody tfoot tr th details summary fieldset
        """
    private static let headings: WordSet = "h1 h2 h3 h4 h5 h6"
    private static let unread: WordSet = "head title script style template svg button select textarea dialog"
    private static let navigationRoles: WordSet = "navigation menu menubar toolbar search dialog alertdialog"
    private static let hidingClasses: WordSet = """
        sr-only screen-reader-text visually-hidden visuallyhidden element-invisible
        screen-reader-only assistive-text offscreen off-screen
        """
    private static let formulaClasses: WordSet = "katex MathJax mwe-math-element"
    private static let noteRoles: WordSet = "doc-footnote doc-endnote doc-endnotes doc-bibliography"
    private static let noteClasses: WordSet = "footnote footnotes endnotes sidenote references reflist"
    private static let playerWords: WordSet = "embed player video"

    /// Whether the element can hold an article. A list, a quotation or a table is only ever part of one.
    package var isContainer: Bool { Self.containers.contains(name) || isCustomBlock }

    package var isBlock: Bool { isContainer || Self.otherBlocks.contains(name) }

    package var isHeading: Bool { Self.headings.contains(name) }

    package var isSection: Bool { name == "section" || hasClass("section") }

    package var isNavigation: Bool { name == "nav" || Self.navigationRoles.contains(self["role"] ?? "") }

    /// Whether a reader of the page sees no text in it: it is code, a control, an icon, or hidden.
    ///
    /// A drawing is seen, but its parts are no text.
    package var isUnread: Bool {
        if isFormula || descendants.first?.name == "math" { return false }
        if parent?.name == "svg" { return true }
        return (Self.unread.contains(name) && !isButtonAroundContent && !isDrawing) || isHiddenByMarkup
    }

    package var isFormField: Bool {
        name == "textarea" || (name == "input" && !["hidden", "checkbox", "radio"].contains(self["type"] ?? ""))
    }

    package var isFormula: Bool {
        if name == "script" { return self["type"]?.hasPrefix("math/") == true }
        return name == "math" || name == "mjx-container" || Self.formulaClasses.contains(anyOf: classNames)
    }

    package var isFootnote: Bool {
        Self.noteRoles.contains(self["role"] ?? "") || Self.noteClasses.contains(anyOf: classNames)
            || self["id"] == "footnotes"
    }

    package var isPlayer: Bool {
        guard name == "iframe" else { return name == "video" || name == "audio" }
        let address = self["src"] ?? self["data-src"] ?? ""
        return self["allowfullscreen"] != nil || Self.playerWords.contains(anyOf: address.plainWords)
    }

    /// Whether it is content that marks an author's text, such as code, a quotation or a formula.
    package var isExhibit: Bool {
        name == "pre" || name == "blockquote" || isRowOfData || isFormula || isFootnote || isPlayer
    }

    /// The tag and the first class, which the elements that one template wrote have in common.
    package var signature: String {
        let longestClass = 60
        let firstClass = classNames.first?.unicodeScalars.prefix(longestClass).filter { !("0"..."9").contains($0) }
        return name + "." + (firstClass.map(String.init) ?? "")
    }

    /// Whether `other` is this element or lies inside it.
    package func holds(_ other: Element) -> Bool { (index..<end).contains(other.index) }

    package func precedes(_ other: Element) -> Bool { end <= other.index }

    package var classNames: [String] { self["class"]?.tokens ?? [] }

    /// Whether it is a custom element, such as `<post-body>`, that begins with a block and so must be a block.
    private var isCustomBlock: Bool {
        name.utf8.contains { $0 == "-" } && descendants.prefix(3).contains { $0.name == "p" || $0.name == "div" }
    }

    /// Whether it is a button around content: a zoomable picture, a folding heading or a term with a tooltip.
    private var isButtonAroundContent: Bool {
        guard name == "button", let parent else { return false }
        return parent.isHeading || parent.name == "p" || children.contains { $0.name == "img" || $0.name == "picture" }
    }

    /// Whether it is a row of a data table. Layout tables seldom have header cells or more than three columns.
    private var isRowOfData: Bool { name == "tr" && (children.count > 3 || children.contains { $0.name == "th" }) }

    private var isHiddenByMarkup: Bool {
        // A page that hides all of itself does so only until its scripts have run.
        if name == "html" || name == "body" { return false }
        // React sends each slow part of a page hidden, and a script moves it into place.
        if name == "div", self["id"]?.hasPrefix("S:") == true { return false }
        if let hidden = self["hidden"], hidden != "until-found" { return true }
        let declarations = self["style"]?.lowercased().tokens.joined().split(separator: ";") ?? []
        let isStyledAway = declarations.contains { $0.hasPrefix("display:none") || $0.hasPrefix("left:-999") }
        return isStyledAway || Self.hidingClasses.contains(anyOf: classNames)
    }
}
