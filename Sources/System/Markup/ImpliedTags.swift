import AggKit

/// Tags that a browser takes as read, and libxml2's HTML 4 parser does not.
///
/// They are written into the text before it is parsed, so that CSS and XPath see the same tree.
package struct ImpliedTags: OptionSet, Sendable {
    package let rawValue: Int

    package init(rawValue: Int) { self.rawValue = rawValue }

    /// The end of a `source`, `track`, `wbr` or `embed`, which would otherwise hold all that follows it.
    package static let voidEnds = ImpliedTags(rawValue: 1)
    /// The `tbody` around rows that stand directly in their table.
    package static let tableBodies = ImpliedTags(rawValue: 2)
    package static let all: ImpliedTags = [.voidEnds, .tableBodies]

    func written(into html: [UInt8]) -> [UInt8] {
        guard !isEmpty else { return html }
        var writer = ImpliedTagWriter(tags: self, html: html)
        return writer.write()
    }
}

private struct ImpliedTagWriter {
    private let tags: ImpliedTags
    private let html: [UInt8]
    private var output: [UInt8] = []
    private var copied = 0
    /// For each open table, whether a `thead`, `tbody` or `tfoot` of it is open.
    private var isInSection: [Bool] = []

    init(tags: ImpliedTags, html: [UInt8]) {
        self.tags = tags
        self.html = html
    }

    mutating func write() -> [UInt8] {
        guard tags.contains(.tableBodies) || mayHaveVoidTag else { return html }
        var position = 0
        while let start = html.find("<", from: position) { position = readMarkup(at: start) ?? html.count }
        return output.isEmpty ? html : output + html[copied...]
    }

    /// Most pages have none, and looking at the names alone is far quicker than reading each tag.
    private var mayHaveVoidTag: Bool {
        var position = 0
        while let start = html.find(byte: UInt8(ascii: "<"), from: position) {
            position = html.skipping(from: start + 1, while: \.isLetter)
            if isVoid(start + 1..<position) { return true }
        }
        return false
    }

    /// Returns where to read on, or `nil` if the markup at `start` never ends.
    private mutating func readMarkup(at start: Int) -> Int? {
        if html.has("<!--", at: start) { return html.find("-->", from: start + 2) }
        let isEndTag = html[orZero: start + 1] == "/"
        let nameStart = start + (isEndTag ? 2 : 1)
        guard html[orZero: nameStart].isLetter else { return nameStart }
        let nameEnd = html.skipping(from: nameStart) { !$0.isSpace && $0 != "/" && $0 != ">" }
        guard let end = endOfTag(from: nameEnd) else { return nil }
        let name = nameStart..<nameEnd
        if tags.contains(.tableBodies) { followTables(name, isEndTag: isEndTag, at: start) }
        if isEndTag { return end }
        if spells("script", name) { return html.find("</script", from: end) }
        if spells("style", name) { return html.find("</style", from: end) }
        let needsEnd = tags.contains(.voidEnds) && isVoid(name)
        if needsEnd { insert("</\(html.string(name))>", at: end) }
        return end
    }

    private mutating func followTables(_ name: Range<Int>, isEndTag: Bool, at start: Int) {
        if spells("table", name) {
            if isEndTag { _ = isInSection.popLast() } else { isInSection.append(false) }
            return
        }
        guard let table = isInSection.indices.last else { return }
        let isSection = spells("tbody", name) || spells("thead", name) || spells("tfoot", name)
        let opensRow = !isEndTag && spells("tr", name)
        if isSection {
            isInSection[table] = !isEndTag
        } else if opensRow, !isInSection[table] {
            insert("<tbody>", at: start)
            isInSection[table] = true
        }
    }

    /// The position after the tag's `>`. One inside a quoted value does not count.
    private func endOfTag(from start: Int) -> Int? {
        var position = start
        while position < html.count {
            position = html.skipping(from: position) { $0 != ">" && $0 != "=" }
            if html[orZero: position] == ">" { return position + 1 }
            position = html.skipping(from: position + 1, while: \.isSpace)
            let first = html[orZero: position]
            if first == "\"" || first == "'" {
                guard let closing = html.find(byte: first, from: position + 1) else { return nil }
                position = closing + 1
            } else {
                position = html.skipping(from: position) { !$0.isSpace && $0 != ">" }
            }
        }
        return nil
    }

    private func isVoid(_ name: Range<Int>) -> Bool {
        spells("source", name) || spells("track", name) || spells("wbr", name) || spells("embed", name)
    }

    private func spells(_ word: StaticString, _ name: Range<Int>) -> Bool {
        name.count == word.utf8CodeUnitCount && html.has(word, at: name.lowerBound)
    }

    private mutating func insert(_ tag: String, at position: Int) {
        output += html[copied..<position]
        output += tag.utf8
        copied = position
    }
}
