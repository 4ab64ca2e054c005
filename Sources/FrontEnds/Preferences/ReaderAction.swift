/// Something that a key does in the reader. Each is rebound by the setting `key.NAME`.
package enum ReaderAction: String, Sendable, CaseIterable {
    case down, up, top, bottom
    case pageDown = "page-down"
    case pageUp = "page-up"
    case open, back, quit
    case nextPane = "next-pane"
    case previousPane = "previous-pane"
    case jump, next, previous
    case nextFeed = "next-feed"
    case previousFeed = "previous-feed"
    case nextUnreadFeed = "next-unread-feed"
    case previousUnreadFeed = "previous-unread-feed"
    case thread, article, text, discussion, fold, unfold
    case foldAll = "fold-all"
    case unfoldAll = "unfold-all"
    case parent, spoilers, picture
    case nextNew = "next-new"
    case watch, browser, link, copy, pipe, play, download, save, read
    case readNext = "read-next"
    case readAll = "read-all"
    case readEverything = "read-everything"
    case unreadOnly = "unread-only"
    case readFeeds = "read-feeds"
    case order, mute, undo, redo, vote, reply, login, search
    case searchSite = "search-site"
    case add, rename, tag, address, hide, pin, remove, failing, refresh
    case refreshAll = "refresh-all"
    case settings, help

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
        case .jump: (":", "Go to a feed, tag or view by name")
        case .next: ("n", "Next unread, top comment or match")
        case .previous: ("N", "Previous of the same")
        case .nextFeed: ("J", "Next feed")
        case .previousFeed: ("K", "Previous feed")
        case .nextUnreadFeed: ("ctrl-n", "Next feed with unread stories")
        case .previousUnreadFeed: ("ctrl-p", "Previous feed with unread ones")
        case .thread: ("c", "Comments")
        case .article: ("a", "Full article")
        case .text: ("t", "The item's own text")
        case .discussion: ("d", "The story's next discussion")
        case .fold: ("h left", "Fold; elsewhere, pane to the left")
        case .unfold: ("l right", "Unfold; elsewhere, pane to the right")
        case .foldAll: ("H", "Fold all")
        case .unfoldAll: ("L", "Unfold all")
        case .parent: ("p", "Parent comment")
        case .spoilers: ("z", "Show or hide spoilers")
        case .picture: ("i", "View a picture; then zoom")
        case .nextNew: ("x", "Next new comment")
        case .watch: ("w", "Watch the thread, or stop")
        case .browser: ("o", "Open in the browser")
        case .link: ("f", "Follow a link (or type its number)")
        case .copy: ("y", "Copy the link")
        case .pipe: ("|", "Pipe to a command")
        case .play: ("P", "Play the episode or video")
        case .download: ("D", "Download the episode")
        case .save: ("s", "Save or unsave")
        case .read: ("m", "Mark read or unread")
        case .readNext: (".", "The same, and move down")
        case .readAll: ("A", "Mark this list read")
        case .readEverything: ("C", "Mark every feed read")
        case .unreadOnly: ("U", "Show only unread, or all")
        case .readFeeds: ("Z", "Hide or show read feeds")
        case .order: ("O", "Change the order")
        case .mute: ("M", "Mute the site or channel")
        case .undo: ("u", "Undo")
        case .redo: ("ctrl-r", "Redo")
        case .vote: ("v", "Vote or unvote")
        case .reply: ("R", "Reply")
        case .login: ("I", "Log in")
        case .search: ("/", "Search the library, or this text")
        case .searchSite: ("S", "Search the site")
        case .add: ("+", "Add a feed")
        case .rename: ("e", "Rename the feed")
        case .tag: ("T", "Edit the feed's tags")
        case .address: ("E", "Edit its address or selectors")
        case .hide: ("-", "Hide it from the timeline, or not")
        case .pin: ("*", "Pin or unpin the feed")
        case .remove: ("X", "Remove the feed or view")
        case .failing: ("!", "List the failing feeds")
        case .refresh: ("r", "Refresh")
        case .refreshAll: ("F", "Refresh every feed")
        case .settings: (",", "Settings")
        case .help: ("?", "Help")
        }
    }
}
