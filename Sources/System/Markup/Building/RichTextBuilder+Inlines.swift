import AggKit
import Parsing
import Support

extension RichTextBuilder {
    /// Adds what an element within a line stands for.
    ///
    /// - Returns: Whether the element is fully handled, so that its content must be skipped.
    mutating func addInline(_ element: Element, role: ElementRole, mayNest: Bool) -> Bool {
        switch role {
        case .lineBreak: collector.breakLine()
        case .quotation: collector.add("“")
        case .sidenote: collector.add(" (")
        case .checkbox where element["type"] == "checkbox" && element.isInListItem:
            collector.add(element.has("checked") ? "☑ " : "☐ ")
        case .link: return addNoteReference(element) || source.footnotes.isSignpost(element)
        case .media: return addMedia(element)
        case .raised where mayNest, .lowered where mayNest:
            addScript(element, isRaised: role == .raised)
            return true
        case .ruby where mayNest:
            addRuby(element)
            return true
        default: break
        }
        return false
    }

    /// Adds the formula that `element` is or wraps. Inside a wrapper it is often hidden from all but screen readers.
    mutating func addFormula(of element: Element) -> Bool {
        if let source = FormulaParser.tex(in: element) {
            // MathJax leaves the source after what it made of it.
            if case .formula(let last) = collector.lastContent, !last.isTeX { return true }
            add(source, onItsOwnLine: element["type"]?.contains("display") == true)
            return true
        }
        guard let math = FormulaParser.math(standingFor: element) else { return FormulaParser.isStandIn(element) }
        let isDisplayed = math["display"] == "block" || element.parent?.hasClass("katex-display") == true
        add(FormulaParser.formula(of: math), onItsOwnLine: isDisplayed)
        return true
    }

    private mutating func add(_ formula: Formula, onItsOwnLine: Bool) {
        if onItsOwnLine { collector.endLine() }
        collector.add(.formula(formula))
        if onItsOwnLine { collector.endLine() }
    }

    private mutating func addNoteReference(_ link: Element) -> Bool {
        guard let reference = source.footnotes.reference(at: link) else { return false }
        if source.footnotes.holdsNote(of: reference) { collector.format.link = nil }
        collector.add(.noteReference(reference.label))
        return true
    }

    private mutating func addMedia(_ element: Element) -> Bool {
        let isVisible = !source.invisibleMedia.contains(element)
        guard isVisible, let content = MediaParser(base: source.base).content(of: element) else {
            // A player without a source shows what is inside it instead.
            return element.name == "svg" || element.name == "iframe"
        }
        if case .media(let media) = content {
            let repeatsLazyPicture =
                element.parent?.name == "noscript" && lastPicture != nil && media.address == lastPicture
            if repeatsLazyPicture { return true }
            lastPicture = media.address
        }
        collector.add(content)
        return true
    }

    private mutating func addScript(_ element: Element, isRaised: Bool) {
        let spans = content(of: element).inline
        if element.textBytes.first?.isSpace == true { collector.add(" ") }
        if !spans.isEmpty { collector.add(isRaised ? .raised(spans) : .lowered(spans)) }
        if element.textBytes.last?.isSpace == true { collector.add(" ") }
    }

    private mutating func addRuby(_ ruby: Element) {
        var base: [UInt8] = []
        ruby.walk { event in
            switch event {
            case .text(let bytes):
                base += bytes
            case .open(let child) where !child.isShown:
                return false
            case .open(let child) where ElementRole(child) == .look(.struck):
                collector.add(base[...])
                base = []
                let outerLook = collector.format.look
                collector.format.look.insert(.struck)
                collector.add(child.textBytes)
                collector.format.look = outerLook
                return false
            case .open(let child) where child.name == "rt":
                let characters = String(decoding: base, as: UTF8.self).singleLine
                collector.add(.ruby(base: characters, reading: child.text.singleLine))
                base = []
                return false
            case .open(let child):
                return child.name != "rp"
            case .close:
                break
            }
            return true
        }
        collector.add(base[...])
    }
}

extension Formula {
    fileprivate var isTeX: Bool {
        if case .tex = self { true } else { false }
    }
}

extension Element {
    fileprivate var isInListItem: Bool { ancestors.prefix(3).contains { $0.name == "li" } }
}
