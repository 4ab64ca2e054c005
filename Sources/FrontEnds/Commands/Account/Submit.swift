import Actions
import AggKit
import Desktop
import Host
import Model
import Platform
import Rendering
import Support

extension Command {
    private static let title = Option("title", "TITLE", "The story's title")
    private static let link = Option("url", "URL", "Its link. A question has none")
    private static let textInput = Option("text-stdin", help: "Read its text from stdin")
    private static let site = Option("source", "SOURCE", "Another site than Hacker News")

    static let submit = Command(
        name: "submit", summary: "Submit a link or a question, and print the story",
        details: "With no title, it opens your draft in $EDITOR. It first lists where the link has been discussed, "
            + "and asks if that was on the same site. A story that is refused or interrupted is kept as a draft.",
        options: [title, link, textInput, site, .yes, .json],
        examples: [
            "agg submit", "agg submit --title 'A tide clock' --url https://example.org/clock",
            "agg submit --title 'Ask HN: How do you store seeds?' --text-stdin < answer.txt",
        ]
    ) { call in
        let draft = try await call.host.submissions.draft(for: call.arguments[site])
        guard let title = call.arguments[title] else {
            try call.refuse([link, textInput, .yes], whichGoWith: "--title")
            guard call.console.canAsk else { throw call.command.misuse("Without a terminal, give --title.") }
            return try await call.submitFromEditor(draft)
        }
        let text = call.arguments.has(textInput) ? try call.textOfInput(called: "The text") : nil
        if let earlier = try draft.write(StoryDraft.Fields(title: title, url: call.arguments[link], text: text)) {
            call.console.hint("Your earlier draft is now in \(earlier).")
        }
        let review = try await call.review(draft)
        if review.isKnownToSite { try call.requireConsent(to: "\(draft.site) has had this link before.") }
        try await call.submit(review)
    }
}

extension Invocation {
    fileprivate func submitFromEditor(_ draft: StoryDraft) async throws {
        if try !draft.fields().isEmpty { console.hint("Picking up your draft.") }
        try host.submissions.prepareForEditor(draft)
        try Terminal.edit(draft.file)
        let review = try await review(draft)
        for line in review.storyLines(width: textWidth - 2) { console.say("│ " + line.text) }
        guard try console.confirm("Submit this to \(draft.site)?") else {
            return console.say("Not submitted. The draft is kept for next time.")
        }
        try await submit(review)
    }

    /// Checks the draft, and says where its link has been discussed.
    fileprivate func review(_ draft: StoryDraft) async throws -> Submissions.Review {
        let review = try await host.submissions.review(draft)
        for text in review.discussionTexts(formatter: formatter) { console.say(text) }
        return review
    }

    fileprivate func submit(_ review: Submissions.Review) async throws {
        guard let story = try await perform(.submit(review.draft, digest: review.fields.digest)).story else { return }
        if wantsJSON { try console.print(JSON(story)) } else { try print([story]) }
    }
}
