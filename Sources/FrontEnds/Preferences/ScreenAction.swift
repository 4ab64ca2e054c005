/// What a key does to a reader's screen, or on the device that shows it. Changes to an item or a feed are declared by
/// `ItemAction` and `FeedAction`.
package enum ScreenAction: String, Sendable, CaseIterable {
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
    case search
    case searchSite = "search-site"
    case thread, article, text, discussion, spoilers, picture, browser, link, copy, pipe, play, download
    case fold, unfold
    case foldAll = "fold-all"
    case unfoldAll = "unfold-all"
    case parent
    case nextNew = "next-new"
    case reply, quote
    case editComment = "edit-comment"
    case deleteComment = "delete-comment"
    case poll, submit, login
    case profile, note
    case ownProfile = "own-profile"
    case onlyAuthor = "only-author"
    case readNext = "read-next"
    case readAll = "read-all"
    case readAbove = "read-above"
    case readOlder = "read-older"
    case readEverything = "read-everything"
    case mute, undo, redo
    case unreadOnly = "unread-only"
    case readFeeds = "read-feeds"
    case order, refresh
    case refreshAll = "refresh-all"
    case settings, help, add, failing

    var binding: KeyAction.Binding {
        switch self {
        case .down: both(.moving, "j down", "Move down")
        case .up: both(.moving, "k up", "Move up")
        case .top: both(.moving, "g home", "Go to the top")
        case .bottom: both(.moving, "G end", "Go to the bottom")
        case .pageDown: both(.moving, "space pagedown ctrl-d", "Page down, then next unread")
        case .pageUp: both(.moving, "b pageup ctrl-u", "Page up")
        case .open: both(.moving, "enter", "Open; in a thread, fold or unfold")
        case .back: both(.moving, "q escape", "Back; from the list, quit")
        case .quit: terminalOnly(.moving, "Q", "Quit")
        case .nextPane: terminalOnly(.moving, "tab", "Next pane")
        case .previousPane: terminalOnly(.moving, "backtab", "Previous pane")
        case .jump: both(.moving, ":", "Go to a feed, tag or view by name")
        case .next: both(.moving, "n", "Next unread, top comment or match")
        case .previous: both(.moving, "N", "Previous unread, comment or match")
        case .nextFeed: both(.moving, "J", "Next feed")
        case .previousFeed: both(.moving, "K", "Previous feed")
        case .nextUnreadFeed: terminalOnly(.moving, "ctrl-n", "Next feed with unread items")
        case .previousUnreadFeed: terminalOnly(.moving, "ctrl-p", "Previous feed with unread items")
        case .search: both(.moving, "/", "Search the library, or this text")
        case .searchSite: both(.moving, "S", "Search the site")
        case .thread: both(.reading, "c", "Comments")
        case .article: both(.reading, "a", "Full article")
        case .text: both(.reading, "t", "The item's own text")
        case .discussion: both(.reading, "d", "The item's next discussion")
        case .spoilers: both(.reading, "z", "Show or hide spoilers")
        case .picture: both(.reading, "i", "View a picture; then zoom")
        case .browser: both(.reading, "o", "Open in the browser")
        case .link: both(.reading, "f", "Follow a link (or type its number)")
        case .copy: both(.reading, "y", "Copy the link")
        case .pipe: terminalOnly(.reading, "|", "Pipe to a command")
        case .play: both(.reading, "P", "Play the episode or video")
        case .download: both(.reading, "D", "Download the episode")
        case .fold: both(.threads, "h left", "Fold; elsewhere, pane to the left")
        case .unfold: both(.threads, "l right", "Unfold; elsewhere, pane to the right")
        case .foldAll: both(.threads, "H", "Fold all")
        case .unfoldAll: both(.threads, "L", "Unfold all")
        case .parent: both(.threads, "p", "Parent comment")
        case .nextNew: both(.threads, "x", "Next new comment")
        case .reply: both(.threads, "R", "Reply")
        case .quote: terminalOnly(.threads, "\"", "Reply, with a quotation")
        case .editComment: both(.threads, "B", "Edit your comment")
        case .deleteComment: both(.threads, "delete", "Delete your comment")
        case .poll: terminalOnly(.threads, "%", "Vote in the poll")
        case .submit: both(.threads, "W", "Write and submit a story")
        case .login: both(.threads, "I", "Log in")
        case .profile: both(.threads, "@", "The author's profile")
        case .ownProfile: both(.threads, "~", "Your own profile")
        case .onlyAuthor: both(.threads, "=", "Only this author's comments, or all")
        case .note: terminalOnly(.threads, "#", "Write a note on the author")
        case .readNext: both(.marking, ".", "Mark read or unread, and move down")
        case .readAll: both(.marking, "A", "Mark this list read")
        case .readAbove: both(.marking, "^", "Mark the rows above read")
        case .readOlder: both(.marking, "<", "Mark read if over a week old")
        case .readEverything: both(.marking, "C", "Mark every feed read")
        case .mute: both(.marking, "M", "Mute the site or channel")
        case .undo: both(.marking, "u", "Undo")
        case .redo: both(.marking, "ctrl-r", "Redo")
        case .unreadOnly: both(.lists, "U", "Show only unread, or all")
        case .readFeeds: both(.lists, "Z", "Hide or show read feeds")
        case .order: both(.lists, "O", "Change the order")
        case .refresh: both(.lists, "r", "Refresh")
        case .refreshAll: both(.lists, "F", "Refresh every feed")
        case .settings: both(.lists, ",", "Settings")
        case .help: both(.lists, "?", "Help")
        case .add: both(.feeds, "+", "Subscribe to a feed")
        case .failing: both(.feeds, "!", "List the failing feeds")
        }
    }

    private func both(_ group: KeyAction.Group, _ keys: String, _ summary: String) -> KeyAction.Binding {
        KeyAction.Binding(group: group, keys: keys, summary: summary)
    }

    private func terminalOnly(_ group: KeyAction.Group, _ keys: String, _ summary: String) -> KeyAction.Binding {
        KeyAction.Binding(group: group, keys: keys, summary: summary, isInWebReader: false)
    }
}
