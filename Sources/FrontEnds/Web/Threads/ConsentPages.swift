import Actions
import AggKit
import HTTPServer
import Host
import Hypertext
import Model

/// The questions before flagging and deleting. Any site can link to such a page, so only its button acts.
struct ConsentPages: Handlers {
    static let routes =
        ItemAction.allCases.filter(\.declaration.asksFirst).map { action in
            get("item/*/\(action.rawValue)") { pages in { try await pages.ask(before: action) } }
        } + [
            get("item/*/delete", askBeforeDeleting),
            post("item/*/delete", delete),
        ]

    let context: RequestContext

    private func ask(before action: ItemAction) async throws -> RouteResult {
        try await page(action.declaration.title, for: .item(action, isOn: true, .target(context.target())))
    }

    private func askBeforeDeleting() async throws -> RouteResult {
        try await page("Delete", for: .deleteComment(context.target()))
    }

    private func delete() async throws -> RouteResult {
        guard context["confirmed"] != nil else { throw AggError.incompleteForm(lacking: "confirmation") }
        let target = try await context.target()
        return try await context.perform(
            .deleteComment(target, isConfirmed: true), then: context.address(ofThreadAt: target.key))
    }

    /// - Parameter action: An action that is not confirmed, and so only gives its question.
    private func page(_ title: String, for action: Action) async throws -> RouteResult {
        let question = try await context.outcome(of: action).question
        let thread = context.address(ofThreadAt: try await context.target().key)
        // The button posts to the page's own address.
        let form = Form(
            Href(segments: context.request.target.segments), ["on": "true", "confirmed": "yes", "in": context["in"]])
        return Sheet(title, in: context).screen {
            HTML.p(.ownDirection) { question }
            HTML.div(.class("actions")) {
                Button(title, style: .danger).post(to: form)
                Button("Cancel").link(to: thread)
            }
        }
    }
}

extension RequestContext {
    /// The page of the thread that has this story or comment, opened at it.
    func address(ofThreadAt key: ItemKey) -> Href { Href(item: key).beside(place).with("thread", key.description) }
}
