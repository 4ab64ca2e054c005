import Host
import Hypertext
import Model

/// The form in which a reply or an edit is written.
struct ReplyEditor {
    var purpose = Draft.Purpose.reply
    /// What is replied to or edited, or `nil` for a form whose addresses the script fills in.
    let target: ItemKey?
    /// The draft so far.
    let text: String?
    /// What an edit starts from if there is no draft.
    var original: String?
    /// What a reply answers, as the button that quotes it would put it.
    var quotation: String?
    /// The address of the list that is shown beside it.
    let place: String?

    var html: HTML {
        let label = purpose == .reply ? "Your reply" : "Your comment"
        return Form(address(purpose.path), ["in": place, "previous": text ?? ""]).stacked {
            HTML.textarea(.name("text"), .rows(6), .autofocus(), .ownDirection, .aria("label", label)) {
                text ?? original
            }
            HTML.div(.class("actions")) {
                Button(purpose == .reply ? "Post" : "Update", style: .primary).submit
                // Only the server can format the text, so the offline form has no preview.
                if target != nil { draftButton("Preview", name: "preview") }
                if quotation != nil { draftButton("Quote", name: "quote", .data("quotation", quotation)) }
                draftButton("Save draft", name: "save")
                draftButton("Discard", name: "discard")
            }
        }
    }

    private func draftButton(_ label: String, name: String, _ extra: Attribute = .class()) -> HTML {
        HTML.button(.class("button"), .name(name), .formAction(address(purpose.draftPath)), extra) { label }
    }

    private func address(_ action: String) -> Href { target.map { Href(item: $0, action) } ?? Href(action) }
}

extension Draft.Purpose {
    /// The last segment of the editor's address, to which it also posts.
    var path: String { self == .reply ? "reply" : "edit" }

    /// The last segment of the address that keeps its draft.
    var draftPath: String { self == .reply ? "draft" : "edit-draft" }
}
