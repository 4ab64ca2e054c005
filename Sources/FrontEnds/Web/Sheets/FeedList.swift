import Actions
import AggKit
import Hypertext
import Model
import Rendering
import Support

/// The Feeds page's search, its groups, and the subscriptions that they leave. feeds.js adds to it.
struct FeedList {
    /// How many feeds are shown until the user asks for all.
    private static let mostAtFirst = 100

    private let filter: FeedFilter
    private let found: [FeedStanding]
    private let members: [FeedStanding]
    private let folders: [String]
    private let isWhole: Bool
    private let formatter: StoryFormatter

    init(_ standings: [FeedStanding], in context: RequestContext) {
        filter = FeedFilter(context)
        found = filter.search(standings)
        members = filter.members(among: found)
        folders = Set(standings.flatMap(\.feed.options.tags)).sorted()
        isWhole = context["whole"] != nil || members.count <= Self.mostAtFirst
        formatter = context.formatter
    }

    var html: HTML {
        HTML.div(.class("feeds")) {
            search
            HTML.div(.class("results")) {
                HTML.nav(.class("chips"), .aria("label", "Groups of feeds")) {
                    for group in FeedFilter.Group.allCases { chip(for: group) }
                }
                filter.group.explanation.map(Prose.hint)
                if members.isEmpty { HTML.p(.class("hint none")) { "No feed matches." } } else { form }
            }
        }
    }

    private var search: HTML {
        HTML.form(.class("search-feeds"), .action(Href("feeds")), .role("search"), .aria("label", "Feeds")) {
            if filter.group != .all { HTML.input(.type("hidden"), .name("show"), .value(filter.group.rawValue)) }
            HTML.input(
                .id("feed-words"), .type("search"), .name("q"), .value(filter.words), .autocomplete("off"), .noCapitals,
                .placeholder("Filter by name, address or folder"), .aria("label", "Filter the feeds"))
        }
    }

    private func chip(for group: FeedFilter.Group) -> HTML? {
        let count = found.count(where: group.includes)
        let isChosen = group == filter.group
        guard count > 0 || isChosen || group == .all else { return nil }
        let address = FeedFilter(group: group, words: filter.words).address
        return HTML.a(.class("button", group.rawValue), .href(address), .aria("current", isChosen ? "page" : nil)) {
            group.title + " "
            HTML.span(.class("count")) { String(count) }
        }
    }

    private var form: HTML {
        let changeable = members.map(\.feed).filter { !$0.address.isLocal }
        return FeedBatchRoutes.form(listing: changeable).stacked(.data("total", String(changeable.count))) {
            Field("Select all \(changeable.count)", name: "all").checkbox(isOn: false)
            HTML.ul(.class("entries")) {
                for standing in members.prefix(isWhole ? members.count : Self.mostAtFirst) { entry(for: standing) }
            }
            if !isWhole {
                HTML.a(.class("button whole"), .href(filter.address.with("whole", "yes"))) {
                    "Show all \(members.count)"
                }
            }
            FeedBatchRoutes.bar(suggesting: folders)
        }
    }

    private func entry(for standing: FeedStanding) -> HTML {
        let feed = standing.feed
        return HTML.li {
            HTML.label(.class("pick")) {
                // No request can change a feed that runs a command or reads a file.
                if !feed.address.isLocal {
                    HTML.input(.type("checkbox"), .name("id"), .value(feed.key.alias), .aria("label", feed.title))
                }
            }
            HTML.div {
                HTML.a(.href(FeedPages.address(of: feed))) { Prose.name(feed.title) }
                HTML.p(.class("hint")) { facts(of: standing) }
                if let error = feed.state.error { HTML.p(.class("hint failure")) { error } }
            }
            HTML.span(.class("hint posted", standing.isSilent ? "silent" : nil)) { lastPost(of: standing) }
        }
    }

    private func facts(of standing: FeedStanding) -> HTML {
        let feed = standing.feed
        let states = [
            ("pinned", feed.options.isPinned), ("hidden", feed.options.isHidden), ("paused", feed.isPaused),
            ("private", feed.isPrivate), ("silent", standing.isSilent), ("never read", standing.isNeverRead),
        ]
        return Prose.facts(
            Prose.name(feed.address.host), Prose.name(feed.server.map { "through " + $0 }),
            Prose.name(feed.typedTags.nonBlank),
            Prose.name(states.filter(\.1).map(\.0).joined(separator: ", ").nonBlank))
    }

    @HTMLBuilder private func lastPost(of standing: FeedStanding) -> HTML {
        if let age = Prose.ago(standing.lastPosted, by: formatter) {
            "posted "
            age
        } else if standing.feed.awaitsFirstFetch {
            "not fetched yet"
        } else if standing.isSilent {
            "no items"
        }
    }
}

extension Feed {
    /// Whether this device is to fetch it, and has not yet tried.
    var awaitsFirstFetch: Bool { isEnabled && server == nil && state.status == .new }
}
