import AggKit
import FoundationEssentials
import Support

extension UserSession {
    /// Posts a story at most once: the user's own stories are searched for it before posting, and again afterwards.
    func submit(_ submission: Submission) async throws -> SubmissionResult {
        let earlier = try await ownStories()
        if let story = earlier.first(where: submission.isPosted(as:)) {
            return SubmissionResult(item: story, isDuplicate: !submission.isRepeat)
        }
        let unseen = UnseenPost(subject: "the story", key: submission.key, store: context.store)
        try await unseen.requireUnsent()
        let request = try await submitForm().request(with: [
            "title": submission.title, "url": submission.url ?? "", "text": submission.text ?? "",
        ])
        var lostAnswer: AggError?
        switch try await FormAnswer(to: request, from: site) {
        case .page(let refusal):
            throw AggError.refusal(of: "the story", on: refusal)
        case .redirect(let target):
            if target.segments == ["item"], let id = target[parameter: "id"] {
                return SubmissionResult(item: try await site.item(id).threadStory(), isDuplicate: true)
            }
        case .lost(let failure):
            lostAnswer = failure
        }
        // The site gives no id, and may rewrite both the title and the link. So the story is the one that is new.
        let known = Set(earlier.map(\.id))
        let later = try? await ownStories()
        guard let story = later?.first(where: { !known.contains($0.id) }) else {
            guard let lostAnswer else { throw try await unseen.record() }
            throw lostAnswer.unconfirmed("the story", isKnownAbsent: later != nil)
        }
        return SubmissionResult(item: story)
    }

    func submitForm() async throws -> SiteForm {
        try await requireCookie()
        let page = try await site.document(at: "submit")
        guard let form = SiteForm(withField: "title", on: page) else {
            throw AggError.refusal(of: "the story", on: page)
        }
        guard form.has("url"), form.has("text") else { throw AggError.unknownMarkup("the submit form lacks a field") }
        return form
    }

    /// The user's latest stories, newest first.
    private func ownStories() async throws -> [Item] {
        let name = try await requireUserName()
        return try await site.page("submitted?id=" + name.percentEncoded).stories().filter { $0.author == name }
    }
}

extension Submission {
    /// For how many seconds a story of the user's own keeps them from posting the same one again.
    private static let repeatPeriod: Double = 86_400

    /// How many seconds the site's clock may be behind this machine's.
    private static let clockTolerance: Double = 300

    /// Whether `story`, which is the user's own, is this submission.
    fileprivate func isPosted(as story: Item) -> Bool {
        guard let published = story.published, published > startedAt - Self.repeatPeriod else { return false }
        let typed = Self.words(of: title)
        let shown = Self.words(of: story.title ?? "")
        // The site may have rewritten the title and the link of an earlier attempt. A story from since then that
        // keeps half the words is that attempt.
        let isSinceFirstAttempt = isRepeat && published > startedAt - Self.clockTolerance
        if isSinceFirstAttempt, 2 * Set(typed).intersection(shown).count >= Set(shown).count { return true }
        if let url { return url.linkKey == story.url?.linkKey }
        // It changes capitals, and drops an opening such as "How" or "Top 10".
        let hasSameTitle = !shown.isEmpty && (0...2).contains { typed.dropFirst($0).elementsEqual(shown) }
        return hasSameTitle && story.url == story.discussionURL
    }

    private static func words(of title: String) -> [Substring] {
        title.lowercased().split { !$0.isLetter && !$0.isNumber }
    }
}
