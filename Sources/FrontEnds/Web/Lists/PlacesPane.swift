import AggKit
import Host
import Hypertext
import Model
import Preferences
import Rendering
import Support

/// What the sidebar is drawn from: the lists with their counts, and the user's display choices.
struct WebSidebar: Sendable {
    let uiState: UIState
    let state: ChangeWatcher.State
    let count: PlaceCounts.Count

    init(context: RequestContext, mayBeStale: Bool) async throws {
        uiState = try await context.host.places.uiState()
        state = try await context.host.changes.state()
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

    var whole: HTML { html(limit: sidebar.count.outline.count) }

    var abridged: HTML { html(limit: Self.mostAtFirst) }

    /// The entries to show, with one beyond `limit` if there are more. A search by name gives all its matches.
    private func entries(limit: Int) -> [OutlineEntry] {
        guard let sought = sought?.lowercased() else {
            return Array(sidebar.count.outline.lazy.filter(isListed).prefix(limit + 1))
        }
        let matches = sidebar.count.outline.filter { $0.row.title.lowercased().contains(sought) }
        return matches.distinct(by: \.row.place)
    }

    private func isListed(_ entry: OutlineEntry) -> Bool {
        let isCurrent = entry.row.place == current && entry.folders.allSatisfy(sidebar.uiState.openFolders.contains)
        return isCurrent || entry.isShown(by: sidebar.uiState)
    }

    private func html(limit: Int) -> HTML {
        let entries = entries(limit: limit)
        let isCut = entries.count > limit
        let isUnfinished = isCut || sidebar.count.isStale
        return HTML.nav(
            .id(PagePane.places.rawValue), .aria("label", "Lists"), .data("title", "Lists"),
            .data("unfinished", isUnfinished ? "" : nil)
        ) {
            bar
            HTML.form(.class("jump"), .action(Href("places")), .role("search"), .aria("label", "Lists")) {
                HTML.input(
                    .type("search"), .name("name"), .value(sought), .placeholder("Go to…"), .autocomplete("off"),
                    .aria("label", "Go to a feed, tag or view"))
            }
            HTML.ul(.class("outline")) {
                for entry in entries.prefix(limit) { line(for: entry) }
                if isCut { HTML.li { Button("All feeds", icon: .more).link(to: Href("places")) } }
                if entries.isEmpty { HTML.li { Prose.hint("Nothing has that name.") } }
                failures
            }
            footer
        }
    }

    private var bar: HTML {
        HTML.header(.class("bar")) {
            HTML.h1(.class("brand")) { "agg" }
            Button("Add a feed", icon: .add, style: .icon, keys: [.add]).link(to: Href("feeds", "add"))
            Button("Settings", icon: .settings, style: .icon, keys: [.settings]).link(to: Href("settings"))
        }
    }

    private func line(for entry: OutlineEntry) -> HTML {
        let row = entry.row
        let depth = sought == nil ? min(entry.folders.count, 3) : 0
        let isQuiet = row.isMuted || row.feed?.isEnabled == false
        return HTML.li(.class(depth == 0 ? nil : "depth-\(depth)", isQuiet ? "quiet" : nil)) {
            HTML.a(
                .class(icon(of: row).className), .href(row.place.address),
                .aria("current", row.place == current ? "page" : nil), .title(row.feed?.state.error)
            ) {
                HTML.bdi { sought == nil ? entry.title : row.title }
                if row.unread > 0 { HTML.span(.class("count")) { StoryFormatter.compact(row.unread) } }
            }
            if let folder = entry.folder, sought == nil {
                Button("Show the feeds in \(entry.title)", icon: .down, style: .icon)
                    .toggle(Form(Href("folder"), ["name": folder]), isOn: sidebar.uiState.openFolders.contains(folder))
            }
        }
    }

    private func icon(of row: PlaceRow) -> Icon {
        switch row.place {
        case .timeline: .list
        case .saved: .star
        case .inbox: .inbox
        case .watched: .eye
        case .history: .clock
        case .view: .filter
        case .tag: .folder
        case .feed: row.feed?.isFailing == true ? .alert : .feed
        case .found, .searched: .search
        }
    }

    private var failures: HTML? {
        let failing = sidebar.count.failingFeeds
        guard failing > 0, sought == nil else { return nil }
        return HTML.li(.class("failing")) {
            Button(failing.counting("failing feed"), icon: .alert).link(to: Href("feeds"))
        }
    }

    private var footer: HTML {
        HTML.footer {
            Button("Hide read feeds", icon: .eye, keys: [.readFeeds])
                .toggle(Form(Href("hide-read-feeds")), isOn: sidebar.uiState.hidesReadFeeds)
            Button("Feeds", icon: .feed, keys: [.failing]).link(to: Href("feeds"))
            Button("Views, mutes and rules", icon: .filter).link(to: Href("filters"))
            Button("Site logins", icon: .user, keys: [.login]).link(to: Href("sites"))
            Button("Keys", icon: .help, keys: [.help]).link(to: Href("keys"))
        }
    }
}

extension Feed {
    var isFailing: Bool { state.status == .failing || state.status == .gone }
}
