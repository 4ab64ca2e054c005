import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences

/// A person's page, and the mute and the note that it offers.
struct PersonPages: Handlers {
    static let routes = [
        get("person", page),
        post("person/mute", setMuted),
        post("person/note", setNote),
        post("person/open", openFeed),
        post("person/follow", follow),
    ]

    let context: RequestContext

    /// The page of the person that `id` names or, without it, the user's own.
    private func page() async throws -> RouteResult {
        let person = context["id"] == nil ? try await host.profiles.ownAccounts()[0] : try person()
        let model = try await ProfileLoader(host: host).load(person)
        return Sheet(person.name, in: context).screen(following: [.filters, .subscriptions]) {
            ProfileMarkup(model: model, context: context).html
        }
    }

    private func setMuted() async throws -> RouteResult {
        try await context.perform(.mutePerson(person(), isOn: context.wantsOn()), alsoStale: [.detail])
    }

    private func setNote() async throws -> RouteResult {
        try await context.perform(.note(context["note"] ?? "", on: person()), alsoStale: [.detail])
    }

    /// Fetches one of the person's feeds if it is due, and leads to it. A GET would not do, since any site can cause one.
    private func openFeed() async throws -> RouteResult {
        let key = FeedKey(try context.required("feed"))
        let failure = try await context.fetchIfDue(key)
        guard try await host.places.feed(key)?.state.fetchedAt != nil else { throw failure ?? AggError.offline }
        return .done(PageUpdate(failure?.problem, then: Place.feed(key).address))
    }

    /// Subscribes to one of the person's feeds, and stays on their page.
    private func follow() async throws -> RouteResult {
        var update = PageUpdate(try await context.outcome(of: .subscribe(context.required("feed"))))
        update.destination = nil
        update.stale.append(.detail)
        return .done(update)
    }

    private func person() throws -> Person {
        guard let person = Person(try context.required("id", called: "person")) else {
            throw AggError(.misuse, "That address names nobody.", remedy: "Press a name in a thread instead.")
        }
        return person
    }
}

extension Href {
    /// A person's page.
    init(_ person: Person) { self = Href("person").with("id", person.description) }
}

extension Prose {
    /// A name in a comment's heading, which the script follows to its owner's page.
    ///
    /// It is no `a` element, since the heading is a button, and a screen reader cannot reach a link inside a button.
    static func link(to person: Person, named name: String, beside place: Place?) -> HTML {
        HTML.bdi(.class("author"), .data("page", Href(person).beside(place).text), .keys([.screen(.profile)])) { name }
    }

    /// The user's note on a person, as it stands beside their name.
    static func note(_ text: String?) -> HTML { HTML.bdi(.class("person-note")) { text } }
}
