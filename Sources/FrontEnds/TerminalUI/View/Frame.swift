import Model
import Rendering
import Screen

/// One picture of the whole screen.
struct Frame: Sendable {
    private(set) var lines: [Line]
    /// Where typing will appear.
    private(set) var caret: Cell?

    init(_ state: TerminalState) {
        let size = state.context.size
        let height = max(size.height - 1, 0)
        lines = Self.content(of: state).prefix(height).map(state.pictures.gallery.explainingBlanks)
        lines += Array(repeating: Line(), count: height + 1 - lines.count)

        var foot = state.context.status.lines(in: state.context)
        if let prompt = state.prompts.current, let (promptLines, column) = state.prompts.lines(width: size.width) {
            if prompt.purpose == .jump { foot = state.sidebar.matchLines(for: prompt, size: size) }
            foot += promptLines
            caret = Cell(column: column, row: lines.count - 1)
        } else if foot.isEmpty {
            foot = [HintBar(state).line]
        }
        foot = foot.suffix(lines.count)
        lines.replaceSubrange((lines.count - foot.count)..., with: foot)
        lines = lines.map { $0.truncated(to: size.width) }
    }

    /// Whatever covers the panes, or else the panes.
    private static func content(of state: TerminalState) -> [Line] {
        let width = state.context.size.width
        if let login = state.prompts.loginLines(width: width) { return login }
        if let preview = state.prompts.previewLines(in: state.context) { return preview }
        if let viewer = state.pictures.viewerLines(title: state.story.reading?.story.title, width: width) {
            return viewer
        }
        if let sheet = state.sheet { return sheet.lines(failing: state.sidebar.failing, in: state.context) }

        var lines = [Line](repeating: Line(), count: max(state.context.size.height, 2))
        for area in state.context.layout.areas {
            let content = Self.lines(of: area.pane, width: area.size.width, in: state)
            for row in 0..<area.size.height {
                if area.column > 0 { lines[area.row + row] += Line(row == 0 ? " " : "│", .muted) }
                lines[area.row + row] += (row < content.count ? content[row] : Line()).fitted(to: area.size.width)
            }
        }
        return lines
    }

    private static func lines(of pane: Pane, width: Int, in state: TerminalState) -> [Line] {
        switch pane {
        case .sidebar: state.sidebar.lines(width: width, in: state.context)
        case .list: state.list.lines(width: width, entry: state.listEntry, in: state.context)
        case .story: state.story.lines(width: width, otherSides: HintBar(state).otherSides, in: state.context)
        }
    }
}
