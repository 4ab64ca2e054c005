import Actions
import AggKit
import Host
import Hypertext
import Markup
import Model
import Support

/// Writing and posting a reply or an edit. Drafts are shared with the terminal reader and `agg reply`.
struct ReplyPages: Handlers {
    static let routes = [Draft.Purpose.reply, .edit].flatMap { purpose in
        [
            get("item/*/\(purpose.path)") { pages in { try await pages.form(for: pages.draft(purpose)) } },
            post("item/*/\(purpose.path)") { pages in { try await pages.send(pages.draft(purpose)) } },
            post("item/*/\(purpose.draftPath)") { pages in { try await pages.keep(pages.draft(purpose)) } },
        ]
    }

    let context: RequestContext

    private func draft(_ purpose: Draft.Purpose) async throws -> Draft {
        try await host.replies.draft(purpose, for: context.target())
    }

    private func form(for draft: Draft) async throws -> RouteResult {
        let source = draft.target.source
        let isLoggedIn = try host.accounts.loggedInSources().contains(source)
        let parent = draft.purpose == .reply ? try await parent(draft.target) : nil
        var editor = ReplyEditor(
            purpose: draft.purpose, target: draft.target.key, text: try draft.text(), place: context["in"])
        if parent != nil { editor.quotation = try await host.replies.quotation(of: draft.target) }
        if draft.purpose == .edit, editor.text == nil {
            editor.original = try await host.replies.sourceText(of: draft.target)
        }
        let preview =
            context["preview"] == nil ? nil : try await preview(of: editor.text ?? editor.original, for: draft)
        return Sheet(draft.purpose == .reply ? "Reply" : "Edit your comment", in: context).screen {
            parent
            HTML.div(.class("reply")) {
                if !isLoggedIn { Notice(AggError.noLogin(to: source)).banner }
                editor.html
                preview
            }
        }
    }

    private func send(_ draft: Draft) async throws -> RouteResult {
        // Guards against a double submit. The host locks only while posting, after the draft has been written again.
        let claims = context.reader.repliesBeingPosted
        guard claims.claim(draft.target.key) else {
            throw AggError(.misuse, "That \(draft.noun) is being posted already.", remedy: "Look for it in the thread.")
        }
        defer { claims.release(draft.target.key) }
        // An empty form must not wipe out a draft that was written elsewhere meanwhile.
        guard let text = context["text"]?.nonBlank else {
            throw AggError(.misuse, "The \(draft.noun) is empty, so nothing was sent.")
        }
        // Posting removes the draft, so this is what a second try looks like after the first one's answer was lost.
        let isDraftGone = try context["previous"]?.nonBlank != nil && draft.text() == nil
        try draft.revise(to: text, from: context["previous"])
        guard draft.purpose == .edit || !isDraftGone else {
            throw AggError(
                .misuse, "This reply seems to have been posted already, so nothing was sent.",
                remedy: "Look for it in the thread. If it is not there, press Post again.")
        }
        let thread = context.address(ofThreadAt: draft.target.key)
        return try await context.perform(
            .post(draft), then: draft.purpose == .reply ? thread.with("fresh", "1") : thread)
    }

    private func keep(_ draft: Draft) async throws -> RouteResult {
        guard let text = context["text"] else { throw AggError.incompleteForm(lacking: "text") }
        let isDiscarded = context["discard"] != nil
        try draft.revise(to: isDiscarded ? "" : text, from: context["previous"])
        guard !context.isFromScript else { return .done(PageUpdate()) }
        let editor = Href(item: draft.target.key, draft.purpose.path).beside(context.place)
        if context["preview"] != nil { return .done(PageUpdate(then: editor.with("preview", "1"))) }
        if context["quote"] != nil {
            try await host.replies.addQuotation(host.replies.quotation(of: draft.target), to: draft)
            return .done(PageUpdate(then: editor))
        }
        return .done(PageUpdate(isDiscarded ? "The draft is discarded." : "The draft is saved."))
    }

    private func preview(of text: String?, for draft: Draft) async throws -> HTML {
        var body: Body?
        if let text { body = try await host.replies.preview(of: text, for: draft) }
        return context.postPreview(of: body)
    }

    private func parent(_ parent: ItemTarget) async throws -> HTML? {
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

extension RequestContext {
    /// What the user has written, as its site will show it.
    func postPreview(of body: Body?) -> HTML {
        var addresses = TextWriter.Addresses()
        addresses.picture = { _ in nil }
        return HTML.section(.class("post-preview"), .aria("label", "Preview")) {
            if body == nil { Prose.hint("There is nothing to preview yet.") }
            HTML.div(.class("text")) {
                TextWriter.html(of: RichText(body), scope: "post-preview", addresses: addresses)
            }
        }
    }
}
