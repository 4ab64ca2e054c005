import Actions
import AggKit
import Model
import Preferences
import Rendering
import Screen

/// A key and what it does.
struct KeyHint {
    let key: String
    let label: String

    init(_ key: String, _ label: String) {
        self.key = key
        self.label = label
    }
}

/// The last line of the screen: the keys that are of use just now, the most useful first, and any progress.
struct HintBar {
    private let state: TerminalState

    init(_ state: TerminalState) { self.state = state }

    var line: Line {
        let width = state.context.size.width
        let refreshing = state.list.progress.flatMap { $0.total > 0 ? "refreshing \($0.done)/\($0.total)" : nil }
        let progress = (refreshing ?? state.context.status.downloads.summary).map { Line($0 + " ", .muted) }
        let status = (progress ?? Line()) + replies
        let hints = Chrome.hints(hints.compactMap { $0 }, width: width - status.width)
        return (Line(" ") + hints).spread(to: width, trailing: status)
    }

    /// The inbox's count, since the sidebar is often out of sight.
    private var replies: Line {
        guard let unread = state.sidebar.row(for: .inbox)?.unread, unread > 0 else { return Line() }
        return Line("@ \(unread) new ", .good)
    }

    /// For an item that has no text to show.
    var otherSides: [KeyHint] {
        [hint(.thread, "comments"), hint(.article, "full article"), hint(.browser, "browser")].compactMap { $0 }
    }

    private var hints: [KeyHint?] {
        if let viewer = state.pictures.viewer { return hints(for: viewer) }
        if let sheet = state.sheet { return hints(for: sheet.kind) + [hint(.back, "close")] }
        let own =
            switch state.context.focus {
            case .sidebar: sidebarHints
            case .list: listHints
            case .story: storyHints
            }
        return own + [hint(.help, "help")]
    }

    private var sidebarHints: [KeyHint?] {
        [
            state.sidebar.failing.isEmpty ? nil : hint(.failing, "failing"), hint(.open, "open"), hint(.jump, "go to"),
            hint(.next, "next unread"), hint(.readAll, "all read"), hint(.add, "add feed"),
            hint(.readFeeds, "hide read"), hint(for: .feed(.rename), "rename"), hint(for: .feed(.tag), "tag"),
            hint(for: .feed(.pin), "pin"), hint(.settings, "settings"),
        ]
    }

    private var listHints: [KeyHint?] {
        let first = [
            hint(.open, "open"), hint(.play, "play"), hint(.download, "download"), hint(.thread, "comments"),
            hint(.browser, "browser"), hint(.back, state.list.canGoBack ? "back" : "quit"), hint(.fold, "feeds"),
            hint(.search, "search"),
        ]
        let last = [
            hint(.next, "next unread"), hint(.jump, "go to"), hint(.refresh, "refresh"),
            state.visitedList == nil ? hint(.add, "add") : nil,
        ]
        let subscribe = state.visitedList == nil ? nil : hint(.add, "subscribe")
        return [subscribe] + first + itemHints + last
    }

    private var storyHints: [KeyHint?] {
        let reading = state.story.reading
        guard reading?.search == nil else {
            return [hint(.next, "next match"), hint(.previous, "previous"), hint(.back, "end search")]
        }
        guard reading?.authorFilter == nil else {
            let moves = [
                hint(.back, "whole thread"), hint(.next, "their next"), hint(.profile, "profile"),
                hint(.reply, "reply"),
            ]
            return moves + itemHints
        }
        guard reading?.thread == nil else {
            let moves = [
                hint(.back, "back"), hint(.poll, "vote in the poll"), hint(.editComment, "edit"),
                hint(.deleteComment, "delete"), hint(.fold, "fold"), hint(.unfold, "unfold"), hint(.next, "next top"),
                hint(.parent, "parent"), hint(.reply, "reply"), hint(.nextNew, "new"),
            ]
            let people = [hint(.profile, "profile"), hint(.onlyAuthor, "only them")]
            return moves + itemHints + [hint(.article, "article"), hint(.search, "search")] + people
        }
        let moves = [
            hint(.back, "back"), hint(.play, "play"), hint(.download, "download"), hint(.next, "next unread"),
            hint(.picture, "picture"), hint(.article, "article"), hint(.thread, "comments"), hint(.browser, "browser"),
            hint(.link, "link"),
        ]
        return moves + itemHints + [hint(.search, "search")]
    }

    /// Each action that the item in hand offers, named by the command that its key would now run.
    private var itemHints: [KeyHint?] {
        guard let item = state.item else { return [] }
        return ItemAction.allCases.filter { $0.isOffered(with: capabilities, permissions: state.permissions) }.map {
            action in
            let comment = action.appliesToComments ? state.comment : nil
            let isOn = comment?[action] ?? item[action]
            return hint(for: .item(action), action.declaration.direction(isOn: !isOn).command)
        }
    }

    private func hints(for sheet: SheetPane.Kind) -> [KeyHint?] {
        switch sheet {
        case .help: [hint(.down, "scroll")]
        case .settings: [hint(.open, "change")]
        case .profile: profileHints
        case .failing:
            [
                hint(.open, "go there"), hint(.refreshAll, "try again"), hint(for: .feed(.address), "address"),
                hint(for: .feed(.remove), "unsubscribe"),
            ]
        }
    }

    private var profileHints: [KeyHint?] {
        guard let page = state.sheet?.profile, let model = page.model else { return [] }
        let feed = page.selectedFeed
        return [
            feed == nil ? nil : hint(.open, "open"), feed?.isFollowed == false ? hint(.add, "follow") : nil,
            hint(.mute, model.isMuted ? "unmute" : "mute"), hint(.note, "note"),
            model.profile?.url == nil ? nil : hint(for: .screen(.browser), "browser"),
        ]
    }

    private func hints(for viewer: PictureViewer) -> [KeyHint?] {
        let zooming = [
            hint(.picture, "zoom"), hint(.fold, "left"), hint(.down, "down"), hint(.up, "up"), hint(.unfold, "right"),
        ]
        let next = viewer.pictures.count > 1 ? hint(.next, "next picture") : nil
        return (viewer.canZoom ? zooming : []) + [next, hint(.browser, "browser"), hint(.back, "close")]
    }

    /// `nil` if the action has no key, or the item in hand does not allow it.
    private func hint(_ action: ScreenAction, _ label: String) -> KeyHint? {
        isPossible(action) ? hint(for: .screen(action), label) : nil
    }

    private func hint(for action: KeyAction, _ label: String) -> KeyHint? {
        state.context.keymap.keys(for: action).first.map { KeyHint($0, label) }
    }

    private func isPossible(_ action: ScreenAction) -> Bool {
        switch action {
        case .thread: capabilities.contains(.threads)
        case .reply: capabilities.contains(.replies)
        case .editComment: state.comment != nil && state.permissions.contains(.edit)
        case .deleteComment: state.comment != nil && state.permissions.contains(.delete)
        case .poll: state.comment == nil && state.story.reading?.thread?.poll != nil
        case .article: state.item?.hasArticle == true
        case .browser: state.item?.link != nil
        case .picture: state.story.reading?.hasPictures == true
        case .play: state.item?.isPlayable == true
        case .download: state.item?.episode != nil
        default: true
        }
    }

    private var capabilities: Set<Capability> { state.prompts.sources.capabilities(of: state.item?.sources ?? []) }
}
