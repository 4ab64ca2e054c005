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
        Self.menu {
            if place.isOfNews {
                Self.sorting(among: Selection.Order.allCases, chosen: page.request.order ?? .mix)
                Self.marking(with: page.markingForm)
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

    /// The menu's button and its first entries. Undo comes first, so that undoing never takes scrolling.
    static func menu(@HTMLBuilder _ content: () -> HTML) -> HTML {
        Button("More", icon: .more, style: .icon).menu {
            HTML.div(.class("pair")) { Button.undoAndRedo }
            HTML.hr()
            content()
        }
    }

    /// A button for each order. The key is bound to the order after the chosen one, and so cycles through them.
    static func sorting(among orders: [Selection.Order], chosen: Selection.Order, title: String = "Sort") -> HTML {
        let next = orders.drop { $0 != chosen }.dropFirst().first ?? orders.first
        let choices = HTML.div(.class("choices")) {
            for order in orders {
                HTML.button(
                    .name("order"), .value(order.rawValue), .aria("label", order.label.whole),
                    .aria("pressed", String(order == chosen)), .keys(order == next ? [.screen(.order)] : [])
                ) { order.label.short }
            }
        }
        return group(title) { Form(Href("order")).inline { choices } }
    }

    /// - Parameter form: Gives the form that posts to an action.
    static func marking(with form: (String) -> Form) -> HTML {
        group("Mark read") {
            Button("Older than a day").post(to: form("read-older").adding("age", "1d"))
            Button("Older than a week", keys: [.readOlder]).post(to: form("read-older").adding("age", "1w"))
            Button("All of this list", keys: [.readAll]).post(to: form("read-all"))
        }
    }

    @HTMLBuilder private static func group(_ title: String, @HTMLBuilder _ content: () -> HTML) -> HTML {
        HTML.div(.role("group"), .aria("label", title)) {
            HTML.p(.class("heading"), .aria("hidden", "true")) { title }
            content()
        }
        HTML.hr()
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
