import AggKit
import Host
import Hypertext
import Model
import Preferences
import Support

/// What the sidebar is drawn from: the lists with their counts, and the user's display choices.
struct WebSidebar: Sendable {
    let uiState: UIState
    let state: ChangeWatcher.State
    let count: PlaceCounts.Count
    let showsSiteIcons: Bool
    /// The sites' standing lists. They are the built-in ones, unless a page has asked the plugins for theirs.
    var siteLists: [SiteList]

    init(context: RequestContext, mayBeStale: Bool) async throws {
        uiState = try await context.uiState()
        state = try await context.host.changes.state()
        showsSiteIcons = context.settings[.thumbnails]
        siteLists = context.host.sources.registry.builtInSiteLists
        let counts = context.reader.counts
        count =
            mayBeStale
            ? try await counts.quick(order: uiState.order, in: state) : try await counts.current(order: uiState.order)
    }
}

/// The left pane: lists, folders and feeds.
struct PlacesPane {
    /// How many places come with every page. The script fetches the rest.
    private static let mostAtFirst = 50

    private let sidebar: WebSidebar
    private let current: Place?
    private let sought: String?

    /// - Parameter sought: Part of a name, to list only the places that have it.
    init(_ sidebar: WebSidebar, current: Place?, sought: String? = nil) {
        self.sidebar = sidebar
        self.current = current
        self.sought = sought?.trimmed.nonBlank
    }

    /// The pane as a page of its own.
    var whole: HTML { page(listing: isListed) }

    /// The page with what is in closed folders too, so that a browser can open them without the server.
    var unfolded: HTML { page { _ in true } }

    /// The pane beside another, which has the page's heading.
    var abridged: HTML { html(limit: Self.mostAtFirst, brand: HTML.p(.class("brand")) { "agg" }, listing: isListed) }

    private func isListed(_ entry: OutlineEntry) -> Bool {
        let isCurrent = entry.row.place == current && entry.folders.allSatisfy(sidebar.uiState.openFolders.contains)
        return isCurrent || entry.isShown(by: sidebar.uiState)
    }

    private func page(listing isListed: @escaping (OutlineEntry) -> Bool) -> HTML {
        html(limit: sidebar.count.outline.count, brand: HTML.h1(.class("brand")) { "agg" }, listing: isListed)
    }

    private func html(limit: Int, brand: HTML, listing isListed: @escaping (OutlineEntry) -> Bool) -> HTML {
        let entries = Array(sidebar.count.outline.lazy.filter(isListed).prefix(limit + 1))
        let isCut = entries.count > limit
        let isUnfinished = isCut || sidebar.count.isStale
        let outline = PlacesOutline(sidebar, current: current)
        return HTML.nav(
            .id(PagePane.places.rawValue), .aria("label", "Lists"), .data("title", "Lists"),
            .data("unfinished", isUnfinished ? "" : nil), .data("news", sidebar.count.rows.newsSummary)
        ) {
            bar(with: brand)
            HTML.form(.class("jump"), .action(Href("places")), .role("search"), .aria("label", "Lists")) {
                HTML.input(
                    .type("search"), .name("name"), .value(sought), .placeholder("Go to…"), .autocomplete("off"),
                    .aria("label", "Go to a feed, folder or view"))
            }
            HTML.div(.class("outline")) {
                if let sought {
                    outline.matches(of: sought, and: sidebar.siteLists)
                } else {
                    outline.tree(of: Array(entries.prefix(limit)))
                }
                if isCut { Button("All feeds", icon: .more).link(to: Href("places")) }
                if sought == nil {
                    outline.tree(of: sidebar.siteLists)
                    Button("All sites’ lists", icon: .more).link(to: Href("browse").beside(current))
                }
            }
            footer
        }
    }

    private func bar(with brand: HTML) -> HTML {
        HTML.header(.class("bar")) {
            brand
            Button("Add a feed", icon: .add, style: .icon, keys: [.add]).link(to: Href("feeds", "add"))
            Button("Settings", icon: .settings, style: .icon, keys: [.settings]).link(to: Href("settings"))
            HTML.a(
                .class("button icon close", Icon.close.className), .href((current ?? .timeline).address),
                .aria("label", "Close"), .title("Close"))
        }
    }

    private var footer: HTML {
        let failing = sidebar.count.failingFeeds
        return HTML.footer {
            if failing > 0 {
                HTML.a(.class("failing", Icon.alert.className), .href(FeedFilter(group: .failing).address)) {
                    failing.counting("failing feed")
                }
            }
            HTML.div {
                Button("Feeds", icon: .feed, keys: [.failing]).link(to: Href("feeds"))
                Self.link("Views", named: "Views, mutes and rules", icon: .filter, to: Href("filters"))
                Self.link("Logins", named: "Site logins", icon: .user, to: Href("sites"), keys: [.screen(.login)])
                Self.link(
                    "Submit", named: "Submit a story", icon: .upload, to: Href("submit"), keys: [.screen(.submit)])
                Button("Keys", icon: .help, keys: [.help]).link(to: Href("keys"))
                Button("Hide read", icon: .check, keys: [.readFeeds])
                    .toggle(Form(Href("hide-read-feeds")), isOn: sidebar.uiState.hidesReadFeeds)
            }
        }
    }

    /// A link of the footer, which has room for only one word of its name.
    private static func link(_ word: String, named name: String, icon: Icon, to address: Href, keys: [KeyAction] = [])
        -> HTML
    {
        HTML.a(.class("button", icon.className), .href(address), .aria("label", name), .title(name), .keys(keys)) {
            word
        }
    }
}

extension Feed {
    var isFailing: Bool { state.status == .failing || state.status == .gone }
}
