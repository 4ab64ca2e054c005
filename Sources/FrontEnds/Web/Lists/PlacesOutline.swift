import AggKit
import Hypertext
import Model
import Rendering
import Support

/// The entries of the sidebar, under their headings.
struct PlacesOutline {
    private enum Heading: String, CaseIterable {
        case lists, pinned, folders, feeds
    }

    /// The browser lays out only the batches near the screen. places.css has the same number.
    private static let linesInBatch = 25

    private let sidebar: WebSidebar
    private let current: Place?
    /// The folders that hold a failing feed, as ``OutlineEntry/folder`` names them.
    private let failingFolders: Set<String>

    init(_ sidebar: WebSidebar, current: Place?) {
        self.sidebar = sidebar
        self.current = current
        failingFolders = Set(sidebar.count.outline.lazy.filter { $0.row.feed?.isFailing == true }.flatMap(\.folders))
    }

    @HTMLBuilder func tree(of entries: [OutlineEntry]) -> HTML {
        let groups = Dictionary(grouping: entries, by: Self.heading)
        for heading in Heading.allCases {
            if let group = groups[heading] {
                HTML.div {
                    HTML.h2 { heading.rawValue.withCapital }
                    Self.list(of: group.map(line))
                }
            }
        }
    }

    /// Each site's standing lists under the site's name.
    @HTMLBuilder func tree(of lists: [SiteList]) -> HTML {
        for first in lists.distinct(by: \.source) {
            HTML.div(.class("site-lists")) {
                HTML.h2(.ownDirection) { first.site }
                HTML.p {
                    for list in lists where list.source == first.source { link(to: list) }
                }
            }
        }
    }

    /// - Parameter lists: The sites' standing lists, which match too.
    @HTMLBuilder func matches(of text: String, and lists: [SiteList]) -> HTML {
        let rows = sidebar.count.rows.including(lists).matching(text)
        if rows.isEmpty, text.contains("/"), let address = WebAddress(pasted: text) {
            Button("Open this address", icon: .link).link(to: Href("share").with("url", address.description))
        } else if rows.isEmpty {
            Prose.hint("Nothing has that name.")
        } else {
            Self.list(of: rows.map { row in HTML.li { link(to: row, title: row.title) } })
        }
    }

    @HTMLBuilder private static func list(of lines: [HTML]) -> HTML {
        for batch in lines.batches(of: linesInBatch) {
            HTML.ul { for line in batch { line } }
        }
    }

    private static func heading(of entry: OutlineEntry) -> Heading {
        guard entry.folder == nil, entry.folders.isEmpty else { return .folders }
        guard let feed = entry.row.feed else { return .lists }
        return feed.options.isPinned ? .pinned : .feeds
    }

    private func line(for entry: OutlineEntry) -> HTML {
        let depth = min(entry.folders.count, 3)
        let isQuiet = entry.row.isMuted || entry.row.feed?.isEnabled == false
        return HTML.li(.class(depth == 0 ? nil : "depth-\(depth)", isQuiet ? "quiet" : nil)) {
            link(to: entry.row, title: entry.title, holdsFailure: entry.folder.map(failingFolders.contains) == true)
            if let folder = entry.folder {
                Button("Show the feeds in \(entry.title)", icon: .down, style: .icon)
                    .toggle(Form(Href("folder"), ["name": folder]), isOn: sidebar.uiState.openFolders.contains(folder))
            }
        }
    }

    private func link(to row: PlaceRow, title: String, holdsFailure: Bool = false) -> HTML {
        // icons.js asks for the site's icon once the link is in sight.
        let hasSiteIcon = sidebar.showsSiteIcons && row.feed?.isFailing == false && row.feed?.site != nil
        return HTML.a(
            .class(Self.icon(of: row).className), .href(row.place.address), .data("icon", hasSiteIcon ? "" : nil),
            .aria("current", row.place == current ? "page" : nil), .title(row.feed?.state.error)
        ) {
            HTML.bdi { title }
            if holdsFailure {
                HTML.span(.class("failure", Icon.alert.className), .role("img"), .aria("label", "has a failing feed"))
            }
            Self.count(of: row)
        }
    }

    private func link(to list: SiteList) -> HTML {
        let place = Place.feed(list.key)
        return HTML.a(.class("button"), .href(place.address), .aria("current", place == current ? "page" : nil)) {
            list.name
        }
    }

    private static func count(of row: PlaceRow) -> HTML? {
        if row.news > 0 { return HTML.span(.class("count news")) { StoryFormatter.compact(row.news) + " new" } }
        return row.unread > 0 ? HTML.span(.class("count")) { StoryFormatter.compact(row.unread) } : nil
    }

    private static func icon(of row: PlaceRow) -> Icon {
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
}

extension PlaceRow {
    /// How many replies or comments wait there for the user.
    var news: Int { place == .inbox ? unread : newComments }
}

extension [PlaceRow] {
    /// Such as "Inbox: 2 new, Watched: 87 new", or `nil` if nothing is.
    var newsSummary: String? {
        filter { $0.news > 0 }.map { "\($0.title): \($0.news) new" }.joined(separator: ", ").nonBlank
    }
}
