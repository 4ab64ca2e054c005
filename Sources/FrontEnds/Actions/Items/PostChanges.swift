import AggKit
import Host
import Markup
import Model
import Support

/// Posts, edits and deletes what the user writes, and words what came of that.
struct PostChanges {
    let host: Aggregator

    func post(_ draft: Draft) async throws -> Outcome {
        try await host.replies.post(draft)
        return Outcome(draft.purpose == .reply ? "Posted your reply." : "Changed your comment.")
    }

    func delete(_ target: ItemTarget, isConfirmed: Bool) async throws -> Outcome {
        guard isConfirmed else {
            return Outcome(asking: try await warning(againstDeleting: target.focus ?? target.key))
        }
        try await host.replies.delete(target)
        var outcome = Outcome("Deleted your comment.")
        outcome.irreversibleChange = "deleting a comment"
        return outcome
    }

    func submit(_ draft: StoryDraft, digest: String) async throws -> Outcome {
        let result = try await host.submissions.submit(draft, digest: digest)
        let title = result.story.quotedTitle
        var outcome = Outcome("Submitted \(title) to \(draft.site).")
        if result.isDuplicate {
            let kept = try draft.fields().isEmpty ? "" : " Your text is kept as a draft."
            outcome = Outcome(notices: [
                Notice(warning: "\(draft.site) has that already, as \(title), so nothing was posted." + kept)
            ])
        }
        outcome.story = result.story
        return outcome
    }

    private func warning(againstDeleting key: ItemKey) async throws -> String {
        let body = try await host.threads.keptThread(ItemTarget(key: key))?.entries.first { $0.key == key }?.comment
            .body
        let name = body.map { "“\(PlainText.line(of: $0).shortened(to: 60))”" } ?? key.description
        return "This deletes \(name) from \(host.sources.registry.title(ofSource: key.source)) for good."
    }
}
