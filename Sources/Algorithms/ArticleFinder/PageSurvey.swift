import Parsing

/// The measurements of a page that the rules consult, taken in one walk.
struct PageSurvey {
    let page: Element
    let metadata: PageMetadata
    /// The elements that a reader sees, in document order, without the insides of formulas.
    private(set) var elements: [Element] = []
    private(set) var paragraphs: [Paragraph] = []
    private(set) var tallies: ElementTable<Tally>
    private(set) var hints: ElementTable<Hint?>
    private(set) var signatures: ElementTable<String>
    /// How many paragraphs come before each element.
    private(set) var paragraphsBefore: ElementTable<Int>
    private(set) var headline: Element?
    private(set) var repetition = Repetition()
    /// Whether an element stands beside the page's own content.
    private(set) var isInSidebar: ElementTable<Bool>

    /// The index of the first element that is not read.
    private let end: Int
    /// The page's first `main`, `article` and `h1`.
    private let landmarks: [Element]
    /// The paragraph that is being read in each open block.
    private var openParagraphs: [Paragraph]
    private var openLinks: [LinkKind?] = []
    private var followsLineBreak = false

    /// - Parameter limit: If given, the page is read only up to this element.
    init(of page: Element, metadata: PageMetadata, before limit: Element? = nil) {
        self.page = page
        end = limit?.index ?? page.end
        self.metadata = metadata
        tallies = ElementTable(for: page, filledWith: Tally())
        hints = ElementTable(for: page, filledWith: nil)
        signatures = ElementTable(for: page, filledWith: "")
        paragraphsBefore = ElementTable(for: page, filledWith: 0)
        isInSidebar = ElementTable(for: page, filledWith: false)
        landmarks = ["main", "article", "h1"].compactMap { page.first($0) }
        openParagraphs = [Paragraph(owner: page)]
        var current = page
        page.walk { event in
            switch event {
            case .text(let text):
                read(text, in: current)
            case .open(let element):
                guard covers(element), open(element, in: current) else { return false }
                current = element
            case .close(let element):
                current = element.parent ?? page
                close(element, in: current)
            }
            return true
        }
        headline = Headline.find(in: self)
        repetition = Repetition(in: self)
        isInSidebar = Sidebars.find(in: self)
    }

    func covers(_ element: Element) -> Bool { element.index < end }

    func holdsHeadline(_ element: Element) -> Bool { headline.map(element.holds) ?? false }

    /// Whether the element is a comment thread. Its name is not enough, since authors also write about comments.
    func isCommentThread(_ element: Element) -> Bool {
        let tally = tallies[element]
        let holdsComments = tally.commentNames > 1 || tally.times > 0 || tally.formFields > 0
        return hints[element] == .comments && holdsComments
    }

    /// Whether the element's text begins with a heading other than the headline.
    func beginsWithSubheading(_ element: Element) -> Bool {
        guard let first = paragraphs.dropFirst(paragraphsBefore[element]).first?.owner else { return false }
        return first.isHeading && first.ancestors.prefix(2).contains(element) && !holdsHeadline(element)
    }

    /// Returns whether to read the element's content.
    private mutating func open(_ element: Element, in parent: Element) -> Bool {
        if element.isFormField { tallies[parent].formFields += 1 }
        // A streamed page sends its content hidden, and a script moves it into place.
        let wrapsContent = element.isContainer && landmarks.contains(where: element.holds)
        if element.isUnread, !wrapsContent { return false }
        elements.append(element)
        if element.isExhibit { tallies[element].exhibits += 1 }
        // A formula's markup repeats it in several notations, and a frame's content is never shown.
        if element.isFormula || element.isPlayer || element.name == "iframe" {
            tallies[parent].add(tallies[element])
            return false
        }
        hints[element] = Hint(of: element)
        signatures[element] = element.signature
        if element.isBlock {
            endParagraph()
            openParagraphs.append(Paragraph(owner: element))
        } else if element.name == "a" {
            openLinks.append(destination(of: element))
        } else if element.name == "br" {
            if followsLineBreak { endParagraph() }
            followsLineBreak = true
        }
        paragraphsBefore[element] = paragraphs.count
        return true
    }

    private mutating func close(_ element: Element, in parent: Element) {
        if element.isBlock {
            endParagraph()
            openParagraphs.removeLast()
        }
        switch element.name {
        case "a": openLinks.removeLast()
        case "img", "svg": tallies[element].pictures += 1
        case "li", "dt", "dd", "td": tallies[element].entries += 1
        case "time": tallies[element].times += 1
        default: break
        }
        if element.isHeading { tallies[element].headingLength = tallies[element].length }
        if hints[element] == .caption { tallies[element].captionLength = tallies[element].length }
        if hints[element] == .comments, element.isBlock { tallies[element].commentNames += 1 }
        tallies[parent].add(tallies[element])
    }

    private mutating func read(_ text: ArraySlice<UInt8>, in element: Element) {
        let destination = openLinks.last ?? nil
        let length = Paragraph.length(of: text)
        openParagraphs[openParagraphs.count - 1].append(text, linkedTo: destination, at: elements.last?.index ?? 0)
        tallies[element].length += length
        if destination != nil { tallies[element].linkLength += length }
        if destination == .sameSite { tallies[element].siteLinkLength += length }
        if length > 0 { followsLineBreak = false }
    }

    private mutating func endParagraph() {
        guard let paragraph = openParagraphs.popLast() else { return }
        openParagraphs.append(Paragraph(owner: paragraph.owner))
        guard paragraph.length > 0 else { return }
        paragraphs.append(paragraph)
        tallies[paragraph.owner].add(paragraph)
    }

    /// Where a link leads. It is `nil` for an anchor, and for a link within the page, such as a footnote's.
    private func destination(of link: Element) -> LinkKind? {
        guard let reference = link["href"] else { return nil }
        let staysOnThePage = reference.hasPrefix("#") && reference != "#"
        if staysOnThePage { return nil }
        return metadata.isOnSite(reference) ? .sameSite : .elsewhere
    }
}
