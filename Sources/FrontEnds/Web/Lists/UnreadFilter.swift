import Actions
import Hypertext
import Preferences
import Rendering

/// The choice between all of a list's items and the unread ones.
struct UnreadFilter {
    let isOn: Bool
    let count: Int?

    var html: HTML {
        Form(Href("unread-only")).inline(.data("filter", "")) {
            HTML.div(.class("choices"), .role("group"), .aria("label", "Show")) {
                choice(isUnreadOnly: false) { "All" }
                choice(isUnreadOnly: true) {
                    "Unread "
                    HTML.span(.class("count")) { count.map(StoryFormatter.compact) }
                }
            }
        }
    }

    private func choice(isUnreadOnly: Bool, @HTMLBuilder label: () -> HTML) -> HTML {
        let isChosen = isUnreadOnly == isOn
        return HTML.button(
            .name("on"), .value(String(isUnreadOnly)), .aria("pressed", String(isChosen)),
            .keys(isChosen ? [] : [.screen(.unreadOnly)]), content: label)
    }
}
