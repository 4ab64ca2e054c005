import AggKit
import Model
import Support

extension Reading {
    /// Where the user is in the thread, in a form that outlasts this copy of it.
    var threadPosition: ThreadPosition {
        var position = ThreadPosition()
        position.selected = key(of: cursor)
        position.top = key(of: top.block)
        position.topLine = top.block == quotingBlock ? 0 : top.line
        for (index, entry) in entries.enumerated() where folded.contains(index + 1) != entry.comment.isCollapsed {
            if entry.comment.isCollapsed {
                position.unfolded.insert(entry.key)
            } else {
                position.folded.insert(entry.key)
            }
        }
        return position
    }

    /// The new comments that have some of their text on the screen, and not just their heading.
    var newCommentsOnScreen: [ItemKey] {
        guard entries.contains(where: \.isNew) else { return [] }
        let keys = visibleLines.compactMap { visible -> ItemKey? in
            let block = visible.position.block
            guard block > 0, !visible.isGap, !folded.contains(block) else { return nil }
            let entry = entries[block - 1]
            let showsText = visible.position.line > 0 || entry.comment.body == nil
            return entry.isNew && showsText ? entry.key : nil
        }
        return keys.distinct
    }

    /// Goes to the next new comment, round the end, with its parent in view.
    ///
    /// - Returns: Whether there is one besides the selected comment.
    mutating func goToNextNew() -> Bool {
        let following = Array(entries.indices[cursor...]) + entries.indices.prefix(max(cursor - 1, 0))
        guard let block = following.first(where: { entries[$0].isNew && !isLeftOut(entries[$0]) }).map({ $0 + 1 })
        else { return false }
        quotingBlock = nil
        folded.remove(block)
        jump(to: block)
        guard let parent = parent(of: block), parent > 0 else { return true }

        top = min(top, Position(block: parent))
        let lastLine = Position(block: block, line: max(lines(of: block).count - 2, 0))
        if !visibleLines.contains(where: { $0.position == lastLine }) {
            quotingBlock = block
            jump(to: block)
        }
        return true
    }

    private func key(of block: Int) -> ItemKey? { block > 0 ? entries[block - 1].key : nil }
}
