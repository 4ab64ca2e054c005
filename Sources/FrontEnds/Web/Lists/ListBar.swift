import Actions
import Hypertext
import Model
import Preferences

/// A list's title and its buttons.
///
/// Beside other panes the bar is too narrow for both, so some buttons are also in a strip below it. The style sheet
/// shows each in one place or the other.
struct ListBar {
    let page: ListPage
    let context: RequestContext

    private var place: Place { page.place }

    @HTMLBuilder var html: HTML {
        HTML.header(.class("bar")) {
            HTML.h1(.ownDirection) { page.title }
            if place.isOfNews { filter }
            HTML.div(.class("tools")) {
                HTML.a(
                    .class("button icon to-places", Icon.menu.className), .href(Href("places").beside(place)),
                    .aria("label", "Lists"))
                search
                if place.isOfNews {
                    refresh
                    readAll
                }
                ListMenu(page: page, context: context).html
            }
        }
        if place.isOfNews {
            HTML.div(.class("strip")) {
                filter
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

    /// In a folder or a feed it also goes on to the next, so that clearing each takes one tap.
    private var readAll: HTML {
        guard let next = page.nextUnread else {
            return Button("Mark all read", icon: .readAll, style: .icon).post(to: page.markingForm("read-all"))
        }
        return Button("Mark all read and go to \(next.title)", icon: .readAll, style: .icon)
            .post(to: page.markingForm("read-all").adding("onward", ""))
    }

    private var filter: HTML { UnreadFilter(isOn: page.request.isUnreadOnly, count: page.unread).html }
}
