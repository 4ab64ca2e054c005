import AggKit
import Host
import Hypertext
import Model
import Support

/// Searches the library or a site.
struct SearchForm {
    let page: ListPage
    let registry: Registry

    private var siteSearch: SiteSearch? { if case .searched(let search) = page.place { search } else { nil } }
    private var query: String? { if case .found(let text) = page.place { text.nonBlank } else { nil } }
    private var words: String? { query ?? siteSearch?.words.nonBlank }

    var html: HTML {
        HTML.form(.class("search"), .action(Href("search")), .role("search"), .aria("label", "Items")) {
            HTML.input(
                .type("search"), .name("q"), .value(words), .autofocus(words == nil), .noCapitals, .ownDirection,
                .placeholder("Search"), .aria("label", "What to search for"))
            Button("Search", icon: .search, style: .icon).submit
            HTML.div {
                Field("Where", name: "site").choice(places, chosen: siteSearch?.source ?? "")
                siteSearch.map(options)
                if let query, !page.hasFailed {
                    Button("Save search or mute").link(to: Href("filters").with("q", query))
                }
            }
        }
    }

    private var places: [(value: String, label: String)] {
        [("", "Library")] + page.searchable.map { ($0, registry.title(ofSource: $0)) }
    }

    @HTMLBuilder private func options(of search: SiteSearch) -> HTML {
        let orders = SearchRequest.Order.allCases.map { ($0.rawValue, $0.rawValue.withCapital) }
        let spans = SiteSearch.spans.map { ($0, $0 == SiteSearch.spans[0] ? $0.withCapital : "Past " + $0) }
        Field("Order", name: "order").choice(orders, chosen: search.order.rawValue)
        Field("Period", name: "span").choice(spans, chosen: search.span)
    }
}
