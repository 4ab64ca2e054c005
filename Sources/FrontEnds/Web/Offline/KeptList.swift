import Hypertext
import Model
import Preferences

/// A list without its title and rows, for kept-lists.js to fill in. Its buttons stand where ``ListBar`` has them.
struct KeptList {
    let uiState: UIState

    private var refresh: Form { Form(Href("refresh"), ["in": "/"]) }
    private var readAll: Form { Form(Href("read-all"), ["onward": ""]) }

    var html: HTML {
        HTML.section(
            .id(PagePane.list.rawValue), .aria("label", "Items"), .data("kept", ""), .data("rules", ""),
            .data("order", uiState.order?.rawValue), .data("unread-only", String(uiState.isUnreadOnly))
        ) {
            bar
            HTML.div(.class("strip")) {
                filter
                searchAndRefresh
            }
            HTML.ol(.class("rows"), .data("by-day", ""))
            HTML.footer(.class("end")) { endings }
        }
    }

    private var bar: HTML {
        HTML.header(.class("bar")) {
            HTML.h1(.ownDirection)
            filter
            HTML.div(.class("tools")) {
                HTML.a(
                    .class("button icon to-places", Icon.menu.className), .href(Href("places")), .aria("label", "Lists")
                )
                searchAndRefresh
                Button("Mark all read", icon: .readAll, style: .icon).post(to: readAll)
                Button("More", icon: .more, style: .icon).menu {
                    Button("Undo", keys: [.undo]).post(to: Form(Href("undo")))
                    Button("Mark this list read", keys: [.readAll]).post(to: Form(Href("read-all")))
                }
            }
        }
    }

    private var filter: HTML { UnreadFilter(isOn: uiState.isUnreadOnly, count: nil).html }

    @HTMLBuilder private var searchAndRefresh: HTML {
        Button("Search", icon: .search, style: .icon, keys: [.search]).link(to: Place.found("").address)
        Button("Refresh", icon: .refresh, style: .icon, keys: [.refresh]).post(to: refresh)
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
