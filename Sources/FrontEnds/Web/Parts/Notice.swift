import AggKit
import Hypertext
import Model
import Preferences
import Support

/// A word to the user on what happened, with the next step if there is one.
struct Notice: Sendable {
    struct Undo: Sendable {
        let offer: UndoOffer
        /// What undoing it puts out of date.
        let stale: [Outcome.Part]
    }

    /// Names a notice in the address of the page that is to show it.
    static let parameter = "notice"

    let text: String
    var undo: Undo?
    var isProblem = false
    private var loginSource: String?

    init(_ text: String, undo: Undo? = nil) {
        self.text = text
        self.undo = undo
    }

    init(_ error: AggError) {
        text = error.advisedForWeb.description
        isProblem = true
        if case .needsLogin(let source)? = error.reason { loginSource = source }
    }

    /// As a part of a page.
    var banner: HTML { HTML.div(.class("banner", isProblem ? "problem" : nil)) { words } }

    /// As it floats over a page.
    ///
    /// - Parameter id: Its name among the reader's notices, by which it is undone.
    func toast(id: String?) -> HTML {
        HTML.div(.class("toast", isProblem ? "problem" : nil)) {
            words
            if undo != nil { Button("Undo").post(to: Form(Href("undo"), [Self.parameter: id])) }
        }
    }

    private var words: HTML {
        HTML {
            HTML.p(.ownDirection) { Prose.marked(text) }
            if let loginSource { Button("Log in").link(to: Href("sites").with("source", loginSource)) }
        }
    }
}
