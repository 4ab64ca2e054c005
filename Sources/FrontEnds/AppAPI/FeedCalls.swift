import AggKit
import FoundationEssentials
import GoogleReader
import HTTPServer
import Host
import Model
import Support

/// The subscriptions, their folders and their counts.
struct FeedCalls {
    private struct Subscription: Encodable {
        let id: String
        let title: String
        let url: String
        var htmlUrl = ""
        /// Left out if there is none, since Read You looks for an icon itself only then.
        var iconUrl: String?
        var categories: [[String: String]] = []
        /// Sent only to another `agg`: whether the feed comes through a connected server, rather than being fetched.
        var aggRelayed: Bool?
        var aggPrivate: Bool?
    }

    private struct Count: Encodable {
        let id: String
        let count: Int
        let newestItemTimestampUsec: String
    }

    private struct Counts: Encodable {
        let max: Int
        let unreadcounts: [Count]
    }

    static let elsewhereTitle = "Saved from elsewhere"

    let call: APICall

    private var streams: Streams { call.host.streams }

    func list() async throws -> ServerResponse {
        var subscriptions = try await streams.feeds().map { numbered in
            let feed = numbered.feed
            var subscription = Subscription(
                id: Self.id(of: numbered.number), title: call.title(feed.titleForApps), url: feed.addressForApps)
            subscription.htmlUrl = feed.site ?? ""
            // A private feed's icon may have the token in its address, and apps pass it to caches and proxies.
            subscription.iconUrl = feed.isPrivate ? nil : feed.state.icon
            subscription.categories = feed.options.tags.map { ["id": StreamName.label($0).description, "label": $0] }
            if call.isFromAgg {
                subscription.aggRelayed = feed.server != nil
                subscription.aggPrivate = feed.privacyReason == .chosen
            }
            return subscription
        }
        var strays = StreamRequest()
        strays.feeds = [NumberedFeed.elsewhere]
        strays.limit = 1
        if try await !streams.positions(strays).isEmpty {
            subscriptions.append(
                Subscription(id: Self.id(of: NumberedFeed.elsewhere), title: Self.elsewhereTitle, url: "local:saved"))
        }
        return try ServerResponse(json: ["subscriptions": subscriptions])
    }

    func tags() async throws -> ServerResponse {
        let folders = Self.tags(of: try await streams.feeds()).map {
            ["id": StreamName.label($0).description, "type": "folder"]
        }
        return try ServerResponse(json: ["tags": [["id": StreamName.state(.starred).description]] + folders])
    }

    func unreadCounts() async throws -> ServerResponse {
        let feeds = try await streams.feeds()
        let unread = try await streams.unreadCounts()
        func count(_ id: String, of numbers: [Int]) -> Count {
            let parts = numbers.compactMap { unread[$0] }
            let newest = parts.map(\.newest.unixTime).max() ?? 0
            return Count(
                id: id, count: parts.reduce(0) { $0 + $1.count }, newestItemTimestampUsec: String(newest * 1_000_000))
        }
        let total = count(StreamName.state(.all).description, of: Array(unread.keys))
        let ofFeeds = Set(feeds.map(\.number)).union(unread.keys).sorted().map { count(Self.id(of: $0), of: [$0]) }
        let ofLabels = Self.tags(of: feeds).map { tag in
            count(StreamName.label(tag).description, of: feeds.filter { $0.feed.options.hasTag(tag) }.map(\.number))
        }
        return try ServerResponse(json: Counts(max: total.count, unreadcounts: ofFeeds + ofLabels + [total]))
    }

    static func id(of number: Int) -> String { StreamName.feed(String(number)).description }

    private static func tags(of feeds: [NumberedFeed]) -> [String] {
        feeds.flatMap(\.feed.options.tags).distinct.sorted()
    }
}
