import AggKit
import Host
import Markup
import Model
import Rendering
import Support

/// The parts of a review that the command line and the terminal reader both print.
extension Submissions.Review {
    /// The story as it will be posted.
    package func storyLines(width: Int) -> [Line] {
        var layout = TextLayout(width: width, destination: .terminal)
        let heading = [Line(fields.title, .strong)] + (fields.url.map { [Line($0, .link)] } ?? [])
        let text = layout.lines(of: RichText(body))
        return heading.flatMap { $0.wrapped(to: width) } + (text.isEmpty ? [] : [Line()] + text)
    }

    /// Where the link has been discussed, or `nil` for a story without one.
    package var finding: String? {
        guard fields.url != nil else { return nil }
        guard discussions.isEmpty else { return "This link has been discussed already:" }
        return gaps.isEmpty
            ? "No earlier discussion of this link was found." : "It is not known whether this link is new."
    }

    /// What tells one earlier discussion from another: its site, its age and its counts.
    package static func details(of story: StoredItem, formatter: StoryFormatter) -> String {
        let details = [
            story.feed.title, story.item.published.map(formatter.ageInWords), story.item.score?.counting("point"),
            story.item.comments?.counting("comment"),
        ]
        return details.compactMap(\.self).joined(separator: ", ")
    }

    /// The ``finding``, each earlier discussion, and why any site could not be asked.
    package func discussionTexts(formatter: StoryFormatter) -> [String] {
        let rows = discussions.map { story in
            "\(story.ref.map { "\($0)  " } ?? "")\(story.heading) (\(Self.details(of: story, formatter: formatter)))"
        }
        return (finding.map { [$0] } ?? []) + rows + gaps.map(\.problem)
    }
}
