import AggKit
import Model

@testable import Host

/// All that a user can see of a home, as sorted lines under headings. The order of rows is not compared.
struct Sight {
    private static let searches = [ModelQuery.read, .unread, .saved] + ModelItem.words.map(ModelQuery.word)

    private var sections: [String: [String]] = [:]

    init(of home: ModelHome) {
        for feed in home.choices.subscribedFeeds {
            guard let subscription = home.choices.subscription(feed) else { continue }
            let options = FeedOptions(
                name: subscription.name, tags: subscription.tags, wantsFullText: subscription.wantsFullText)
            let address = subscription.newAddress ?? feed
            noteFeed(feed, at: address, options: options, isEnabled: !home.switchedOff.contains(feed))
            let unread = home.listed(in: feed).count { !home.isRead($0) }
            note("\(feed) \(unread)", under: "unread counts")
            note("\(feed) \(unread)", under: "unread rows")
        }
        for place in home.places + Self.searches.map(ModelPlace.found) {
            for item in home.rows(of: place) {
                let row = Self.row(item.story, isRead: home.isRead(item), isSaved: home.isSaved(item))
                note(row, under: place.place.title)
            }
        }
        for place in home.places { note(place.place.title, under: "places") }
        for (id, stored) in home.stored {
            note("\(id) \(stored.item.title), upvoted \(stored.isUpvoted)", under: "items")
        }
        for query in home.choices.mutedQueries { note(query.description, under: "mutes") }
        for (name, view) in home.choices.views {
            if let query = view.value { note("\(name) \(query)", under: "views") }
        }
        if home.keepsThread { note("kept", under: "thread") }
        if let user = home.user { note(user, under: "logins") }
        if let days = home.retentionDays { note("\(days)d", under: "retention") }
    }

    init(of host: Aggregator) async throws {
        try await noteFeeds(of: host)
        try await notePlaces(of: host)
        try await noteItems(of: host)
        for query in try await host.filters.mutes() { note(query, under: "mutes") }
        for view in try await host.filters.views() { note("\(view.name) \(view.query)", under: "views") }
        let thread = try await host.threads.keptThread(ItemTarget(key: ModelItem.discussed.key))
        if thread != nil { note("kept", under: "thread") }
        for account in try await host.accounts.status().active { note(account.user, under: "logins") }
        if let text = host.settings.current.chosen["retention"] { note(text, under: "retention") }
    }

    func differences(from expected: Sight) -> [String] {
        let headings = Set(sections.keys).union(expected.sections.keys)
        return headings.sorted().compactMap { heading in
            let seen = sections[heading, default: []].sorted()
            let wanted = expected.sections[heading, default: []].sorted()
            guard seen != wanted else { return nil }
            let changes = seen.difference(from: wanted).map { change in
                switch change {
                case .insert(_, let line, _): "has `\(line)`"
                case .remove(_, let line, _): "lacks `\(line)`"
                }
            }
            return "[\(heading)] " + changes.joined(separator: ", ")
        }
    }

    private mutating func noteFeeds(of host: Aggregator) async throws {
        for feed in try await host.subscriptions.all() {
            noteFeed("\(feed.key)", at: "\(feed.address)", options: feed.options, isEnabled: feed.isEnabled)
            var unread = Selection(.feeds([feed.key]))
            unread.conditions = [.marked(.unread)]
            unread.appliesMutes = false
            note("\(feed.key) \(feed.unread)", under: "unread counts")
            note("\(feed.key) \(try await host.timeline.count(unread))", under: "unread rows")
        }
    }

    private mutating func notePlaces(of host: Aggregator) async throws {
        let places = try await host.places.rows().map(\.place)
        for place in places { note(place.title, under: "places") }
        for place in places + Self.searches.map({ ModelPlace.found($0).place }) {
            guard let selection = try await host.timeline.selection(for: place) else { continue }
            for stored in try await host.timeline.page(of: selection).items {
                let story = stored.item.url ?? stored.item.id
                note(Self.row(story, isRead: stored.isRead, isSaved: stored.isSaved), under: place.title)
            }
        }
    }

    /// Every copy of every story, which no one list shows.
    private mutating func noteItems(of host: Aggregator) async throws {
        let keys = try await host.timeline.keys(matching: .all([]))
        for stored in try await host.timeline.items(Set(keys)).values {
            note("\(stored.item.id) \(stored.title), upvoted \(stored.item.upvoted == true)", under: "items")
        }
    }

    private mutating func noteFeed(_ feed: String, at address: String, options: FeedOptions, isEnabled: Bool) {
        let chosen = "\(options.name ?? "unnamed") \(options.tags.sorted()), full text \(options.wantsFullText)"
        note("\(feed) at \(address): \(chosen), enabled \(isEnabled)", under: "subscriptions")
    }

    private mutating func note(_ line: String, under heading: String) { sections[heading, default: []].append(line) }

    private static func row(_ story: String, isRead: Bool, isSaved: Bool) -> String {
        story + (isRead ? " read" : " unread") + (isSaved ? " saved" : "")
    }
}
