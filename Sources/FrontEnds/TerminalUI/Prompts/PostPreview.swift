import Actions
import AggKit
import Host
import Markup
import Model
import Preferences
import Rendering
import Screen

/// What the user has written, shown as its site will show it while they decide whether to send it.
enum PostPreview: Sendable, Hashable {
    case comment(Draft, preview: Body)
    case story(Submissions.Review)

    var question: String {
        switch self {
        case .comment(let draft, _): draft.question
        case .story(let review): "Submit this to \(review.draft.site)?"
        }
    }

    var sending: Action {
        switch self {
        case .comment(let draft, _): .post(draft)
        case .story(let review): .submit(review.draft, digest: review.fields.digest)
        }
    }

    /// Opens the editor again.
    var revising: Effect {
        switch self {
        case .comment(let draft, _): .edit(draft)
        case .story(let review): .editStory(review.draft)
        }
    }

    func lines(in context: Context) -> [Line] {
        let width = min(context.size.width - 2, context.settings[.textWidth])
        switch self {
        case .comment(_, let preview):
            var layout = TextLayout(width: width, destination: .terminal)
            return layout.lines(of: RichText(preview))
        case .story(let review):
            let style: Style = review.discussions.isEmpty ? .muted : .warning
            let findings = review.discussionTexts(formatter: context.formatter).flatMap {
                Line($0, style).wrapped(to: width)
            }
            return (findings.isEmpty ? [] : findings + [Line()]) + review.storyLines(width: width)
        }
    }
}
