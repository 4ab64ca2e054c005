import Hypertext
import Model
import Preferences

/// The empty forms from which the script builds lists, notices and editors while the server cannot be reached.
///
/// kept-lists.js and kept-panes.js fill them in.
struct OfflinePage {
    let context: RequestContext
    let uiState: UIState

    /// A list with nothing in it, which carries the templates.
    var screen: PaneContent {
        let html = HTML.section(.id(PagePane.list.rawValue), .aria("label", "Items"), .data("offline-page", "")) {
            HTML.template(.id("offline-list")) { list }
            HTML.template(.id("offline-missing")) { missing }
            HTML.template(.id("offline-reply")) { reply }
        }
        return PaneContent(pane: .list, title: "Offline", html: html)
    }

    private var list: HTML {
        HTML.section(
            .id(PagePane.list.rawValue), .aria("label", "Items"), .data("kept", ""), .data("rules", ""),
            .data("order", uiState.order?.rawValue), .data("unread-only", String(uiState.isUnreadOnly))
        ) {
            HTML.header(.class("bar")) {
                HTML.h1(.ownDirection)
                HTML.div(.class("tools")) {
                    HTML.a(
                        .class("button icon to-places", Icon.menu.className), .href(Href("places")),
                        .aria("label", "Lists"))
                    Button("Undo", icon: .undo, style: .icon, keys: [.undo]).post(to: Form(Href("undo")))
                    Button("Mark all read", icon: .readAll, style: .icon, keys: [.readAll])
                        .post(to: Form(Href("read-all")))
                }
            }
            HTML.ol(.class("rows"), .data("by-day", ""))
            HTML.footer(.class("end")) {
                HTML.a(.class("button"), .relation("next"), .data("ending", "more")) { "More" }
                HTML.p(.class("hint"), .data("ending", "last")) { "That is all that this device has of this list." }
                HTML.p(.class("hint"), .data("ending", "none")) { "Nothing of this list is kept on this device." }
            }
        }
    }

    private var missing: HTML {
        Sheet("Offline", in: context).html {
            Prose.hint("This page is not kept on this device. It opens by itself when the server is back.")
        }
    }

    private var reply: HTML {
        Sheet("Reply", in: context).html {
            HTML.div(.class("reply")) { ReplyEditor(parent: nil, text: nil, place: nil).html }
        }
    }
}
