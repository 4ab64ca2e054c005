import Hypertext
import Model
import Preferences

/// The terminal reader's keys, as far as they mean something in a browser.
struct KeyGuide {
    private static let groups: [(title: String, actions: [ReaderAction])] = [
        (
            "Moving",
            [
                .down, .up, .top, .bottom, .pageDown, .pageUp, .open, .back, .next, .previous, .nextFeed, .previousFeed,
                .jump, .search, .searchSite,
            ]
        ),
        (
            "Reading",
            [.text, .article, .thread, .discussion, .browser, .link, .copy, .spoilers, .picture, .play, .download]
        ),
        ("Threads", [.fold, .unfold, .foldAll, .unfoldAll, .parent, .nextNew, .watch, .vote, .reply, .login]),
        ("Marking", [.save, .read, .readNext, .readAll, .readEverything, .mute, .undo]),
        ("Lists", [.unreadOnly, .readFeeds, .order, .refresh, .refreshAll, .settings, .help]),
        ("Feeds", [.add, .rename, .tag, .address, .hide, .pin, .remove, .failing]),
    ]

    /// Where the terminal's words for an action would be wrong.
    private static let summaries: [ReaderAction: String] = [
        .back: "Back", .next: "Next unread, or top comment", .search: "Search the library",
        .browser: "Open the original",
        .link: "Go to the text's first link", .picture: "Enlarge a picture", .login: "Log in to a site",
    ]

    let settings: Settings

    /// For the script.
    var actionsByKey: [String: String] {
        let actions = Self.groups.flatMap(\.actions)
        // A key that the user chose wins over the default that it collides with, as in the terminal.
        let chosen = actions.filter { settings.isChosen($0.keys.definition) }
        let pairs = (chosen + actions).flatMap { action in keys(for: action).map { ($0, action.rawValue) } }
        return Dictionary(pairs) { first, _ in first }
    }

    var html: HTML {
        HTML.div(.class("keys")) {
            for group in Self.groups {
                Sheet.section(group.title) {
                    HTML.ul(.class("entries")) { for action in group.actions { entry(action) } }
                }
            }
        }
    }

    private func entry(_ action: ReaderAction) -> HTML {
        Sheet.entry(HTML(text: Self.summaries[action] ?? action.binding.summary)) {
            for key in keys(for: action) { HTML.kbd { key } }
        }
    }

    /// Tab and Ctrl are the browser's.
    private func keys(for action: ReaderAction) -> [String] {
        settings[action.keys].filter { !$0.hasPrefix("ctrl-") && !$0.hasSuffix("tab") }
    }
}
