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
            HTML.template(.id("offline-settings-page")) { settings }
        }
        return PaneContent(pane: .list, title: "Offline", html: html)
    }

    /// Says that a page only stands in for the server's. The script loads the real one when it can.
    private static func excuse(_ text: String) -> HTML { HTML.p(.class("hint"), .data("stand-in", "")) { text } }

    private var missing: HTML {
        Sheet("Offline", in: context).html {
            Self.excuse("This page is not kept on this device. It opens by itself when the server is back.")
        }
    }

    private var settings: HTML {
        let subject = HTML {
            "This device"
            Prose.hint("Signing out erases what it has kept. You can sign in again once the server is back.")
        }
        return Sheet("Settings", in: context).html {
            Self.excuse("The settings open by themselves when the server is back.")
            HTML.ul(.class("entries")) { Sheet.entry(subject) { SignInPages.signOutButton } }
        }
    }

    private var reply: HTML {
        Sheet("Reply", in: context).html {
            HTML.div(.class("reply")) { ReplyEditor(target: nil, text: nil, place: nil).html }
        }
    }
}
