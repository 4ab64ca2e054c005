/// Something that a key does in the reader. Each is rebound by the setting `key.NAME`.
package enum ReaderAction: String, Sendable, CaseIterable {
    case down, up, top, bottom
    case pageDown = "page-down"
    case pageUp = "page-up"
    case open, back, quit
    case nextPane = "next-pane"
    case previousPane = "previous-pane"
    case next, previous, thread, article, text, discussion, fold, unfold
    case foldAll = "fold-all"
    case unfoldAll = "unfold-all"
    case parent
    case nextNew = "next-new"
    case browser, link, copy, pipe, save, read
    case readAll = "read-all"
    case unreadOnly = "unread-only"
    case mute, undo, vote, reply, login, search
    case searchSite = "search-site"
    case add, refresh, settings, help

    package var binding: (keys: String, summary: String) {
        switch self {
        case .down: ("j down", "Move down")
        case .up: ("k up", "Move up")
        case .top: ("g home", "Go to the top")
        case .bottom: ("G end", "Go to the bottom")
        case .pageDown: ("space pagedown ctrl-d", "Page down, then next unread")
        case .pageUp: ("b pageup ctrl-u", "Page up")
        case .open: ("enter", "Open; in a thread, fold or unfold")
        case .back: ("q escape", "Back; from the stories, quit")
        case .quit: ("Q", "Quit")
        case .nextPane: ("tab", "Next pane")
        case .previousPane: ("backtab", "Previous pane")
        case .next: ("n", "Next unread, top comment or match")
        case .previous: ("N", "Previous of the same")
        case .thread: ("c", "Comments")
        case .article: ("a", "Full article")
        case .text: ("t", "The item's own text")
        case .discussion: ("d", "The story's next discussion")
        case .fold: ("h left", "Fold; elsewhere, pane to the left")
        case .unfold: ("l right", "Unfold; elsewhere, pane to the right")
        case .foldAll: ("H", "Fold all")
        case .unfoldAll: ("L", "Unfold all")
        case .parent: ("p", "Parent comment")
        case .nextNew: ("x", "Next new comment")
        case .browser: ("o", "Open in the browser")
        case .link: ("f", "Follow a link (or type its number)")
        case .copy: ("y", "Copy the link")
        case .pipe: ("|", "Pipe to a command")
        case .save: ("s", "Save or unsave")
        case .read: ("m", "Mark read or unread")
        case .readAll: ("A", "Mark all read")
        case .unreadOnly: ("U", "Show only unread, or all")
        case .mute: ("M", "Mute the site")
        case .undo: ("u", "Undo")
        case .vote: ("v", "Vote or unvote")
        case .reply: ("R", "Reply")
        case .login: ("I", "Log in")
        case .search: ("/", "Search the library, or this text")
        case .searchSite: ("S", "Search the site")
        case .add: ("+", "Add a feed")
        case .refresh: ("r", "Refresh")
        case .settings: (",", "Settings")
        case .help: ("?", "Help")
        }
    }
}
