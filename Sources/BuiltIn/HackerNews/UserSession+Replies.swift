import AggKit
import Parsing

extension UserSession {
    /// Posts a comment at most once: the thread is searched for it before posting, and again afterwards.
    func post(_ reply: ReplyRequest) async throws {
        let page = try await itemPage(reply.id)
        let earlier = try page.ownReplies()
        guard try !earlier.contains(where: { try CommentText(reply.text).hasSameWords(as: $0.body) }) else { return }
        let unseen = UnseenPost(subject: "the reply", key: reply.key, store: context.store)
        try await unseen.requireUnsent()
        guard let form = SiteForm(withField: "text", on: page.root) else {
            throw AggError(
                .failed, "hn:\(reply.id) takes no replies: it is a job, dead, or more than about two weeks old.")
        }
        var answer = try await FormAnswer(to: form.request(with: ["text": reply.text]), from: site)
        if let confirmation = Self.confirmationForm(in: answer) {
            answer = try await FormAnswer(to: confirmation.request(with: ["text": reply.text]), from: site)
        }
        switch answer {
        case .page(let refusal):
            throw AggError.refusal(of: "the reply", on: refusal)
        case .redirect:
            // The redirect is the site's yes, which stands unless the thread is seen to lack the reply.
            if await hasNewReply(to: reply.id, besides: earlier) == false { throw try await unseen.record() }
        case .lost(let failure):
            let isThere = await hasNewReply(to: reply.id, besides: earlier)
            if isThere != true { throw failure.unconfirmed("the reply", isKnownAbsent: isThere == false) }
        }
    }

    /// The form with a new token that the site sends when it does not accept the first.
    private static func confirmationForm(in answer: FormAnswer) -> SiteForm? {
        guard case .page(let page) = answer, page.text.contains("Please confirm") else { return nil }
        return SiteForm(withField: "text", on: page)
    }

    /// It is `nil` if the page cannot be had, or if the reply may be on a later one.
    private func hasNewReply(to id: String, besides earlier: [Comment]) async -> Bool? {
        guard let page = try? await itemPage(id), let later = try? page.ownReplies() else { return nil }
        let known = Set(earlier.map(\.id))
        if later.contains(where: { !known.contains($0.id) }) { return true }
        return page.moreLink == nil ? false : nil
    }
}

extension SitePage {
    /// The logged-in user's direct replies to the page's item.
    fileprivate func ownReplies() throws -> [Comment] {
        let viewer = viewer
        return try commentRows().filter { $0.depth == 0 && $0.comment.author == viewer }.map(\.comment)
    }
}
