import AccessControl
import Actions
import AggKit
import FoundationEssentials
import Host
import Hypertext
import Model
import Preferences
import Rendering
import Support
import TLS

/// The settings, the cache, who is signed in, the certificate, and the keys.
struct SettingsPages: Handlers {
    private typealias Offer = (definition: SettingDefinition, label: String)

    static let routes = [
        get("settings", list),
        get("keys", keys),
        post("settings", set),
        post("settings/clear-cache", clearCache),
    ]

    /// The settings that the page offers. No other setting can be changed from here.
    private static let groups: [(title: String, offers: [Offer])] = [
        (
            "Look",
            [
                (Setting.webTheme.definition, "Colours"), (Setting.webTextSize.definition, "Text size on this device"),
                (Setting.webRows.definition, "Rows"), (Setting.dimRead.definition, "Dim read items"),
                (Setting.thumbnails.definition, "Thumbnails and site icons"),
                (Setting.pictures.definition, "Pictures in texts"),
            ]
        ),
        (
            "Behaviour",
            [
                (Setting.openLinks.definition, "Open links in the"),
                (Setting.readOnScroll.definition, "Mark read on scrolling past"),
                (Setting.rememberFeed.definition, "Reopen the last list"),
            ]
        ),
    ]

    let context: RequestContext

    private func list() async throws -> RouteResult {
        let usage = try await host.maintenance.cacheUsage()
        let signIns = try context.reader.authenticator.signIns()
        let apps = try context.reader.authenticator.file.apps()
        let plugins = try await PluginSection(host: host)
        return Sheet("Settings", in: context).screen(following: [.settings]) {
            for problem in context.settings.problems { Notice(problem).banner }
            for group in Self.groups {
                Sheet.section(group.title) { HTML.ul(.class("entries")) { for offer in group.offers { entry(offer) } } }
            }
            OfflineSection.html
            Self.section(on: usage)
            plugins.html
            section(on: signIns)
            Self.section(on: apps)
            if let identity = context.reader.identity?() { Self.section(on: identity) }
        }
    }

    private func keys() -> RouteResult {
        Sheet("Keys", in: context).screen { KeyGuide(settings: context.settings).html }
    }

    private func set() async throws -> RouteResult {
        let name = try context.required("name")
        guard let offer = Self.groups.flatMap(\.offers).first(where: { $0.definition.name == name }) else {
            throw AggError(.misuse, "That setting is changed with `agg config`, on the server's machine.")
        }
        if offer.definition == Setting.webTextSize.definition {
            return try await context.choose(textSize: context.required("value"))
        }
        try host.settings.set(offer.definition, to: context.required("value"), by: .remote)
        let changesRows = offer.definition == Setting.thumbnails.definition
        return .done(PageUpdate(stale: changesRows ? [.detail, .list] : [.detail]))
    }

    private func clearCache() async throws -> RouteResult {
        let problem = try await host.maintenance.clearCache()
        return .done(PageUpdate(problem?.advisedForWeb.description ?? "The cache is cleared.", stale: [.detail]))
    }

    private func entry(_ offer: Offer) -> HTML? {
        guard case .choice(let choices) = offer.definition.kind else { return nil }
        let chosen = context.settings.text(of: offer.definition)
        return Sheet.entry(HTML(text: offer.label)) {
            Form(Href("settings"), ["name": offer.definition.name]).inline {
                HTML.div(.class("choices"), .role("group"), .aria("label", offer.label)) {
                    for choice in choices {
                        HTML.button(
                            .id("\(offer.definition.name)-\(choice)"), .name("value"), .value(choice),
                            .aria("pressed", String(choice == chosen))
                        ) { ["true": "On", "false": "Off"][choice] ?? choice.withCapital }
                    }
                }
            }
        }
    }

    private static func section(on usage: CacheUsage) -> HTML {
        let counts = [
            usage.threads.counting("thread"), usage.articles.counting("article"), usage.pictures.counting("picture"),
        ]
        let subject = HTML {
            StoryFormatter.size(bytes: usage.bytes)
            Prose.hint(counts.joined(separator: ", "))
        }
        return Sheet.section("Cache") {
            HTML.ul(.class("entries")) {
                Sheet.entry(subject) { Button("Clear").post(to: Form(Href("settings", "clear-cache"))) }
            }
        }
    }

    private func section(on signIns: [SignIn]) -> HTML {
        Sheet.section("Signed in") {
            HTML.ul(.class("entries")) { for signIn in signIns.reversed() { entry(signIn) } }
            if signIns.count > 2 { Button("Sign out all others").post(to: Form(Href("sign-ins", "end"))) }
        }
    }

    private func entry(_ signIn: SignIn) -> HTML {
        let isOwn = signIn == context.signIn
        let subject = HTML {
            signIn.device + (isOwn ? " (this one)" : "")
            Self.hint("Since", at: signIn.began)
        }
        return Sheet.entry(subject) {
            if isOwn {
                SignInPages.signOutButton
            } else {
                Button("Sign out").post(to: Form(Href("sign-ins", "end"), ["digest": signIn.digest]))
            }
        }
    }

    private static func section(on apps: [AppToken]) -> HTML {
        Sheet.section("Apps") {
            if apps.isEmpty {
                Prose.hint("No app has logged in.")
            } else {
                HTML.ul(.class("entries")) { for app in apps.reversed() { entry(app) } }
                Prose.hint(
                    "An app that has saved the password can log in again, until `agg serve password` changes it.")
            }
        }
    }

    private static func entry(_ app: AppToken) -> HTML {
        let subject = HTML {
            Prose.name(app.name)
            if let user = app.user {
                " as "
                Prose.name(user)
            }
            if let began = app.began { hint("Since", at: began) }
            app.lastUsed.map { hint("Last used", at: $0) } ?? Prose.hint("No use recorded")
            if let address = app.address { Prose.hint("Logged in from " + address) }
        }
        return Sheet.entry(subject) { Button("Sign out").post(to: Form(Href("apps", "end"), ["id": app.id])) }
    }

    private static func hint(_ words: String, at unixTime: Int) -> HTML {
        HTML.p(.class("hint")) {
            words + " "
            Prose.date(Date(unixTime: unixTime))
        }
    }

    private static func section(on identity: Identity) -> HTML {
        Sheet.section("Certificate") {
            HTML.ul(.class("entries")) {
                entry("The server's SHA-256 fingerprint", fingerprint: identity.fingerprint)
                if let root = identity.root { entry("The root's SHA-256 fingerprint", fingerprint: root.fingerprint) }
            }
            if let root = identity.root { SignInPages.offer(of: root) }
        }
    }

    private static func entry(_ title: String, fingerprint: String) -> HTML {
        let subject = HTML {
            title
            Prose.hint("`\(fingerprint)`")
        }
        return Sheet.entry(subject)
    }
}
