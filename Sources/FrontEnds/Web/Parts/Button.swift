import Hypertext
import Preferences

/// Something to press, which follows a link or sends a form.
struct Button {
    enum Style: String {
        case plain, primary, danger
        /// Only the icon shows. The label is a tooltip, and is read out by screen readers.
        case icon
        /// One of the small words under a comment.
        case quiet
    }

    private let label: String
    private let icon: Icon?
    private let style: Style
    private let keys: [KeyAction]
    /// What a toggle says in place of its label while it is on.
    var labelWhenOn: String?
    /// A number that follows the label.
    var count: String?

    /// - Parameter keys: The actions whose keys press it.
    init(_ label: String, icon: Icon? = nil, style: Style = .plain, keys: [ScreenAction] = []) {
        self.init(label, icon: icon, style: style, actions: keys.map(KeyAction.screen))
    }

    /// - Parameter actions: The actions whose keys press it.
    init(_ label: String, icon: Icon? = nil, style: Style = .plain, actions: [KeyAction]) {
        self.label = label
        self.icon = icon
        self.style = style
        keys = actions
    }

    /// Sends the form that it is in.
    var submit: HTML { HTML.button(look, name, tip, .keys(keys)) { words } }

    func link(to address: Href, isDownload: Bool = false) -> HTML {
        HTML.a(look, .href(address), .newTab(address.isExternal), name, tip, .keys(keys), .download(isDownload)) {
            words
        }
    }

    /// A button that only the script can carry out, by the action's name in actions.js. It is hidden without the script.
    func scripted(_ action: String) -> HTML {
        HTML.button(look(adding: "scripted"), .type("button"), .data("action", action), name, tip) { words }
    }

    func post(to form: Form) -> HTML { form.inline { submit } }

    /// A button that is on or off. The script flips it at once, and back again if the change is refused.
    func toggle(_ form: Form, isOn: Bool) -> HTML {
        form.adding("on", String(!isOn)).inline {
            HTML.button(look, name, tip, .keys(keys), .aria("pressed", String(isOn))) { words }
        }
    }

    /// Opens a menu of other buttons.
    func menu(@HTMLBuilder _ content: () -> HTML) -> HTML {
        HTML.details(.class("menu")) {
            HTML.summary(look, name, tip) { words }
            HTML.div(content: content)
        }
    }

    private func look(adding extra: String?) -> Attribute {
        .class("button", style == .plain ? nil : style.rawValue, extra, icon?.className)
    }

    private var look: Attribute { look(adding: nil) }
    private var name: Attribute { .aria("label", style == .icon ? label : nil) }
    private var tip: Attribute { .title(style == .icon ? label : nil) }

    /// A toggle has both its labels, and the style sheet shows the one for its state.
    @HTMLBuilder private var words: HTML {
        if style != .icon, let labelWhenOn {
            HTML.span(.class("states")) {
                HTML.span { label }
                HTML.span { labelWhenOn }
            }
        } else if style != .icon {
            label
        }
        if let count { HTML.span(.class("count")) { count } }
    }
}

extension Attribute {
    /// Makes the script press this element when the key of one of `actions` is typed.
    static func keys(_ actions: [KeyAction]) -> Self {
        .data("key", actions.isEmpty ? nil : actions.map(\.name).joined(separator: " "))
    }
}
