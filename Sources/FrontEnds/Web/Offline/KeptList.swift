import Hypertext
import Model
import Preferences

/// A list without its title and rows, for kept-lists.js to fill in.
struct KeptList {
    let uiState: UIState

    private var readAll: Form { Form(Href("read-all"), ["onward": ""]) }

    var html: HTML {
        HTML.section(
            .id(PagePane.list.rawValue), .aria("label", "Items"), .data("kept", ""), .data("rules", ""),
            .data("order", uiState.order?.rawValue), .data("unread-only", String(uiState.isUnreadOnly))
        ) {
            bar
            HTML.ol(.class("rows"), .data("by-day", ""))
            HTML.footer(.class("end")) { endings }
        }
    }

    private var bar: HTML {
        let menu = ListMenu.menu {
            ListMenu.sorting(among: [.new, .old], chosen: .new, title: "Sort (only by date while offline)")
            ListMenu.marking { Form(Href($0)) }
        }
        let filter = UnreadFilter(isOn: uiState.isUnreadOnly, count: nil)
        return ListBar(place: .timeline, title: "", filter: filter, readAll: (readAll, "Mark all read"), menu: menu)
            .html
    }

    @HTMLBuilder private var endings: HTML {
        HTML.a(.class("button"), .relation("next"), .data("ending", "more")) { "More" }
        HTML.p(.class("hint"), .data("ending", "last")) { "This device has no more of this list." }
        HTML.p(.class("hint"), .data("ending", "none")) { "Nothing of this list is kept on this device." }
        HTML.div(.data("ending", "mark")) {
            Button("Mark these read", icon: .readAll, style: .primary).post(to: readAll)
        }
        HTML.div(.data("ending", "next")) { Button("Next", style: .primary).link(to: Place.timeline.address) }
    }
}
