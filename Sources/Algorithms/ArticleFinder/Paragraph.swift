import AggKit
import Parsing

/// A run of text that a browser sets apart: it ends at a block's edge or at an empty line.
struct Paragraph {
    private static let shortestSentence = 25
    /// Text this long is prose even without a full stop, which Thai never has.
    private static let shortestUnpunctuatedProse = 90
    private static let sentenceEnds = Set(".!?:…。！？：؟।".unicodeScalars)
    private static let closers = Set("\"'”’»)]」』）".unicodeScalars)

    /// The innermost block around the text.
    let owner: Element
    /// The index of the last element to open before the text, which places it among the owner's children.
    private(set) var position = 0
    private(set) var text = ""
    /// The text before the first link.
    private(set) var lead = ""
    /// In letters, with white space left out.
    private(set) var length = 0
    private(set) var linkLength = 0
    private(set) var siteLinkLength = 0
    /// The last character, apart from closing quotation marks and brackets.
    private var lastMark: Unicode.Scalar?

    init(owner: Element) { self.owner = owner }

    var unlinkedLength: Int { length - linkLength }

    /// Whether it is little but a link, as a menu's entry or a teaser's title is.
    var isLink: Bool { linkLength > 4 * unlinkedLength }

    var isProse: Bool {
        guard !owner.isHeading, !isLink else { return false }
        return unlinkedLength >= Self.shortestUnpunctuatedProse || (length >= Self.shortestSentence && endsAsSentence)
    }

    /// Whether it is mostly a link to another page of the site.
    var leadsAroundSite: Bool { 2 * siteLinkLength > length }

    /// Whether it is a short line with a year and a time, such as `3 May 2026 at 10:15` above a comment.
    var isTimestamp: Bool { length < Self.shortestUnpunctuatedProse && text.hasYear && text.hasHour }

    /// Whether it is a sentence that announces what follows.
    var introduces: Bool { isProse && (lastMark == ":" || lastMark == "：") }

    private var endsAsSentence: Bool { lastMark.map(Self.sentenceEnds.contains) ?? false }

    mutating func append(_ bytes: ArraySlice<UInt8>, linkedTo destination: LinkKind?, at position: Int) {
        let piece = String(decoding: bytes, as: UTF8.self)
        let added = Self.length(of: bytes)
        if length == 0 { self.position = position }
        text += piece
        if linkLength == 0, destination == nil { lead += piece }
        lastMark = piece.unicodeScalars.last { !$0.properties.isWhitespace && !Self.closers.contains($0) } ?? lastMark
        length += added
        if destination != nil { linkLength += added }
        if destination == .sameSite { siteLinkLength += added }
    }

    /// The length in letters, without white space. A Chinese, Japanese or Korean character counts as three.
    static func length(of text: ArraySlice<UInt8>) -> Int {
        text.reduce(0) { length, byte in
            switch byte {
            // White space, the later bytes of a character, and the first of a no-break space.
            case ...0x20, 0x80...0xC2: length
            case 0xE3...0xED: length + 3
            default: length + 1
            }
        }
    }
}

enum LinkKind {
    case sameSite, elsewhere
}
