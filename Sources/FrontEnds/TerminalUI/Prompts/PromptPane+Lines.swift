import Actions
import AggKit
import Host
import Model
import Rendering
import Screen

extension PromptPane {
    /// The prompt's hints and its line, scrolled so that the caret is on it, and the caret's column.
    func lines(width: Int) -> (lines: [Line], caret: Int)? {
        guard let prompt = current else { return nil }
        func shown(_ text: String) -> String { prompt.isSecret ? String(repeating: "•", count: text.count) : text }
        let label = Line(" \(Self.label(for: prompt.purpose)) ", .heading).truncated(to: width * 2 / 3)
        var before = shown(prompt.before).suffix(width)
        while !before.isEmpty, label.width + String(before).displayWidth >= width { before.removeFirst() }
        let lead = label + Line(String(before))
        let hints = Line(" ") + Chrome.hints(hints(for: prompt.purpose) + [KeyHint("esc", "cancel")], width: width)
        return ([hints, lead + Line(shown(prompt.after))], lead.width)
    }

    /// An address to visit for a login gets the whole screen, with nothing beside it, so that it can be selected too.
    func loginLines(width: Int) -> [Line]? {
        guard case .login(let form)? = current?.purpose, let url = form.url else { return nil }
        let title = Chrome.title("Log in to \(form.site)", width: width, isFocused: true)
        let text = Line(form.text ?? "Visit this address:").wrapped(to: width)
        return [title, Line()] + text + [Line()] + Line(url, .link, link: url).wrapped(to: width)
    }

    /// What is about to be posted gets the whole screen.
    func previewLines(in context: Context) -> [Line]? {
        guard let prompt = current, case .post(let preview) = prompt.purpose else { return nil }
        let title = Chrome.title("Preview", width: context.size.width, isFocused: true)
        return [title, Line()] + preview.lines(in: context).dropFirst(prompt.choice).map { Line(" ") + $0 }
    }

    private static func label(for purpose: Prompt.Purpose) -> String {
        switch purpose {
        case .find: "Find in the library:"
        case .findInText: "Find in this text:"
        case .search(let search): "Search \(search.source) (\(search.summary)):"
        case .addFeed: "Add a site or feed:"
        case .jump: ":"
        case .feedText(let action, let feed): "\(action.declaration.title) of \(feed.title):"
        case .remove(let feed): "Unsubscribe from \(feed.title)? [y/N]"
        case .mute: "Mute which?"
        case .note(let person): "Note on \(person.name):"
        case .pipe: "Pipe to:"
        case .link: "Link number:"
        case .login(let form): "\(form.questions.first?.label ?? "") on \(form.site):"
        case .post(let preview): preview.question + " [y/N]"
        case .confirm: "Go ahead? [y/N]"
        case .pollVote: "Vote for option number:"
        case .setting(let setting): setting.name + " ="
        }
    }

    private func hints(for purpose: Prompt.Purpose) -> [KeyHint] {
        switch purpose {
        case .find:
            [
                KeyHint("tab", "search \(sources.current(for: .search)) instead"),
                KeyHint("try", "\"a phrase\" prefix* -not site: author: is:unread score:>100 since:2d"),
            ]
        case .search:
            [KeyHint("↑", "sort"), KeyHint("↓", "date range")] + sourceHint(for: .search) + [
                KeyHint("tab", "library instead")
            ]
        case .login(let form): hints(for: form)
        case .jump: [KeyHint("↑↓", "choose"), KeyHint("enter", "go")]
        case .feedText(.rename, _): [KeyHint("enter", "with no name, for the feed's own")]
        case .feedText(.tag, _): [KeyHint("try", "blogs, news/local")]
        case .mute(let offers): offers.enumerated().map { KeyHint("\($0 + 1)", $1.subject) }
        case .note: [KeyHint("enter", "with no text, to remove it")]
        case .post: [KeyHint("e", "edit again"), KeyHint("↑↓", "scroll")]
        case .pollVote: [KeyHint("enter", "vote, or take your vote back")]
        case .setting: [KeyHint("enter", "with no value, for the default")]
        default: []
        }
    }

    private func hints(for form: LoginForm) -> [KeyHint] {
        var hints = form.isUntouched ? sourceHint(for: .accounts) : []
        if let other = form.alternative?.questions.first {
            hints.append(KeyHint("enter", "with nothing, to give a \(other.label.lowercased())"))
        }
        if form.url != nil { hints += [KeyHint("ctrl-o", "open the address"), KeyHint("ctrl-y", "copy it")] }
        if let example = form.questions.first?.example { hints.append(KeyHint("try", example)) }
        return hints
    }

    private func sourceHint(for capability: Capability) -> [KeyHint] {
        sources.hasSeveral(for: capability) ? [KeyHint("ctrl-n", "another site")] : []
    }
}
