import AggKit
import HTTPServer
import Host
import Hypertext
import Model

extension Href {
    /// The address that was asked for, without the notice that it may carry.
    init(_ target: RequestTarget) {
        self.init(segments: target.segments)
        // At most 20 parameters are kept: none of our addresses has more, and adding each copies the whole address.
        for field in target.query.all.prefix(20) where field.name != Toast.parameter {
            self = with(field.name, field.value)
        }
    }

    /// The page of a story or a comment, or one of the actions on it.
    init(item key: ItemKey, _ action: String = "") { self.init("item", key.description, action) }

    init(item story: StoredItem, _ action: String = "") {
        self.init("item", story.ref?.description ?? story.key.description, action)
    }

    /// The same page, with that list beside it.
    func beside(_ place: Place?) -> Href { with("in", place == .timeline ? nil : place?.address.text) }
}

extension Place {
    var address: Href {
        switch self {
        case .timeline: Href()
        case .saved: Href("saved")
        case .inbox: Href("inbox")
        case .watched: Href("watched")
        case .history: Href("history")
        case .view(let name): Href("view").with("name", name)
        case .tag(let name): Href("tag").with("name", name)
        case .feed(let key): Href("feed").with("id", key.alias)
        case .found(let query): Href("search").with("q", query.nonBlank)
        case .searched(let search):
            Href("search").with("q", search.words).with("site", search.source).with("order", search.order.rawValue)
                .with("span", search.span)
        }
    }

    /// The list at `target`. A feed is named by its alias or by its key.
    init?(at target: RequestTarget, on host: Aggregator) async throws {
        let query = target.query
        switch (target.segments, query["name"] ?? query["id"]) {
        case ([], _): self = .timeline
        case (["saved"], _): self = .saved
        case (["inbox"], _): self = .inbox
        case (["watched"], _): self = .watched
        case (["history"], _): self = .history
        case (["view"], let name?): self = .view(name)
        case (["tag"], let name?): self = .tag(name)
        case (["feed"], let name?): self = .feed(try await host.subscriptions.key(named: name))
        case (["search"], _): self = Self.search(query)
        default: return nil
        }
    }

    private static func search(_ query: Fields) -> Place {
        let words = (query["q"] ?? "").trimmed
        guard let source = query["site"]?.nonBlank else { return .found(words) }
        var search = SiteSearch(source: source)
        search.words = words
        search.order = query["order"].flatMap(SearchRequest.Order.init) ?? search.order
        search.span = SiteSearch.spans.first { $0 == query["span"] } ?? search.span
        return .searched(search)
    }
}
