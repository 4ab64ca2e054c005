import AggKit
import HTTPServer
import Host
import Hypertext
import Model

/// Logging in to the sites that one can vote and reply on.
struct SitePages: Handlers {
    static let routes = [
        get("sites", list),
        get("sites/step", laterStep),
        post("sites/step", answer),
        post("sites/logout", logOut),
    ]

    private static let passwordPromise = Prose.hint("The password goes only to the site, and is never stored.")

    let context: RequestContext

    private var accounts: Accounts { context.host.accounts }

    private func list() async throws -> RouteResult {
        let logins = try accounts.remembered()
        var sections: [HTML] = []
        for source in await context.host.sources.registry.names(offering: .accounts) {
            if let only = context["source"], only != source { continue }
            let user = logins.first { $0.source == source }?.user
            let form = try await accounts.form(for: source)
            let home = user == nil ? nil : try await accounts.homeFeedToOffer(on: source)
            let hasProfiles = await host.sources.registry.capabilities(of: source).contains(.profiles)
            let profile = hasProfiles ? user.flatMap { Person(source: source, name: $0) } : nil
            let content = section(for: source, user: user, form: form, home: home, profile: profile)
            sections.append(Sheet.section(form.site) { content })
        }
        return Sheet("Site logins", in: context).screen { HTML(joining: sections) }
    }

    private func laterStep() throws -> RouteResult {
        let id = try context.required("id")
        let form = try unfinishedLogin(id).form
        return Sheet("Log in to \(form.site)", in: context).screen {
            if let text = form.text { HTML.p { text } }
            if let address = form.url.flatMap({ Href(external: $0) }) {
                HTML.div(.class("actions")) { Button("Open the site", icon: .external).link(to: address) }
            }
            Self.questions(of: form, in: Form(Href("sites", "step"), ["id": id]))
        }
    }

    /// Submits one step of a login. A refused step can be answered again, since the unfinished login is kept.
    private func answer() async throws -> RouteResult {
        let unfinished = try context["id"].map(unfinishedLogin)
        var form =
            if let unfinished { unfinished.form } else { try await accounts.form(for: context.required("source")) }
        if context["alternative"] != nil, let alternative = form.alternative { form = alternative }
        for question in form.questions { try form.answer(question, with: context[Self.field(for: question)] ?? "") }
        let next = unfinished?.next ?? context["next"]
        switch try await accounts.submit(form) {
        case .loggedIn(let user):
            context.reader.unfinishedLogins.forget(source: form.source)
            let destination = next.map { Href(RequestTarget($0)) } ?? Href("sites")
            return .done(PageUpdate("Logged in as \(user).", stale: [.places], then: destination))
        case .asks(let later):
            let id = context.reader.unfinishedLogins.keep(later, next: next)
            return .done(PageUpdate(then: Href("sites", "step").with("id", id)))
        }
    }

    private func unfinishedLogin(_ id: String) throws -> UnfinishedLogins.Login {
        guard let login = context.reader.unfinishedLogins[id] else {
            throw AggError(
                .notFound, "That login is over, or was left too long.", remedy: "Start again under Site logins.")
        }
        return login
    }

    private func logOut() async throws -> RouteResult {
        let failure = try await accounts.logOut(of: context.required("source"))
        let warning = failure.map { " The site could not be told: \($0.problem) Log out there too." } ?? ""
        return .done(PageUpdate("Logged out." + warning, stale: [.places, .detail]))
    }

    /// A site's login state and form. A link to this site gets the form despite a session, which may have expired.
    @HTMLBuilder private func section(
        for source: String, user: String?, form: LoginForm, home: FeedKey?, profile: Person?
    ) -> HTML {
        let isAskedFor = context["source"] == source
        let step = Form(Href("sites", "step"), ["source": source])
        if let user {
            HTML.ul(.class("entries")) {
                Sheet.entry(HTML(text: "Logged in as \(user)")) {
                    if let home {
                        Button("Subscribe to your timeline").post(
                            to: Form(Href("feeds", "add"), ["address": home.description]))
                    }
                    Button("Log out").post(to: Form(Href("sites", "logout"), ["source": source]))
                }
            }
        }
        if let profile {
            HTML.div(.class("actions")) { Button("Your profile and comments", icon: .user).link(to: Href(profile)) }
        }
        if isAskedFor {
            Self.forms(for: form, in: step.adding("next", context.previousPage?.text))
        } else if user == nil {
            // Opening one of the elements that share a name closes the others.
            HTML.details(.class("login"), .name("login")) {
                HTML.summary(.class("button")) { "Log in to \(form.site)" }
                Self.forms(for: form, in: step)
            }
        }
    }

    @HTMLBuilder private static func forms(for login: LoginForm, in step: Form) -> HTML {
        questions(of: login, in: step)
        if let alternative = login.alternative {
            HTML.details {
                HTML.summary { "Log in with a \(alternative.questions[0].label.lowercased())" }
                questions(of: alternative, in: step.adding("alternative", "yes"))
            }
        }
    }

    /// A question's field name. The prefix keeps it from clashing with our own fields, such as `source`.
    private static func field(for question: LoginQuestion) -> String { "answer-" + question.name }

    private static func questions(of login: LoginForm, in form: Form) -> HTML {
        form.stacked {
            for question in login.questions {
                let field = Field(question.label, name: field(for: question))
                if question.isSecret {
                    field.secret()
                } else {
                    field.text(example: question.example, isRequired: true, hasFocus: !login.isUntouched)
                }
            }
            if login.questions.contains(where: { $0.isSecret && !$0.isAlternative }) { passwordPromise }
            Button("Log in", style: .primary).submit
        }
    }
}
