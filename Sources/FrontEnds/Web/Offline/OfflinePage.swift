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
            HTML.template(.id("offline-list")) { KeptList(uiState: uiState).html }
            HTML.template(.id("offline-missing")) { missing }
            HTML.template(.id("offline-reply")) { reply }
        }
        return PaneContent(pane: .list, title: "Offline", html: html)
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
