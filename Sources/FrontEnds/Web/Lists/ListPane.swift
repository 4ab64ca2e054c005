import AggKit
import Host
import Hypertext
import Model
import Support

/// The middle pane: a place's stories.
struct ListPane {
    let listing: Listing
    let visit: Visit

    private var place: Place { listing.place }

    var html: HTML {
        let rows = StoryRows(place: place, visit: visit)
        return HTML.section(
            .id(Pane.list.rawValue), .aria("label", "Stories"), .data("title", listing.title),
            .data("place", place.address.text), .data("through", listing.lastRef?.description),
            .data("rules", place.isOfNews ? listing.rules : nil)
        ) {
            ListBar(listing: listing).html
            if place.isSearch { SearchForm(listing: listing, registry: visit.host.sources.registry).html }
            for notice in listing.notices { notice.banner }
            health
            HTML.ol(.class("rows")) {
                for story in listing.rows { rows.row(story, excerpt: listing.excerpts[story.key]) }
            }
            HTML.footer(.class("end")) { end }
        }
    }

    private var health: HTML? {
        guard let feed = listing.feed, feed.isFailing else { return nil }
        return Notice(AggError(.failed, "The last fetch failed. " + (feed.state.error ?? ""))).banner
    }

    @HTMLBuilder private var end: HTML {
        if let next = listing.next {
            HTML.a(.class("button"), .href(next), .relation("next")) { "More" }
        } else {
            if listing.rows.isEmpty, !listing.hasFailed, visit["after"] == nil { Prose.hint(emptiness) }
            if hasOlderPages {
                Button("Fetch older stories").post(to: Form(Href("older"), ["in": place.address.text]))
            }
        }
    }

    private var hasOlderPages: Bool {
        guard place == .timeline else { return listing.feed?.state.cursor != nil }
        let feeds = listing.sidebar.count.rows.compactMap(\.feed)
        return feeds.contains { $0.state.isRanked && $0.state.cursor != nil && !$0.options.isHidden }
    }

    private var emptiness: String {
        if listing.mutedCount > 0 {
            return "Your mutes hide \(listing.mutedCount.counting("story", plural: "stories")) here."
        }
        if place.isOfNews, listing.sidebar.memory.isUnreadOnly { return "Nothing here is unread." }
        switch place {
        case .saved: return "What you save with the star is kept here for good."
        case .history: return "What you open is listed here."
        case .inbox: return "Replies to you are listed here."
        case .found(""): return "Search for words, or narrow with `site:`, `author:`, `since:2d` or `score:>100`."
        case .searched(let search) where search.words.isEmpty: return "Search all of the site, not just what is stored."
        case .found, .searched: return "Nothing matches."
        case .timeline, .view, .tag, .feed: return "There are no stories here yet."
        }
    }
}
