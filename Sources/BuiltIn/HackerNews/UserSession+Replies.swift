import AggKit
import Parsing

extension UserSession {
    /// Posts a comment at most once: the thread is searched for it before posting, and again after any doubt.
    func reply(_ text: String, to id: String) async throws {
        let page = try await itemPage(id)
        guard try !isPosted(text, on: page) else { return }
        guard let form = SiteForm(withField: "text", on: page.root) else {
            throw AggError(.failed, "hn:\(id) takes no replies: it is a job, dead, or more than about two weeks old.")
        }
        var answer = try await FormAnswer(to: form.request(with: ["text": text]), from: site)
        if let confirmation = Self.confirmationForm(in: answer) {
            answer = try await FormAnswer(to: confirmation.request(with: ["text": text]), from: site)
        }
        switch answer {
        case .redirect:
            return
        case .page(let refusal):
            throw AggError.refusal(of: "the reply", on: refusal)
        case .lost(let failure):
            let isThere = try? await isPosted(text, on: itemPage(id))
            if isThere != true { throw failure.leavingInDoubt("the reply", isKnownAbsent: isThere == false) }
        }
    }

    /// The form with a new token that the site sends when it does not accept the first.
    private static func confirmationForm(in answer: FormAnswer) -> SiteForm? {
        guard case .page(let page) = answer, page.text.contains("Please confirm") else { return nil }
        return SiteForm(withField: "text", on: page)
    }

    /// Whether the user has already posted this reply.
    private func isPosted(_ text: String, on page: SitePage) throws -> Bool {
        let viewer = page.viewer
        let own = try page.commentRows().filter { $0.depth == 0 && $0.comment.author == viewer }
        return try own.contains { try CommentText(text).hasSameWords(as: $0.comment.body) }
    }
}
