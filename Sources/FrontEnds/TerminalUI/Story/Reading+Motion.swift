import AggKit
import Markup
import Model
import Rendering
import Screen

extension Reading {
    /// A line on the screen, with where it comes from.
    struct VisibleLine {
        let position: Position
        let line: Line
        let isGap: Bool
    }

    var visibleLines: [VisibleLine] {
        var result: [VisibleLine] = []
        for block in sequence(first: top.block, next: shownBlock(after:)) {
            let lines = lines(of: block)
            let hasGap = shownBlock(after: block) != nil
            for index in lines.indices.dropFirst(block == top.block ? top.line : 0) {
                guard result.count < metrics.size.height else { return result }
                let isGap = hasGap && index == lines.count - 1
                result.append(
                    VisibleLine(position: Position(block: block, line: index), line: lines[index], isGap: isGap))
            }
        }
        return result
    }

    var isAtEnd: Bool { top >= lastTop }

    /// Moves one comment, but scrolls instead while the present one runs off the screen.
    mutating func step(_ direction: Int) {
        let runsOffScreen = direction > 0 ? top < topShowingEnd(of: cursor) : top > Position(block: cursor)
        guard !runsOffScreen else { return scroll(by: direction * (thread == nil ? 1 : 3), movesCursor: false) }
        guard let block = direction > 0 ? shownBlock(after: cursor) : shownBlock(before: cursor) else { return }
        cursor = block
        if direction > 0 { reveal() } else { top = min(top, max(Position(block: block), topShowingEnd(of: block))) }
    }

    mutating func scroll(by count: Int, movesCursor: Bool = true) {
        let target = position(count, from: top)
        top = count > 0 ? max(top, min(target, lastTop)) : target
        guard movesCursor else { return }
        let shown = visibleLines.filter { !$0.isGap }.map(\.position)
        guard !shown.contains(where: { $0.block == cursor }) else { return }
        let beginnings = shown.filter { $0.line == 0 }
        cursor = (count > 0 ? beginnings.first : beginnings.last)?.block ?? top.block
    }

    /// Puts a block at the top, unfolding whatever hid it.
    mutating func jump(to block: Int) {
        folded.subtract(ancestry(of: block).dropFirst())
        cursor = block
        top = min(Position(block: block), lastTop)
    }

    mutating func goToEnd() {
        cursor = shownBlock(for: entries.count)
        top = lastTop
    }

    /// Scrolls as little as shows the cursor's block, or its beginning if it is too long.
    mutating func reveal() { top = min(max(top, topShowingEnd(of: cursor)), Position(block: cursor)) }

    /// Jumps to the nearest comment in `direction` that `isWanted` picks, and says whether there was one.
    mutating func jump(_ direction: Int, where isWanted: (StoredThread.Entry) -> Bool) -> Bool {
        let index =
            direction > 0
            ? entries[cursor...].firstIndex(where: isWanted) : entries[..<max(cursor - 1, 0)].lastIndex(where: isWanted)
        if let index { jump(to: index + 1) }
        return index != nil
    }

    mutating func setFolded(_ isFolded: Bool, blocks: [Int]) {
        folded = isFolded ? folded.union(blocks) : folded.subtracting(blocks)
        cursor = shownBlock(for: cursor)
        if shownBlock(for: top.block) != top.block || folded.contains(top.block) {
            top = Position(block: shownBlock(for: top.block))
        }
        if cursor > 0 { reveal() }
    }

    /// Goes to the next line that holds the words searched for, round the ends, and says whether there is one.
    mutating func findMatch(_ direction: Int) -> Bool {
        guard let sought = search?.words.lowercased() else { return false }
        let start = search?.match.flatMap { $0.block == cursor ? $0 : nil } ?? Position(block: cursor, line: -1)
        let count = entries.count + 1
        for step in 0...count {
            let block = (start.block + (step * direction + count * 2)) % count
            let lines = matchingLines(in: block, sought).filter { step > 0 || ($0 - start.line) * direction > 0 }
            guard let line = direction > 0 ? lines.first : lines.last else { continue }
            let match = Position(block: block, line: line)
            folded.subtract(ancestry(of: block))
            cursor = block
            search?.match = match
            if !visibleLines.contains(where: { $0.position == match }) {
                top = min(position(-metrics.size.height / 3, from: match), lastTop)
            }
            return true
        }
        return false
    }

    private func matchingLines(in block: Int, _ sought: String) -> [Int] {
        guard block == 0 || !isLeftOut(entries[block - 1]) else { return [] }
        let comment = block > 0 ? entries[block - 1].comment : nil
        let text = comment.map { "\($0.author ?? "") \($0.body.map(PlainText.line(of:)) ?? "")" }
        guard (text ?? story.title + " " + body.plainText).holds(sought) else { return [] }
        let found = lines(of: block, ignoresFolds: true).enumerated().filter { $1.text.holds(sought) }.map(\.offset)
        // A phrase that the wrapping splits is on no one line.
        return found.isEmpty ? [0] : found
    }

    private var lastTop: Position { topShowingEnd(of: shownBlock(for: entries.count)) }

    private func topShowingEnd(of block: Int) -> Position {
        position(1 - max(metrics.size.height, 1), from: Position(block: block, line: lines(of: block).count - 1))
    }

    /// The position `count` lines on, stopping at either end.
    private func position(_ count: Int, from start: Position) -> Position {
        var block = start.block
        var line = start.line + count
        while line < 0, let previous = shownBlock(before: block) {
            block = previous
            line += lines(of: previous).count
        }
        while count > 0, case let height = lines(of: block).count, line >= height {
            guard let next = shownBlock(after: block) else { return Position(block: block, line: height - 1) }
            block = next
            line -= height
        }
        return Position(block: block, line: max(line, 0))
    }
}

extension String {
    /// Whether the lower-case `words` stand in the text, in any letter case. Bytes, since a search reads it all.
    fileprivate func holds(_ words: String) -> Bool {
        let text = words.isASCII ? utf8.map(\.lowercased) : Array(lowercased().utf8)
        return text.indices.contains { text[$0] == words.utf8.first && text[$0...].starts(with: words.utf8) }
    }
}
