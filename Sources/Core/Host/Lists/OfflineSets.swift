import FoundationEssentials
import Library
import Model
import Support

/// The items that a device should keep for reading without a connection.
package struct OfflineSet: Sendable {
    package struct Entry: Sendable {
        package let item: StoredItem
        /// Changes when the item's title, text, article or threads do.
        package let version: String
    }

    package struct List: Sendable {
        package let place: Place
        package let title: String
        /// In the order in which they are shown.
        package let items: [StoredItem]
    }

    /// The most wanted come first, for a device that has no room for all.
    package let entries: [Entry]
    /// The lists that have any of the items.
    package let lists: [List]
}

/// Chooses what a device keeps for reading without a connection.
package struct OfflineSets: Sendable {
    package static let mostUnread = 300
    /// The limit for the history, the inbox and Watched. Saved has none, so only the device's room limits it.
    package static let mostRecent = 50

    let library: Library
    let timeline: Timeline

    package func current() async throws -> OfflineSet {
        let unread = try await newestUnread(in: .timeline)
        var personal: [OfflineSet.List] = []
        for place in [Place.history, .inbox, .watched, .saved] { personal.append(try await list(place)) }
        let items = (unread + personal.flatMap(\.items)).distinct(by: \.key)

        let refs = items.compactMap(\.ref)
        let versions = try await library.read { try $0.itemVersions.versions(of: refs) }
        let entries = items.compactMap { item in
            item.ref.flatMap { versions[$0.id] }.map { OfflineSet.Entry(item: item, version: $0) }
        }
        // An item that was just read stays in its feed's list, as it does with a connection.
        let opened = personal.first { $0.place == .history }?.items ?? []
        let news = (unread + opened).distinct(by: \.key).sorted {
            ($0.time ?? .distantPast) > ($1.time ?? .distantPast)
        }
        let lists = try await personal + feedLists(of: news) + viewLists(of: news)
        return OfflineSet(entries: entries, lists: lists.filter { !$0.items.isEmpty })
    }

    private func newestUnread(in place: Place) async throws -> [StoredItem] {
        guard var selection = try await timeline.selection(for: place, unreadOnly: true) else { return [] }
        selection.order = .new
        selection.limit = Self.mostUnread
        return try await timeline.page(of: selection).items
    }

    private func list(_ place: Place) async throws -> OfflineSet.List {
        var items: [StoredItem] = []
        if var selection = try await timeline.selection(for: place) {
            selection.limit = place == .saved ? nil : Self.mostRecent
            items = try await timeline.page(of: selection).items
        }
        return OfflineSet.List(place: place, title: place.title, items: items)
    }

    /// The timeline, and a list for each tag and each feed.
    private func feedLists(of items: [StoredItem]) async throws -> [OfflineSet.List] {
        let (subscriptions, carriers) = try await library.read { snapshot in
            (
                try snapshot.feeds.subscriptions(),
                try snapshot.itemVersions.subscriptions(carrying: items.compactMap(\.ref))
            )
        }
        let feeds = Dictionary(uniqueKeysWithValues: subscriptions.map { ($0.key, $0) })
        var members: [Place: [StoredItem]] = [:]
        for item in items {
            let keys = item.ref.flatMap { carriers[$0.id] } ?? []
            for place in keys.compactMap({ feeds[$0] }).flatMap(Self.places).distinct {
                members[place, default: []].append(item)
            }
        }
        return members.map { place, items in
            let title =
                switch place {
                case .feed(let key): feeds[key]?.title ?? place.title
                case .tag(let name): name
                default: place.title
                }
            return OfflineSet.List(place: place, title: title, items: items)
        }
    }

    private func viewLists(of items: [StoredItem]) async throws -> [OfflineSet.List] {
        let kept = Set(items.map(\.key))
        var lists: [OfflineSet.List] = []
        for view in try await library.read({ try $0.filters.views() }) {
            let matches = try await newestUnread(in: .view(view.name)).filter { kept.contains($0.key) }
            lists.append(OfflineSet.List(place: .view(view.name), title: view.name, items: matches))
        }
        return lists
    }

    private static func places(listing feed: Feed) -> [Place] {
        let tags = feed.options.tags.flatMap { Tag.ancestors(of: $0) + [$0] }
        return (feed.options.isHidden ? [] : [.timeline]) + tags.map(Place.tag) + [.feed(feed.key)]
    }
}
