import AggKit
import Host
import Model
import Preferences
import Rendering
import Screen

/// One picture of the whole screen.
struct Frame: Sendable {
    var lines: [Line]
    /// Where typing will appear.
    var caret: Cell?
}

extension ReaderState {
    var frame: Frame {
        var lines = Array((sheet.map(lines(of:)) ?? panes).prefix(max(size.height - 1, 0)))
        lines += Array(repeating: Line(), count: max(size.height - 1 - lines.count, 0)) + [Line()]
        var foot = notice.map(lines(of:)) ?? []
        var caret: Cell?
        if let prompt {
            let (line, column) = line(of: prompt)
            foot += [Line(" ") + Chrome.hints(hints(for: prompt.purpose), width: size.width), line]
            caret = Cell(column: column, row: lines.count - 1)
        } else if foot.isEmpty {
            foot = [hintBar]
        }
        foot = foot.suffix(lines.count)
        lines.replaceSubrange((lines.count - foot.count)..., with: foot)
        return Frame(lines: lines.map { $0.truncated(to: size.width) }, caret: caret)
    }

    private var panes: [Line] {
        var lines = [Line](repeating: Line(), count: max(size.height, 2))
        for area in layout.areas {
            let content = self.lines(of: area.pane, width: area.size.width)
            for row in 0..<area.size.height {
                if area.column > 0 { lines[area.row + row] += Line(row == 0 ? " " : "│", .muted) }
                lines[area.row + row] += (row < content.count ? content[row] : Line()).fitted(to: area.size.width)
            }
        }
        return lines
    }

    private func lines(of notice: Notice) -> [Line] {
        Line(notice.text, notice.isFailure ? .bad : .plain).wrapped(to: size.width - 3).prefix(4).map {
            Line(notice.isFailure ? "! " : "› ", Style(ink: notice.isFailure ? .bad : .accent, isBold: true)) + $0
        }
    }

    private var hintBar: Line {
        let status =
            progress.flatMap { $0.total > 0 ? Line("refreshing \($0.done)/\($0.total) ", .muted) : nil } ?? Line()
        let bound = actionHints.compactMap { action, label in keymap.keys(for: action).first.map { ($0, label) } }
        return (Line(" ") + Chrome.hints(bound, width: size.width - status.width)).spread(
            to: size.width, trailing: status)
    }

    private var actionHints: [(ReaderAction, String)] {
        let own: [(ReaderAction, String)] =
            switch (sheet, focus) {
            case (.help, _): [(.down, "scroll")]
            case (.settings, _): [(.open, "change")]
            case (nil, .places): [(.open, "open"), (.add, "add feed"), (.readAll, "all read"), (.settings, "settings")]
            case (nil, .stories):
                [
                    (.open, "read"), (.thread, "comments"), (.browser, "browser"),
                    (.back, listBeforeSearch == nil ? "quit" : "back"), (.fold, "feeds"), (.save, "save"),
                    (.search, "search"), (.vote, "vote"), (.read, "mark"), (.refresh, "refresh"), (.add, "add"),
                ]
            case (nil, .detail) where detail?.reading?.search != nil:
                [(.next, "next match"), (.previous, "previous"), (.back, "end search")]
            case (nil, .detail) where detail?.reading?.thread != nil:
                [
                    (.back, "back"), (.fold, "fold"), (.unfold, "unfold"), (.next, "next top"), (.parent, "parent"),
                    (.vote, "vote"), (.reply, "reply"), (.nextNew, "new"), (.article, "article"), (.search, "search"),
                ]
            case (nil, .detail):
                [
                    (.back, "back"), (.next, "next unread"), (.article, "article"), (.thread, "comments"),
                    (.browser, "browser"), (.link, "link"), (.save, "save"), (.search, "search"),
                ]
            }
        return own + [sheet == nil ? (.help, "help") : (.back, "close")]
    }

    // MARK: Prompts

    /// The prompt's line, scrolled so that the caret is on it, and the caret's column.
    private func line(of prompt: Prompt) -> (Line, Int) {
        func shown(_ text: String) -> String { prompt.isSecret ? String(repeating: "•", count: text.count) : text }
        let label = Line(" \(label(for: prompt.purpose)) ", .heading).truncated(to: size.width * 2 / 3)
        var before = shown(prompt.before).suffix(size.width)
        while !before.isEmpty, label.width + String(before).displayWidth >= size.width { before.removeFirst() }
        let lead = label + Line(String(before))
        return (lead + Line(shown(prompt.after)), lead.width)
    }

    private func label(for purpose: Prompt.Purpose) -> String {
        switch purpose {
        case .find: "Find in the library:"
        case .findInText: "Find in this text:"
        case .search(let search): "Search \(search.source) (\(search.summary)):"
        case .addFeed: "Add a site or feed:"
        case .pipe: "Pipe to:"
        case .link: "Link number:"
        case .user(let source): "User on \(source):"
        case .password(_, let user): "Password of \(user):"
        case .cookie(let source): "Session cookie of \(source):"
        case .post(let draft): "Post this reply to \(draft.target.key)? [y/N]"
        case .setting(let setting): setting.name + " ="
        }
    }

    private func hints(for purpose: Prompt.Purpose) -> [(key: String, label: String)] {
        let own: [(key: String, label: String)] =
            switch purpose {
            case .find:
                [
                    ("tab", "search \(sources.current(for: .search)) instead"),
                    ("try", "\"a phrase\" prefix* -not site: author: is:unread score:>100 since:2d"),
                ]
            case .search:
                [("↑", "sort"), ("↓", "date range")] + sourceHint(for: .search) + [("tab", "library instead")]
            case .user: sourceHint(for: .accounts) + [("enter", "with no name, to paste a browser's cookie")]
            case .setting: [("enter", "with no value, for the default")]
            default: []
            }
        return own + [("esc", "cancel")]
    }

    private func sourceHint(for capability: Capability) -> [(key: String, label: String)] {
        sources.hasSeveral(for: capability) ? [("ctrl-n", "another site")] : []
    }
}
