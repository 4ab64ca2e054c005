import AggKit
import Parsing
import Support

/// Editing and deleting. The site allows both for about two hours, and shows their links for that long.
extension UserSession {
    func sourceText(of id: String) async throws -> String { try await editForm(of: id).text ?? "" }

    func setText(_ text: String, of id: String) async throws {
        let form = try await editForm(of: id)
        let wanted = CommentText(text)
        let before = CommentText(form.text ?? "").html
        guard before != wanted.html else { return }
        let answer = try await FormAnswer(to: form.request(with: ["text": text]), from: site)
        // The site answers in the same way whether or not it takes the text, so only the text itself can tell.
        try await confirm("the edit", after: answer) {
            let after = CommentText(try await sourceText(of: id)).html
            return try after == wanted.html || (after != before && wanted.hasSameWords(as: .html(after)))
        }
    }

    func delete(_ id: String) async throws {
        try await requireCookie()
        let page = try await site.item(id)
        guard !page.isDeleted else { return }
        let form = try await deleteForm(of: id, on: page)
        let answer = try await FormAnswer(to: form.request(with: ["d": "Yes"]), from: site)
        try await confirm("the deletion", after: answer) {
            do {
                return try await site.item(id).isDeleted
            } catch let error as AggError where error.kind == .notFound {
                return true
            }
        }
    }

    func editForm(of id: String) async throws -> SiteForm {
        try await requireCookie()
        let refusal = AggError(.failed, "hn:\(id) cannot be edited: it is not yours, or it is over two hours old.")
        let page = try await linkedPage("edit", of: id, on: site.item(id), orThrow: refusal)
        // The page is there for everyone. Only its token shows that the comment can still be changed.
        guard let form = SiteForm(withField: "text", on: page), form.has("hmac") else { throw refusal }
        return form
    }

    func deleteForm(of id: String, on itemPage: SitePage) async throws -> SiteForm {
        let refusal = AggError(
            .failed, "hn:\(id) cannot be deleted: it is not yours, it has replies, or it is over two hours old.")
        let page = try await linkedPage("delete-confirm", of: id, on: itemPage, orThrow: refusal)
        guard let form = SiteForm(withField: "d", on: page) else {
            throw AggError.refusal(of: "the deletion", on: page)
        }
        return form
    }

    /// Follows one of the links that an item has only for its author.
    private func linkedPage(_ path: String, of id: String, on itemPage: SitePage, orThrow refusal: AggError)
        async throws -> Element
    {
        guard let link = itemPage.root.actionLink(path, for: id) else {
            throw itemPage.viewer == nil ? AggError.sessionExpired : refusal
        }
        let page = try await site.document(at: link.description)
        if SitePage.asksForLogin(page) { throw AggError.sessionExpired }
        return page
    }

    /// Looks at the site after a form, and throws unless `isDone`.
    private func confirm(_ subject: String, after answer: FormAnswer, isDone: () async throws -> Bool) async throws {
        let finding = try? await isDone()
        guard finding != true else { return }
        switch answer {
        case .page(let page) where finding == false:
            throw AggError.refusal(of: subject, on: page)
        case .lost(let failure):
            throw failure.unconfirmed(subject, isKnownAbsent: finding == false)
        case .page, .redirect:
            throw AggError(.failed, "Hacker News did not confirm \(subject).")
                .unconfirmed(subject, isKnownAbsent: finding == false)
        }
    }
}
