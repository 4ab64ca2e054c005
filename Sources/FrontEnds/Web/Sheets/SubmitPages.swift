import Actions
import AggKit
import Host
import Hypertext
import Model
import Support

/// Writing a story, reviewing it and submitting it. The draft is shared with the terminal reader and `agg submit`.
///
/// Any site can link here with a title and a link to fill in, so only the review's button posts.
struct SubmitPages: Handlers {
    static let routes = [
        get("submit", form),
        post("submit/draft", keepDraft),
        get("submit/review", review),
        post("submit", send),
    ]

    let context: RequestContext

    private func draft() async throws -> StoryDraft {
        try await host.submissions.draft(for: context["source"]?.nonBlank)
    }

    private func form() async throws -> RouteResult {
        let draft = try await draft()
        let stored = try draft.fields()
        let given = StoryDraft.Fields(title: context["title"] ?? "", url: context["url"])
        let fields = given.isEmpty ? stored : given
        let loggedIn = try host.accounts.loggedInSources()
        let sites = await host.sources.registry.names(offering: .submissions).filter(loggedIn.contains)
        // Without the stored draft's digest, that draft is kept beside the story that a link has filled in.
        let form = Form(
            Href("submit", "draft"), ["source": draft.source, "previous": given.isEmpty ? stored.digest : nil])
        return Sheet("Submit to \(draft.site)", in: context).screen {
            if !loggedIn.contains(draft.source) { Notice(AggError.noLogin(to: draft.source)).banner }
            form.stacked {
                titleField(fields.title, limit: draft.titleLimit)
                Field("Link", name: "url").text(fields.url, example: "None, for a question")
                HTML.label {
                    HTML.span { "Text" }
                    HTML.textarea(.name("text"), .rows(6), .ownDirection) { fields.text }
                }
                HTML.div(.class("actions")) {
                    Button("Review", style: .primary).submit
                    HTML.button(.class("button"), .name("save")) { "Save draft" }
                }
            }
            for name in sites where name != draft.source {
                Button("Submit to \(host.sources.registry.title(ofSource: name)) instead")
                    .link(to: Href("submit").with("source", name))
            }
        }
    }

    /// The script counts the title down as it is typed. The browser is given no limit, since it would cut a pasted one.
    private func titleField(_ title: String, limit: Int?) -> HTML {
        HTML.label {
            HTML.span { "Title" }
            HTML.input(
                .name("title"), .value(title), .autofocus(), .ownDirection, .data("limit", limit.map(String.init)))
            if let limit { HTML.span(.class("hint")) { "\(title.unicodeScalars.count) of \(limit) characters" } }
        }
    }

    private func keepDraft() async throws -> RouteResult {
        let draft = try await draft()
        let fields = StoryDraft.Fields(title: context["title"] ?? "", url: context["url"], text: context["text"])
        try draft.revise(to: fields, fromDigest: context["previous"])
        let form = Href("submit").with("source", draft.source)
        guard context["save"] == nil else {
            return .done(PageUpdate(fields.isEmpty ? "The draft is discarded." : "The draft is saved.", then: form))
        }
        do {
            try host.submissions.check(draft)
        } catch let error as AggError {
            // The form is loaded again, so that it knows the draft as it now is.
            return .done(PageUpdate(Outcome(notices: [Notice(error)]), then: form))
        }
        return .done(PageUpdate(then: Href("submit", "review").with("source", draft.source)))
    }

    private func review() async throws -> RouteResult {
        let review = try await host.submissions.review(draft())
        let source = review.draft.source
        let form = Form(Href("submit"), ["source": source, "digest": review.fields.digest])
        return Sheet("Review your story", in: context).screen {
            Sheet.section(review.fields.title) {
                if let url = review.fields.url { HTML.p(.class("shared")) { url } }
                if review.body != nil { context.postPreview(of: review.body) }
            }
            if let finding = review.finding {
                Sheet.section("Earlier discussions") {
                    HTML.p { finding }
                    HTML.ul(.class("entries")) { for story in review.discussions { discussion(story) } }
                    for gap in review.gaps { Prose.hint(gap.problem) }
                }
            }
            HTML.div(.class("actions")) {
                Button(review.isKnownToSite ? "Submit it anyway" : "Submit to \(review.draft.site)", style: .primary)
                    .post(to: form)
                Button("Edit").link(to: Href("submit").with("source", source))
            }
        }
    }

    private func discussion(_ story: StoredItem) -> HTML {
        let subject = HTML {
            HTML.a(.href(context.address(ofThreadAt: story.key))) { Prose.name(story.heading) }
            Prose.hint(Submissions.Review.details(of: story, formatter: context.formatter))
        }
        return Sheet.entry(subject)
    }

    private func send() async throws -> RouteResult {
        let outcome = try await context.outcome(of: .submit(draft(), digest: context.required("digest")))
        return .done(PageUpdate(outcome, then: outcome.story.map { context.address(ofThreadAt: $0.key) }))
    }
}
