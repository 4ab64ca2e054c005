import Actions
import AggKit
import Host
import Hypertext
import Model

/// The page of views, mutes and rules, and the changes to the first two.
struct FilterPages: Handlers {
    static let routes = [
        get("filters", list),
        post("views", saveView),
        post("views/remove", removeView),
        post("mutes", mute),
        post("mutes/remove", unmute),
    ]

    let context: RequestContext

    private var filters: Filters { context.host.filters }

    private func list() async throws -> RouteResult {
        let views = try await filters.views()
        let mutes = try await filters.mutes()
        let problems = try await filters.problems()
        let rules = try await context.host.rules.all()
        return Sheet("Views, mutes and rules", in: context).screen(following: [.filters]) {
            for problem in problems { Notice(AggError(.failed, problem.problem)).banner }
            section(of: views)
            section(ofMutes: mutes)
            RulePages.section(of: rules, query: context["q"])
        }
    }

    private func saveView() async throws -> RouteResult {
        let view = View(name: try context.required("name"), query: try context.required("q", called: "query"))
        return try await context.perform(.saveView(view))
    }

    private func removeView() async throws -> RouteResult {
        try await context.perform(.removeView(context.required("name")), then: context["leave"] == nil ? nil : Href())
    }

    private func mute() async throws -> RouteResult {
        try await context.perform(.mute(context.required("q", called: "query")), alsoStale: [.detail])
    }

    private func unmute() async throws -> RouteResult {
        try await context.perform(.unmute(context.required("q", called: "query")))
    }

    private func section(of views: [View]) -> HTML {
        Sheet.section("Views") {
            Prose.hint("A view is a search that has a name, and is listed with your feeds.")
            HTML.ul(.class("entries")) { for view in views { Self.entry(for: view) } }
            Form(Href("views")).stacked {
                Field("Name of the view", name: "name").text(example: "popular", isRequired: true)
                Field("What it shows", name: "q").text(context["q"], example: "score:>200 since:2d", isRequired: true)
                Button("Save the view").submit
            }
        }
    }

    private func section(ofMutes mutes: [String]) -> HTML {
        Sheet.section("Mutes") {
            Prose.hint("What a mute matches stays out of every list but searches, Saved, Watched and History.")
            HTML.ul(.class("entries")) {
                for query in mutes {
                    Sheet.entry(HTML.a(.href(Place.found(query).address)) { query }) {
                        Button("Unmute").post(to: Form(Href("mutes", "remove"), ["q": query]))
                    }
                }
            }
            Form(Href("mutes")).stacked {
                Field("What to mute", name: "q").text(
                    context["q"], example: "site:example.com OR title:crypto", isRequired: true)
                Button("Mute").submit
            }
        }
    }

    private static func entry(for view: View) -> HTML {
        let subject = HTML {
            HTML.a(.href(Place.view(view.name).address)) { Prose.name(view.name) }
            HTML.p(.class("hint")) { view.query }
        }
        return Sheet.entry(subject) { Button("Remove").post(to: Form(Href("views", "remove"), ["name": view.name])) }
    }
}
