import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences
import Support

/// The "More" menu of a list.
struct ListMenu {
    let page: ListPage
    let context: RequestContext

    private var place: Place { page.place }

    var html: HTML {
        Button("More", icon: .more, style: .icon).menu {
            // First, so that undoing never takes scrolling.
            HTML.div(.class("pair")) { Button.undoAndRedo }
            HTML.hr()
            if place.isOfNews {
                Self.group("Sort") { orders }
                Self.group("Mark read") { marking }
            }
            if let feed = page.feed, !feed.address.isLocal {
                choices(for: feed)
                HTML.hr()
            }
            if case .view(let name) = place {
                Button("Remove this view", actions: [.feed(.remove)]).post(
                    to: Form(Href("views", "remove"), ["name": name, "leave": ""]))
            }
            siteSearch
            Button("Refresh every feed", keys: [.refreshAll]).post(to: Form(Href("refresh"), ["in": "/"]))
            Button("Mark every feed read", keys: [.readEverything]).post(to: Form(Href("read-everything")))
        }
    }

    @HTMLBuilder private static func group(_ title: String, @HTMLBuilder _ content: () -> HTML) -> HTML {
        HTML.div(.role("group"), .aria("label", title)) {
            HTML.p(.class("heading"), .aria("hidden", "true")) { title }
            content()
        }
        HTML.hr()
    }

    /// A button for each order. The key is bound to the order after the chosen one, and so cycles through them.
    private var orders: HTML {
        let chosen = page.request.order ?? .mix
        let next = Selection.Order.allCases.drop { $0 != chosen }.dropFirst().first ?? .mix
        return Form(Href("order")).inline {
            HTML.div(.class("choices")) {
                for order in Selection.Order.allCases {
                    HTML.button(
                        .name("order"), .value(order.rawValue), .aria("label", order.label.whole),
                        .aria("pressed", String(order == chosen)), .keys(order == next ? [.screen(.order)] : [])
                    ) { order.label.short }
                }
            }
        }
    }

    @HTMLBuilder private var marking: HTML {
        Button("Older than a day").post(to: page.markingForm("read-older").adding("age", "1d"))
        Button("Older than a week", keys: [.readOlder]).post(to: page.markingForm("read-older").adding("age", "1w"))
        Button("All of this list", keys: [.readAll]).post(to: page.markingForm("read-all"))
    }

    private var siteSearch: HTML? {
        let registry = context.host.sources.registry
        return registry.usualSource(for: .search).map { source in
            Button("Search \(registry.title(ofSource: source))", keys: [.searchSite]).link(to: Href("search", "site"))
        }
    }

    @HTMLBuilder private func choices(for feed: Feed) -> HTML {
        for (action, toggle) in FeedAction.toggles where action.isOffered(on: feed) {
            Button(action.declaration.title, actions: [.feed(action)])
                .toggle(Form(Href("feeds", action.rawValue), ["id": feed.key.alias]), isOn: feed[keyPath: toggle.state])
        }
        Button("Edit this feed", actions: [.feed(.rename), .feed(.tag), .feed(.address)])
            .link(to: FeedPages.address(of: feed).beside(place))
        Button(FeedAction.remove.declaration.title, actions: [.feed(.remove)])
            .post(to: Form(Href("feeds", "remove"), ["id": feed.key.alias, "leave": ""]))
    }
}

extension Selection.Order {
    fileprivate var label: (short: String, whole: String) {
        switch self {
        case .mix: ("Balanced", "Balanced")
        case .new: ("Newest", "Newest first")
        case .old: ("Oldest", "Oldest first")
        case .top: ("Points", "Most points first")
        }
    }
}
