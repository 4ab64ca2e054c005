import Hypertext
import Model

/// The buttons that stay under the thumb while a thread is on the screen.
struct ThreadBar {
    let thread: StoredThread
    let tree: CommentTreeMarkup
    let onlyAuthorsName: String?

    var html: HTML {
        HTML.nav(.class("thread-bar"), .aria("label", "Thread")) {
            searchForm
            HTML.div(.class("moves")) {
                nextNewButton
                menu
                Button("Parent comment", icon: .parent, style: .icon).scripted("parent")
                Button("Previous top-level comment", icon: .rise, style: .icon).scripted("previous-top-level")
                Button("Next top-level comment", icon: .down, style: .icon).scripted("next-top-level")
            }
        }
    }

    private var searchForm: HTML {
        HTML.form(.action(Href(item: thread.story, "matches")), .role("search"), .aria("label", "Comments")) {
            HTML.input(
                .type("search"), .name("q"), .noCapitals, .ownDirection, .autocomplete("off"),
                .placeholder("Search the thread"), .aria("label", "Search the thread"))
            if let onlyAuthorsName { HTML.input(.type("hidden"), .name("by"), .value(onlyAuthorsName)) }
            HTML.span(.class("count"), .role("status"))
            Button("Previous match", icon: .rise, style: .icon).scripted("previous-match")
            Button("Next match", icon: .down, style: .icon).submit
            Button("Close the search", icon: .close, style: .icon).scripted("end-search")
        }
    }

    private var menu: HTML {
        Button("Search and fold", icon: .more, style: .icon).menu {
            Button("Search the thread", icon: .search).scripted("search")
            Button("Fold all", icon: .collapse).scripted("fold-all")
            Button("Unfold all", icon: .expand).scripted("unfold-all")
        }
    }

    /// A link to the first new comment and, with the script, on to each of the others.
    private var nextNewButton: HTML? {
        guard let first = thread.entries.first(where: \.isNew) else { return nil }
        return HTML.a(
            .class("button next-new"), .href(tree.address(at: first)), .data("action", "next-new"),
            .title("Next new comment")
        ) { "\(thread.entries.count(where: \.isNew)) new" }
    }
}
