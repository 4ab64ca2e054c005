import Actions
import Hypertext
import Model
import Preferences

/// A list's title and its buttons.
///
/// Beside other panes the bar is too narrow for both, so some buttons are also in a strip below it. The style sheet
/// shows each in one place or the other.
struct ListBar {
    let place: Place
    let title: String
    let filter: UnreadFilter
    /// The form that marks the list read, and the label of its button.
    let readAll: (form: Form, label: String)
    let menu: HTML

    @HTMLBuilder var html: HTML {
        HTML.header(.class("bar")) {
            HTML.h1(.ownDirection) { title }
            if place.isOfNews { filter.html }
            HTML.div(.class("tools")) {
                HTML.a(
                    .class("button icon to-places", Icon.menu.className), .href(Href("places").beside(place)),
                    .aria("label", "Lists"))
                search
                if place.isOfNews {
                    refresh
                    Button(readAll.label, icon: .readAll, style: .icon).post(to: readAll.form)
                }
                menu
            }
        }
        if place.isOfNews {
            HTML.div(.class("strip")) {
                filter.html
                search
                refresh
            }
        }
    }

    private var search: HTML {
        Button("Search", icon: .search, style: .icon, keys: [.search]).link(to: Place.found("").address)
    }

    private var refresh: HTML {
        Button("Refresh", icon: .refresh, style: .icon, keys: [.refresh])
            .post(to: Form(Href("refresh"), ["in": place.address.text]))
    }
}

extension ListBar {
    init(page: ListPage, context: RequestContext) {
        let marking = page.markingForm("read-all")
        // In a folder or a feed the button also goes on to the next, so that clearing each takes one tap.
        let onward = page.nextUnread.map { (marking.adding("onward", ""), "Mark all read and go to \($0.title)") }
        self.init(
            place: page.place, title: page.title,
            filter: UnreadFilter(isOn: page.request.isUnreadOnly, count: page.unread),
            readAll: onward ?? (marking, "Mark all read"), menu: ListMenu(page: page, context: context).html)
    }
}
