import AggKit
import FoundationEssentials
import Support

/// What a reader's list of stories shows. Its coded form is stored, to reopen the reader there.
package enum Place: Sendable, Hashable, Codable {
    case timeline, saved, inbox, watched, history
    case view(String)
    case tag(String)
    case feed(FeedKey)
    /// A query over the library.
    case found(String)
    case searched(SiteSearch)

    package var title: String {
        switch self {
        case .timeline: "Timeline"
        case .saved: "Saved"
        case .inbox: "Inbox"
        case .watched: "Watched"
        case .history: "History"
        case .view(let name): name
        case .feed(let key): key.masked
        case .tag(let name): "#" + name
        case .found(let query): "Find: " + query
        case .searched(let search): "Search: \(search.words) (\(search.summary))"
        }
    }

    /// Whether it lists what arrives, rather than what the user kept or looked for.
    package var isOfNews: Bool {
        switch self {
        case .timeline, .inbox, .view, .tag, .feed: true
        default: false
        }
    }

    /// Whether this is a search. The reader comes back from a search, and does not reopen at one.
    package var isSearch: Bool {
        switch self {
        case .found, .searched: true
        default: false
        }
    }
}

/// A search of a source's own site.
package struct SiteSearch: Sendable, Hashable, Codable {
    package static let spans = ["all time", "day", "week", "month", "year"]

    package var source: String
    package var words = ""
    package var order = SearchRequest.Order.popular
    package var span = spans[0]

    package init(source: String) { self.source = source }

    package var summary: String {
        let period = span == Self.spans[0] ? span : "past " + span
        return "\(order.rawValue), \(period)"
    }

    package func request(page: Int, now: Date) -> SearchRequest {
        SearchRequest(words: words, order: order, since: TimeSpan.seconds(in: span).map { now - $0 }, page: page)
    }
}

/// A place with its count, as a sidebar lists it.
package struct PlaceRow: Sendable, Hashable {
    package let place: Place
    package var title: String
    /// How many unread rows its list has.
    package var unread: Int
    /// How many comments are new in its threads. Only the watched threads are counted.
    package var newComments = 0
    /// The subscription, if the place is one.
    package var feed: Feed?
    /// The site's standing list, if the place is one.
    package var siteList: SiteList?
    /// Whether a mute keeps the whole feed out of other lists.
    package var isMuted = false

    package init(_ place: Place, title: String? = nil, unread: Int = 0, feed: Feed? = nil) {
        self.place = place
        self.title = title ?? place.title
        self.unread = unread
        self.feed = feed
    }
}
