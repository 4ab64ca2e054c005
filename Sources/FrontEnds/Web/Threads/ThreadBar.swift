import Hypertext
import Model

/// The buttons that stay under the thumb while a thread is on the screen. thread.js carries out their commands.
struct ThreadBar {
    let thread: StoredThread
    let tree: CommentTreeMarkup

    /// A button that needs the script.
    static func command(_ name: String, _ label: String, icon: Icon) -> HTML {
        HTML.button(.class("button scripted", icon.className), .type("button"), .data("command", name)) { label }
    }

    private static func iconCommand(_ name: String, _ label: String, icon: Icon) -> HTML {
        HTML.button(
            .class("button icon scripted", icon.className), .type("button"), .data("command", name),
            .aria("label", label), .title(label))
    }

    var html: HTML {
        HTML.nav(.class("thread-bar"), .aria("label", "Thread")) {
            searchForm
            HTML.div(.class("moves")) {
                nextNewButton
                menu
                Self.iconCommand("parent", "Parent comment", icon: .parent)
                Self.iconCommand("previous", "Previous top-level comment", icon: .rise)
                Self.iconCommand("next", "Next top-level comment", icon: .down)
            }
        }
    }

    private var searchForm: HTML {
        HTML.form(.action(Href(item: thread.story, "matches")), .role("search"), .aria("label", "Comments")) {
            HTML.input(
                .type("search"), .name("q"), .noCapitals, .ownDirection, .autocomplete("off"),
                .placeholder("Search the thread"), .aria("label", "Search the thread"))
            HTML.span(.class("count"), .role("status"))
            Self.iconCommand("previous-match", "Previous match", icon: .rise)
            Button("Next match", icon: .down, style: .icon).submit
            Self.iconCommand("end-search", "Close the search", icon: .close)
        }
    }

    private var menu: HTML {
        Button("Search and fold", icon: .more, style: .icon).menu {
            Self.command("search", "Search the thread", icon: .search)
            Self.command("fold-all", "Fold all", icon: .collapse)
            Self.command("unfold-all", "Unfold all", icon: .expand)
        }
    }

    /// A link to the first new comment and, with the script, on to each of the others.
    private var nextNewButton: HTML? {
        guard let first = thread.entries.first(where: \.isNew) else { return nil }
        return HTML.a(
            .class("button next-new"), .href(tree.address(at: first)), .data("command", "next-new"),
            .title("Next new comment")
        ) { "\(thread.entries.count(where: \.isNew)) new" }
    }
}
