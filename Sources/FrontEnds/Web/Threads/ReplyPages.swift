import Actions
import AggKit
import Host
import Hypertext
import Markup
import Model
import Support

/// Writing and posting a reply. Drafts are shared with the terminal reader and `agg reply`.
struct ReplyPages: Handlers {
    static let routes = [
        get("item/*/reply", form),
        post("item/*/reply", send),
        post("item/*/draft", keepDraft),
    ]

    let context: RequestContext

    private func form() async throws -> RouteResult {
        let draft = try await host.replies.draft(replyingTo: context.target())
        let source = draft.target.source
        let isLoggedIn = try host.accounts.loggedInSources().contains(source)
        let needsLogin = AggError(.loginRequired, "You are not logged in.", reason: .needsLogin(source: source))
        let written = try draft.text()
        let quotation = try await quotation(of: draft.target)
        return Sheet("Reply", in: context).screen {
            quotation
            HTML.div(.class("reply")) {
                if !isLoggedIn { Notice(needsLogin).banner }
                ReplyEditor(parent: draft.target.key, text: written, place: context["in"]).html
            }
        }
    }

    private func send() async throws -> RouteResult {
        let draft = try await host.replies.draft(replyingTo: context.target())
        // Guards against a double submit. The host locks only while posting, after the draft has been written again.
        let claims = context.reader.repliesBeingPosted
        guard claims.claim(draft.target.key) else {
            throw AggError(.misuse, "That reply is being posted already.", remedy: "Look for it in the thread.")
        }
        defer { claims.release(draft.target.key) }
        // An empty form must not wipe out a draft that was written elsewhere meanwhile.
        guard let text = context["text"]?.nonBlank else {
            throw AggError(.misuse, "The reply is empty, so nothing was sent.")
        }
        // Posting removes the draft, so this is what a second try looks like after the first one's answer was lost.
        let isDraftGone = try context["previous"]?.nonBlank != nil && draft.text() == nil
        try draft.revise(to: text, from: context["previous"])
        guard !isDraftGone else {
            throw AggError(
                .misuse, "This reply seems to have been posted already, so nothing was sent.",
                remedy: "Look for it in the thread. If it is not there, press Post again.")
        }
        let key = draft.target.key
        let thread = Href(item: key).beside(context.place).with("thread", key.description).with("fresh", "1")
        return try await context.perform(.postReply(draft), then: thread)
    }

    private func keepDraft() async throws -> RouteResult {
        guard let text = context["text"] else { throw AggError.incompleteForm(lacking: "text") }
        let isDiscarded = context["discard"] != nil
        let draft = try await host.replies.draft(replyingTo: context.target())
        try draft.revise(to: isDiscarded ? "" : text, from: context["previous"])
        guard !context.isFromScript else { return .done(PageUpdate()) }
        return .done(PageUpdate(isDiscarded ? "The draft is discarded." : "The draft is saved."))
    }

    private func quotation(of parent: ItemTarget) async throws -> HTML? {
        let thread = try await host.threads.keptThread(parent)
        guard let story = thread?.story ?? parent.stored else { return nil }
        let comment = thread?.entries.first { $0.key == parent.key }?.comment
        let addresses = context.links.addresses(inTextOf: story, beside: context.place)
        let text = RichText(comment?.body ?? story.item.body, base: story.item.discussionURL)
        return Sheet.section(story.heading) {
            HTML.p(.class("hint")) { Prose.name(comment?.author ?? story.item.author) }
            HTML.div(.class("text")) { TextWriter.html(of: text, scope: "parent", addresses: addresses) }
        }
    }
}
