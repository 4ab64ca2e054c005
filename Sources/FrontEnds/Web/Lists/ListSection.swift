import Actions
import AggKit
import Host
import Hypertext
import Model
import Rendering

/// The middle pane: a place's stories.
struct ListSection {
    let page: ListPage
    let context: RequestContext

    private var place: Place { page.place }

    var html: HTML {
        HTML.section(
            .id(PagePane.list.rawValue), .aria("label", "Items"), .data("title", page.title),
            .data("place", place.address.text), .data("through", page.list.lastRef?.description),
            .data("rules", place.isOfNews ? page.version : nil), .data("next", page.nextUnread?.place.address.text),
            .data("uncounted", page.sidebar.count.isStale ? "" : nil)
        ) {
            ListBar(page: page, context: context).html
            if place.isSearch { SearchForm(page: page, registry: context.host.sources.registry).html }
            for notice in page.list.notices { notice.banner }
            health
            subscriptionOffer
            page.welcome?.html
            HTML.ol(.class("rows"), .data("by-day", page.isChronological ? "" : nil)) { rows }
            HTML.footer(.class("end")) { end }
        }
    }

    private var rows: HTML {
        let markup = RowMarkup(place: place, context: context)
        let stories = page.list.rows
        return HTML {
            for (position, story) in stories.enumerated() {
                markup.row(
                    story, excerpt: page.list.excerpts[story.key], opening: page.openings[story.key],
                    below: stories.prefix(position).compactMap(\.ref))
            }
        }
    }

    private var health: HTML? {
        guard let feed = page.feed, feed.isFailing else { return nil }
        return Notice(AggError(.failed, "The last fetch failed. " + (feed.state.error ?? ""))).banner
    }

    private var subscriptionOffer: HTML? {
        guard let feed = page.visited, !feed.isSubscribed else { return nil }
        return HTML.div(.class("banner")) {
            HTML.p { "This list is not in your timeline." }
            Button("Subscribe", icon: .add).post(to: Form(Href("feeds", "add"), ["address": feed.key.description]))
        }
    }

    @HTMLBuilder private var end: HTML {
        if let next = page.next {
            HTML.a(.class("button"), .href(next), .relation("next")) { "More" }
        } else {
            if !page.hasFailed, page.welcome != .toEmptyLibrary { conclusion }
            if hasOlderPages {
                Button("Fetch older items").post(to: Form(Href("older"), ["in": place.address.text]))
            }
        }
    }

    /// Why there are no rows, or else a way to be done with them, and where to go next.
    @HTMLBuilder private var conclusion: HTML {
        let isEmpty = page.list.rows.isEmpty && context["after"] == nil
        let next = page.nextUnread.map { (place: $0.place, name: "\($0.title) (\(StoryFormatter.compact($0.unread)))") }
        let hasUnread = page.unread ?? 0 > 0 || page.list.rows.contains { !$0.isRead }
        if place.isOfNews, hasUnread, !isEmpty {
            Button(next.map { "Mark read and go to \($0.name)" } ?? "Mark these read", icon: .readAll, style: .primary)
                .post(to: page.markingForm("read-all").adding("onward", next == nil ? nil : ""))
        } else if place.isOfNews || isEmpty {
            Prose.hint(isEmpty ? page.request.emptyMessage(mutedCount: page.list.mutedCount) : "All caught up.")
            next.map { Button("Next: \($0.name)", style: .primary).link(to: $0.place.address) }
        }
    }

    private var hasOlderPages: Bool {
        // They would belong above the first row.
        guard page.request.order != .old else { return false }
        guard place == .timeline else { return (page.feed ?? page.visited)?.state.cursor != nil }
        let feeds = page.sidebar.count.rows.compactMap(\.feed)
        return feeds.contains { $0.state.isRanked && $0.state.cursor != nil && !$0.options.isHidden }
    }
}
