import Hypertext

/// A POST to one of our own addresses.
struct Form {
    private let action: Href
    private var hiddenFields: [(key: String, value: String?)]

    init(_ action: Href, _ hiddenFields: KeyValuePairs<String, String?> = [:]) {
        self.action = action
        self.hiddenFields = Array(hiddenFields)
    }

    func adding(_ name: String, _ value: String?) -> Form {
        var form = self
        form.hiddenFields.append((name, value))
        return form
    }

    /// The form around a button or two.
    func inline(_ attribute: Attribute = .class(), @HTMLBuilder _ content: () -> HTML) -> HTML {
        html(.class(), attribute, content())
    }

    /// The form around fields that stand one under another.
    func stacked(_ attribute: Attribute = .class(), @HTMLBuilder _ content: () -> HTML) -> HTML {
        html(.class("stacked"), attribute, content())
    }

    private func html(_ look: Attribute, _ other: Attribute, _ content: HTML) -> HTML {
        HTML.form(.method("post"), .action(action), look, other) {
            for case (let name, let value?) in hiddenFields { HTML.input(.type("hidden"), .name(name), .value(value)) }
            content
        }
    }
}

/// A labelled control of a form.
struct Field {
    private let label: String
    private let name: String

    init(_ label: String, name: String) {
        self.label = label
        self.name = name
    }

    func text(_ value: String? = nil, example: String? = nil, isRequired: Bool = false, hasFocus: Bool = false) -> HTML
    {
        labelled(
            HTML.input(
                .name(name), .value(value), .placeholder(example), .required(isRequired), .autofocus(hasFocus),
                .noCapitals, .ownDirection))
    }

    /// A field that takes any text, and offers some.
    @HTMLBuilder func text(suggesting suggestions: [String], example: String) -> HTML {
        let id = name + "-suggestions"
        labelled(
            HTML.input(.name(name), .list(id), .placeholder(example), .autocomplete("off"), .noCapitals, .ownDirection))
        HTML.datalist(.id(id)) { for suggestion in suggestions { HTML.option { suggestion } } }
    }

    /// A field for text such as a selector, which a browser must not capitalise or show from right to left.
    func code(_ value: String?, example: String) -> HTML {
        labelled(
            HTML.input(
                .class("code"), .name(name), .value(value), .placeholder(example), .noCapitals, .autocomplete("off")))
    }

    func secret(hasFocus: Bool = false) -> HTML {
        labelled(
            HTML.input(
                .type("password"), .name(name), .required(), .autofocus(hasFocus), .autocomplete("current-password")))
    }

    func checkbox(isOn: Bool) -> HTML {
        HTML.label(.class("check")) {
            HTML.input(.type("checkbox"), .name(name), .value("on"), .checked(isOn))
            label
        }
    }

    func choice(_ options: [(value: String, label: String)], chosen: String) -> HTML {
        HTML.select(.name(name), .aria("label", label)) {
            for option in options {
                HTML.option(.value(option.value), .selected(option.value == chosen)) { option.label }
            }
        }
    }

    /// Radio buttons. Unlike a ``choice(_:chosen:)``, choosing one does not send the form.
    func options(_ options: [(value: String, label: String)], chosen: String) -> HTML {
        HTML.div(.class("options"), .role("radiogroup"), .aria("label", label)) {
            HTML.span { label }
            for option in options {
                HTML.label(.class("check")) {
                    HTML.input(.type("radio"), .name(name), .value(option.value), .checked(option.value == chosen))
                    option.label
                }
            }
        }
    }

    var file: HTML { labelled(HTML.input(.type("file"), .name(name), .required())) }

    private func labelled(_ control: HTML) -> HTML {
        HTML.label {
            HTML.span { label }
            control
        }
    }
}
