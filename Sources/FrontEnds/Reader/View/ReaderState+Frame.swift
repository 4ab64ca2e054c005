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
        let content = loginLines ?? viewer.map(lines(of:)) ?? sheet.map(lines(of:)) ?? panes
        var lines = content.prefix(max(size.height - 1, 0)).map(gallery.explainingBlanks)
        lines += Array(repeating: Line(), count: max(size.height - 1 - lines.count, 0)) + [Line()]
        var foot = notice.map(lines(of:)) ?? []
        var caret: Cell?
        if let prompt {
            let (line, column) = line(of: prompt)
            if prompt.purpose == .jump { foot = jumpLines(for: prompt) }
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

    /// An address to visit gets the whole screen, with nothing beside it, so that it can be selected too.
    private var loginLines: [Line]? {
        guard case .login(let form)? = prompt?.purpose, let url = form.url else { return nil }
        let title = Chrome.title("Log in to \(form.site)", width: size.width, isFocused: true)
        let text = Line(form.text ?? "Visit this address:").wrapped(to: size.width)
        return [title, Line()] + text + [Line()] + Line(url, .link, link: url).wrapped(to: size.width)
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
        case .jump: ":"
        case .name(let feed): "Name of \(feed.title):"
        case .tags(let feed): "Tags of \(feed.title):"
        case .address: "Address:"
        case .remove(let feed): "Remove \(feed.title)? [y/N]"
        case .mute: "Mute which?"
        case .pipe: "Pipe to:"
        case .link: "Link number:"
        case .user(let source): "User on \(source):"
        case .password(_, let user): "Password of \(user):"
        case .cookie(let source): "Session cookie of \(source):"
        case .login(let form): "\(form.questions.first?.label ?? "") on \(form.site):"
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
            case .login(let form): hints(for: form)
            case .jump: [("↑↓", "choose"), ("enter", "go")]
            case .name: [("enter", "with no name, for the feed's own")]
            case .tags: [("try", "blogs, news/local")]
            case .mute(let offers): offers.enumerated().map { ("\($0 + 1)", $1.subject) }
            case .setting: [("enter", "with no value, for the default")]
            default: []
            }
        return own + [("esc", "cancel")]
    }

    private func hints(for form: LoginForm) -> [(key: String, label: String)] {
        var hints = form.isUntouched ? sourceHint(for: .accounts) : []
        if form.url != nil { hints += [("ctrl-o", "open the address"), ("ctrl-y", "copy it")] }
        if let example = form.questions.first?.example { hints.append(("try", example)) }
        return hints
    }

    private func sourceHint(for capability: Capability) -> [(key: String, label: String)] {
        sources.hasSeveral(for: capability) ? [("ctrl-n", "another site")] : []
    }
}
