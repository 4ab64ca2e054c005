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
        let request = try await submitForm().request(with: [
            "title": submission.title, "url": submission.url ?? "", "text": submission.text ?? "",
        ])
        let doubt: AggError
        switch try await FormAnswer(to: request, from: site) {
        case .page(let refusal):
            throw AggError.refusal(of: "the story", on: refusal)
        case .redirect(let target):
            if target.segments == ["item"], let id = target[parameter: "id"] {
                return SubmissionResult(item: try await site.item(id).threadStory(), isDuplicate: true)
            }
            doubt = AggError(.failed, "Hacker News did not confirm the story.")
        case .lost(let failure):
            doubt = failure
        }
        // The site gives no id, and may rewrite both the title and the link. So the story is the one that is new.
        let known = Set(earlier.map(\.id))
        let later = try? await ownStories()
        guard let story = later?.first(where: { !known.contains($0.id) }) else {
            throw doubt.leavingInDoubt("the story", isKnownAbsent: later != nil)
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

    /// Whether `story`, which is the user's own, is this submission.
    fileprivate func isPosted(as story: Item) -> Bool {
        guard let published = story.published, published > startedAt - Self.repeatPeriod else { return false }
        guard let url else { return story.url == story.discussionURL && hasTitle(story.title) }
        // The site may have put the page's canonical address in place of the one that an earlier attempt sent.
        return url.linkKey == story.url?.linkKey || (isRepeat && hasTitle(story.title))
    }

    /// Whether `shown` is this title. The site changes capitals, and drops an opening such as "How" or "Top 10".
    private func hasTitle(_ shown: String?) -> Bool {
        func words(of title: String) -> [Substring] { title.lowercased().split { !$0.isLetter && !$0.isNumber } }
        let typed = words(of: title)
        let posted = words(of: shown ?? "")
        guard !posted.isEmpty else { return shown == title }
        return (0...2).contains { dropped in typed.dropFirst(dropped).elementsEqual(posted) }
    }
}
