/// The small pictures on buttons. Each has a rule in icons.css.
enum Icon: String {
    case add, alert, back, check, clock, close, collapse, comment, dot, down, download
    case expand, external, eye, feed, filter, folder, forward, heart, help, inbox, link
    case list, menu, more, next, parent, pause, play, previous, refresh, reply
    case rise, search, settings, share, sidebar, star, undo, up, upload, user
    case readAll = "readall"

    var className: String { "i i-" + rawValue }
}
