import Model
import Preferences
import Screen

extension Reading {
    /// What is left for the pane to do after a key.
    enum Response {
        case done
        case leave
        case goToUnread(forwards: Bool)
        case noTopLevelComment
        case noNewComment
    }

    /// Whether the keys that fold act on the text of a muted comment, and not on its replies.
    private var isSelectionMuted: Bool { selectedComment?.isMuted == true && !folded.contains(cursor) }

    mutating func perform(_ action: ScreenAction) -> Response {
        let page = max(metrics.size.height - 2, 1)
        let direction = action == .previous || action == .up ? -1 : 1
        switch action {
        case .down, .up: step(direction)
        case .top: jump(to: 0)
        case .bottom: goToEnd()
        case .pageDown where isAtEnd: return .goToUnread(forwards: true)
        case .pageDown: scroll(by: page)
        case .pageUp: scroll(by: -page)
        case .back where search != nil: search = nil
        case .back where authorFilter != nil: showOnly(nil)
        case .back: return .leave
        case .unfold where isSelectionMuted, .open where isSelectionMuted:
            revealSelected(action == .unfold || selectedComment?.hidesText == true)
        case .fold where isSelectionMuted && selectedComment?.hidesText == false: revealSelected(false)
        case .fold where cursor == 0: return .leave
        case .fold where !folded.contains(cursor): setFolded(true, blocks: [cursor])
        case .fold, .parent:
            cursor = parent(of: cursor) ?? 0
            reveal()
        case .unfold: setFolded(false, blocks: [cursor])
        case .open where cursor > 0: setFolded(!folded.contains(cursor), blocks: [cursor])
        case .foldAll: setFolded(true, blocks: entries.indices.filter { entries[$0].depth == 0 }.map { $0 + 1 })
        case .unfoldAll: setFolded(false, blocks: Array(folded))
        case .spoilers: toggleSpoilers()
        case .next where search != nil, .previous where search != nil: _ = findMatch(direction)
        case .next where thread == nil, .previous where thread == nil: return .goToUnread(forwards: action == .next)
        case .next where authorFilter != nil, .previous where authorFilter != nil:
            let person = authorFilter?.person
            _ = jump(direction) { $0.person == person }
        case .next, .previous: return jump(direction) { $0.depth == 0 } ? .done : .noTopLevelComment
        case .nextNew: return goToNextNew() ? .done : .noNewComment
        default: break
        }
        return .done
    }
}
