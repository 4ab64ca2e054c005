import AggKit
import Host
import Hypertext
import Model
import Support

/// Views and mutes.
struct FilterPages: Handlers {
    static let routes = [
        get("filters", list),
        post("views", saveView),
        post("views/remove", removeView),
        post("mutes", mute),
        post("mutes/remove", unmute),
    ]

    let visit: Visit

    private var filters: Filters { visit.host.filters }

    private func list() async throws -> Answer {
        let views = try await filters.views()
        let mutes = try await filters.mutes()
        let problems = try await filters.problems()
        let screen = Sheet("Views and mutes", in: visit).screen(following: [.filters]) {
            for problem in problems { Notice(AggError(.failed, problem.problem)).banner }
            section(of: views)
            section(ofMutes: mutes)
        }
        return .screen(screen)
    }

    private func saveView() async throws -> Answer {
        let view = View(name: try visit.required("name").singleLine, query: try visit.required("q", called: "query"))
        let hints = try Query.review(view.query)
        let replaced = try await filters.views().first { $0.name == view.name }
        let undo = try await filters.saveView(view)
        let deed =
            replaced.map { "Replaced the view \(view.name), which was `\($0.query)`." }
            ?? "Saved the view \(view.name)."
        return .done(
            Outcome(
                ([deed] + hints).joined(separator: " "), undo: undo, stale: [.places, .list],
                then: Place.view(view.name).address))
    }

    private func removeView() async throws -> Answer {
        let name = try visit.required("name")
        let undo = try await filters.removeView(named: name)
        let next = visit["leave"] == nil ? nil : Href()
        return .done(Outcome("Removed the view \(name).", undo: undo, stale: [.places], then: next))
    }

    private func mute() async throws -> Answer {
        let query = try visit.required("q", called: "query")
        let hints = try Query.review(query)
        let muting = try await filters.mute(query)
        let deed =
            muting.undo == nil ? "That is muted already." : "Muted, which hides \(muting.matches.counting("item"))."
        let message = ([deed] + hints).joined(separator: " ")
        return .done(Outcome(message, undo: muting.undo, stale: [.places, .list, .detail]))
    }

    private func unmute() async throws -> Answer {
        let query = try visit.required("q", called: "query")
        try await filters.unmute(query)
        return .done(Outcome("No longer muting `\(query)`.", stale: [.places, .list]))
    }

    private func section(of views: [View]) -> HTML {
        Sheet.section("Views") {
            Prose.hint("A view is a search that has a name, and is listed with your feeds.")
            HTML.ul(.class("entries")) { for view in views { Self.entry(for: view) } }
            Form(Href("views")).stacked {
                Field("Name", name: "name").text(example: "popular", isRequired: true)
                Field("What it shows", name: "q").text(visit["q"], example: "score:>200 since:2d", isRequired: true)
                Button("Save the view").submit
            }
        }
    }

    private func section(ofMutes mutes: [String]) -> HTML {
        Sheet.section("Mutes") {
            Prose.hint("What a mute matches stays out of every list but searches, Saved and History.")
            HTML.ul(.class("entries")) {
                for query in mutes {
                    Sheet.entry(HTML.a(.href(Place.found(query).address)) { query }) {
                        Button("Unmute").post(to: Form(Href("mutes", "remove"), ["q": query]))
                    }
                }
            }
            Form(Href("mutes")).stacked {
                Field("What to mute", name: "q").text(
                    visit["q"], example: "site:example.com OR title:crypto", isRequired: true)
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
