import AggKit
import Support

/// Gathers text into paragraphs of spans, treating white space as CSS does.
///
/// White space is held back ("owed") until something visible follows, so no paragraph or link ends in it.
struct SpanCollector {
    typealias Span = RichText.Span

    enum Spacing {
        case collapsed
        /// Line breaks count and other spaces collapse.
        case lines
        /// As ``lines``, but a sentence that was wrapped to fit an editor is joined again.
        case notes
        case kept
        /// As ``kept``, but a blank line does not end the paragraph.
        case code
    }

    /// What text inherits from the elements around it.
    struct Format: Equatable {
        var look: RichText.Look = []
        var link: String?
        var linkedAnchor: RichText.Anchor?
        var direction: TextDirection?
        var spacing = Spacing.collapsed

        /// What white space between this and `other` gets: only the look and the link that both have.
        func shared(with other: Format) -> Format {
            var shared = self
            shared.look.formIntersection(other.look)
            if link != other.link { shared.link = nil }
            if linkedAnchor != other.linkedAnchor { shared.linkedAnchor = nil }
            return shared
        }

        func sharesSpan(with other: Format) -> Bool {
            look == other.look && link == other.link && linkedAnchor == other.linkedAnchor
                && direction == other.direction
        }
    }

    private static let tabWidth = 8
    private static let shortestWrappedLine = 50
    private static let openEndings = [",", " a", " and", " by", " in", " of", " the", " to"].map { Array($0.utf8) }

    var format: Format
    /// The places that begin at the next thing that is visible.
    var owedAnchors: [RichText.Anchor] = []
    private var paragraphs: [[Span]] = []
    private var spans: [Span] = []
    private var pending: [UInt8] = []
    /// The places that begin with the span that is being gathered.
    private var pendingAnchors: [RichText.Anchor] = []
    /// The format of what was added last.
    private var lastFormat = Format()
    private var owedSpaces = 0
    private var owedBreaks = 0
    private var column = 0
    /// How long the line before the owed breaks is.
    private var lastLineLength = 0

    init(format: Format) { self.format = format }

    /// What was added last, unless that was text.
    var lastContent: Span.Content? { pending.isEmpty ? spans.last?.content : nil }

    private var isAtStart: Bool { pending.isEmpty && spans.isEmpty }

    mutating func add(_ text: String) { add(ArraySlice(text.utf8)) }

    mutating func add(_ bytes: ArraySlice<UInt8>) {
        var rest = bytes
        while let first = rest.first {
            if first.isSpace {
                addSpace(rest.removeFirst())
            } else {
                let word = rest.prefix { !$0.isSpace }
                rest = rest[word.endIndex...]
                addWord(word)
            }
        }
    }

    mutating func add(_ content: Span.Content) {
        payWhiteSpace()
        endSpan()
        appendSpan(content, format: format)
        column += 1
    }

    mutating func breakLine() {
        owedSpaces = 0
        owedBreaks += 1
        lastLineLength = column
        column = 0
    }

    /// Breaks the line unless it is empty.
    mutating func endLine() {
        if owedBreaks == 0 { breakLine() }
    }

    mutating func takeParagraphs() -> [[Span]] {
        endParagraph()
        owedSpaces = 0
        column = 0
        defer { paragraphs = [] }
        return paragraphs
    }

    private mutating func addSpace(_ byte: UInt8) {
        if byte == "\n", format.spacing != .collapsed { return breakLine() }
        switch format.spacing {
        case .collapsed, .lines, .notes:
            let isInsideLine = !isAtStart && owedBreaks == 0
            if isInsideLine { owedSpaces = max(owedSpaces, 1) }
        case .kept, .code:
            if byte == " " { owedSpaces += 1 }
            if byte == "\t" { owedSpaces += Self.tabWidth - (column + owedSpaces) % Self.tabWidth }
        }
    }

    private mutating func addWord(_ word: ArraySlice<UInt8>) {
        if format.spacing == .notes, continuesWrappedSentence(word) {
            owedBreaks = 0
            owedSpaces = 1
        }
        payWhiteSpace()
        pending += word
        column += word.count { !UTF8.isContinuation($0) }
    }

    private func continuesWrappedSentence(_ word: ArraySlice<UInt8>) -> Bool {
        guard owedBreaks == 1, lastLineLength >= Self.shortestWrappedLine, let first = word.first else { return false }
        let isAddress = word.starts(with: "http".utf8) || word.starts(with: "www.".utf8)
        let beginsInLowerCase = first.isLetter && first == first.lowercased
        let endsMidSentence = Self.openEndings.contains { pending.suffix($0.count).elementsEqual($0) }
        let isTimestamp = word.contains { $0 == ":" } && !first.isLetter
        return !isAddress && !isTimestamp && (beginsInLowerCase || endsMidSentence)
    }

    private mutating func payWhiteSpace() {
        // Two breaks in a row are how many authors end a paragraph.
        if owedBreaks > 1, format.spacing != .code { endParagraph() }
        if isAtStart { owedBreaks = 0 }
        if owedBreaks + owedSpaces > 0 {
            adopt(format.shared(with: lastFormat))
            pending += repeatElement(0x0A, count: owedBreaks)
            pending += repeatElement(0x20, count: owedSpaces)
            column += owedSpaces
            owedBreaks = 0
            owedSpaces = 0
        }
        adopt(format)
        if !owedAnchors.isEmpty {
            endSpan()
            pendingAnchors = owedAnchors
            owedAnchors = []
        }
    }

    private mutating func adopt(_ next: Format) {
        guard !next.sharesSpan(with: lastFormat) else { return }
        endSpan()
        lastFormat = next
    }

    private mutating func endSpan() {
        guard !pending.isEmpty else { return }
        var text = String(decoding: pending, as: UTF8.self)
        // C2 and E2 begin the non-ASCII controls.
        let mayHaveControls = pending.contains { ($0 < 0x20 && $0 != "\n") || $0 == 0x7F || $0 == 0xC2 || $0 == 0xE2 }
        if mayHaveControls { text.unicodeScalars.removeAll { $0 != "\n" && $0.isControl } }
        // Sites shorten a long address in its link's text.
        if let link = lastFormat.link, text.hasSuffix("..."), text.hasPrefix("http"), link.hasPrefix(text.dropLast(3)) {
            text = link
        }
        appendSpan(.text(text), format: lastFormat)
        pending.removeAll(keepingCapacity: true)
    }

    private mutating func appendSpan(_ content: Span.Content, format: Format) {
        var span = Span(content, look: format.look, link: format.link)
        span.linkedAnchor = format.linkedAnchor
        span.direction = format.direction
        span.anchors = pendingAnchors
        pendingAnchors = []
        spans.append(span)
    }

    private mutating func endParagraph() {
        endSpan()
        let isVisible = spans.contains { span in
            span.text?.unicodeScalars.contains { !$0.properties.isWhitespace && $0 != "\u{200B}" } ?? true
        }
        if isVisible { paragraphs.append(spans) } else { owedAnchors += spans.flatMap(\.anchors) }
        spans = []
        owedBreaks = 0
        lastFormat = Format()
    }
}
