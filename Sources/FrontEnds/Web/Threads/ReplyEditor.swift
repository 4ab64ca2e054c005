import Hypertext
import Model

/// The form in which a reply is written.
struct ReplyEditor {
    /// What is replied to, or `nil` for a form whose addresses the script fills in.
    let parent: ItemKey?
    /// The draft so far.
    let text: String?
    /// The address of the list that is shown beside it.
    let place: String?

    var html: HTML {
        Form(address("reply"), ["in": place, "previous": text ?? ""]).stacked {
            HTML.textarea(.name("text"), .rows(6), .autofocus(), .ownDirection, .aria("label", "Your reply")) { text }
            HTML.div(.class("actions")) {
                Button("Post", style: .primary).submit
                draftButton("Save draft", name: "save")
                draftButton("Discard", name: "discard")
            }
        }
    }

    private func draftButton(_ label: String, name: String) -> HTML {
        HTML.button(.class("button"), .name(name), .formAction(address("draft"))) { label }
    }

    private func address(_ action: String) -> Href { parent.map { Href(item: $0, action) } ?? Href(action) }
}
