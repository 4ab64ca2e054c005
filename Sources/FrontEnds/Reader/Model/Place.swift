import AggKit
import FoundationEssentials
import OldLibrary
import Support

/// What the list of stories shows.
enum Place: Sendable, Hashable, Codable {
    case timeline, saved, inbox
    case view(String)
    case tag(String)
    /// By the feed's key.
    case feed(String)
    /// A query over the library.
    case found(String)
    case searched(SiteSearch)

    var title: String {
        switch self {
        case .timeline: "Timeline"
        case .saved: "Saved"
        case .inbox: "Inbox"
        case .view(let name), .feed(let name): name
        case .tag(let name): "#" + name
        case .found(let query): "Find: " + query
        case .searched(let search): "Search: \(search.words) (\(search.summary))"
        }
    }

    /// A search is somewhere to come back from, rather than somewhere to reopen the reader.
    var isSearch: Bool {
        switch self {
        case .found, .searched: true
        default: false
        }
    }
}

/// A search of a source's own site.
struct SiteSearch: Sendable, Hashable, Codable {
    static let spans = ["all time", "day", "week", "month", "year"]

    var words = ""
    var order = SearchRequest.Order.popular
    var span = spans[0]

    var summary: String { "\(order.rawValue), \(span == Self.spans[0] ? span : "past " + span)" }

    func request(page: Int, now: Date) -> SearchRequest {
        SearchRequest(words: words, order: order, since: TimeSpan.seconds(in: span).map { now - $0 }, page: page)
    }
}

/// A row of the sidebar.
struct PlaceRow: Sendable, Hashable {
    let place: Place
    var title: String
    var unread = 0
    /// Why the feed's last fetch failed.
    var error: String?

    init(_ place: Place, title: String? = nil, unread: Int = 0, error: String? = nil) {
        (self.place, self.title, self.unread, self.error) = (place, title ?? place.title, unread, error)
    }
}

extension Array where Element: Equatable {
    /// The element `step` places from `element`, going round.
    func element(after element: Element, step: Int = 1) -> Element {
        firstIndex(of: element).map { self[($0 + step + count) % count] } ?? element
    }
}
