import AggKit
import FoundationEssentials
import Parsing
import Support

/// What is read from the elements of a list's row.
extension Element {
    /// Its text as one line, without the `¶` or `#` that links a heading to itself, or the label "Title:".
    package var titleText: String {
        var bytes: [UInt8] = []
        walk { event in
            switch event {
            case .text(let text): bytes += text
            case .open(let element) where element.isSelfLinkMark || element.isTitleLabel: return false
            case .open(let element), .close(let element):
                if element.isBlock || element.name == "br" { bytes.append(UInt8(ascii: " ")) }
            }
            return true
        }
        return String(decoding: bytes, as: UTF8.self).singleLine
    }

    /// The date in its attributes, among its words or, for a link, in its address.
    package var statedDate: Date? {
        let stamps = [self["datetime"], first("time")?["datetime"]]
        if let stamp = stamps.lazy.compactMap({ $0.flatMap(Date.init(lenient:)) }).first { return stamp }
        let written = self["title"].flatMap(Date.init(within:)) ?? Date(within: spacedText)
        // A link's text may be a title that mentions any date, so a date in its address wins.
        return self["href"].flatMap { DatedText($0).day }?.refined(by: written) ?? written
    }

    /// The first date in the element that stands alone and not in a sentence.
    package var standaloneDate: Date? {
        let longest = 36
        return descendants.lazy.filter { $0.textBytes.count <= longest && Wording($0.text).isOnlyDate }
            .compactMap { DatedText($0.text).day }.first
    }

    /// The date in the bare text on the element's own line, as in `<br>3 May 2026 <a>Title</a><br>`.
    package var dateOnItsLine: Date? {
        guard let parent else { return nil }
        let before = element(at: index - 1)
        let start = before == parent || before.name == "br" ? before.textRange.lowerBound : textRange.lowerBound
        let lineEnd = nextSibling.map { $0.name == "br" ? $0.textRange.lowerBound : textRange.upperBound }
        let end = lineEnd ?? parent.textRange.upperBound
        let sides = [start..<textRange.lowerBound, textRange.upperBound..<end]
        return sides.lazy.compactMap { DatedText(documentText(in: $0)).day }.first
    }

    /// The URL fragment, without `#`, that leads to this title in `row`.
    package func fragment(in row: Element) -> String? {
        let wrappers = ancestors.prefix(while: row.holds)
        let section = row.parent.flatMap { $0.isSection && $0.descendants.prefix(4).contains(self) ? $0 : nil }
        let markBefore = index > 1 ? element(at: index - 1) : nil
        let marks = [section, markBefore?.isBlank == true ? markBefore : nil].compactMap(\.self)
        let named = ([self] + descendants.filter { $0.textBytes.isEmpty || $0.has("name") } + wrappers + marks)
        if let name = named.lazy.compactMap({ ($0["id"] ?? $0["name"])?.nonBlank }).first {
            return name.percentEncoding { $0 <= 0x20 || $0 == "%" || $0 == "#" }
        }
        let selfLink = first("a") { $0["href"]?.hasPrefix("#") == true } ?? row.first("a", where: \.isSelfLinkMark)
        return selfLink?["href"]?.removingPrefix("#")?.nonBlank
    }

    /// The siblings that follow it, up to the `next` row or a heading that begins something else.
    func followers(before next: Element?) -> some Sequence<Element> {
        let level = openingLevel
        return laterSiblings.prefix { sibling in
            let reachesNext = next.map(sibling.holds) == true
            let beginsOther = level.map { sibling.openingLevel ?? .max <= $0 } == true
            return !reachesNext && !beginsOther && sibling.name != "footer" && !sibling.isNavigation
        }
    }

    /// The HTML of its ``followers(before:)``, with the bare text among them.
    package func followingHTML(before next: Element?) -> String {
        guard let parent else { return "" }
        var html = ""
        var last = self
        func appendText(upTo end: Int) {
            html += documentText(in: last.textRange.upperBound..<end).escapedForMarkup
        }
        for follower in followers(before: next) {
            appendText(upTo: follower.textRange.lowerBound)
            html += follower.outerHTML
            last = follower
        }
        appendText(upTo: last.nextSibling.map { $0.textRange.lowerBound } ?? parent.textRange.upperBound)
        return html
    }

    /// From 1 for `h1`.
    var headingLevel: Int? { isHeading ? Int(name.dropFirst()) : nil }

    /// The level of the heading that it is, or that it wraps.
    private var openingLevel: Int? { headingLevel ?? descendants.first?.headingLevel }

    /// Its text with a space at each tag, since a style sheet may be all that parts `v1.2` from `3 March`.
    var spacedText: String {
        var bytes: [UInt8] = []
        walk { event in
            if case .text(let text) = event { bytes += text } else { bytes.append(UInt8(ascii: " ")) }
            return true
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    private var isTitleLabel: Bool { textBytes.elementsEqual("Title:".utf8) }

    /// Whether it is a wordless link to a place on a page, such as a heading's `¶`.
    package var isSelfLinkMark: Bool {
        guard name == "a", self["href"]?.contains("#") == true else { return false }
        let shown = descendants.contains(where: \.isUnread) ? ownText : text
        return shown.plainWords.isEmpty
    }
}
