import AggKit
import Library
import Model

/// The places that a reader can go to, and where it was left.
package struct Places: Sendable {
    /// Where a reader begins.
    package enum Opening: Sendable, Hashable {
        case place(Place)
        /// A link to a thread.
        case link(String)
        /// A feed that is not subscribed, and must be fetched by the text that named it.
        case unfetched(FeedKey, text: String)
    }

    let library: Library
    let timeline: Timeline
    let feeds: FeedResolver
    let items: ItemResolver

    /// Every place with its count of unread items, in the order of a sidebar.
    package func rows() async throws -> [PlaceRow] {
        let subscriptions = try await library.read { try $0.feeds.subscriptions() }
        let views = try await library.read { try $0.filters.views() }
        let unread = subscriptions.reduce(0) { $0 + $1.unread }
        var rows = [PlaceRow(.timeline, unread: unread), PlaceRow(.saved), try await countedRow(.inbox)]
        for view in views { rows.append(try await countedRow(.view(view.name))) }
        return rows + Self.tagRows(of: subscriptions) + Self.feedRows(of: subscriptions)
    }

    /// What a feed, a view or a link opens. It asks the network only if a plugin must be asked about an address.
    package func opening(at text: String) async throws -> Opening {
        switch try await feeds.storedList(named: text) {
        case .view?: return .place(.view(text))
        case .feed(let known)? where known.feed.isSubscribed: return .place(.feed(known.feed.key))
        default: break
        }
        let mayBeLink = text.contains("/") || text.hasPrefix("agg:")
        if mayBeLink, try await items.threadTarget(linkedBy: text) != nil { return .link(text) }
        return .unfetched(try await feeds.feed(named: text).feed.key, text: text)
    }

    /// It is not worth waiting for, so nothing is remembered while the library is locked.
    package func remember(_ place: Place) async throws {
        _ = try await Library.unlessLocked(for: .milliseconds(500)) {
            try await library.write { try $0.notes.set(.readerPlace, to: place.jsonText()) }
        }
    }

    /// A place that has since been removed, or that another version wrote, is simply not gone back to.
    package func remembered() async throws -> Place? {
        try await library.read { snapshot in
            guard let text = try snapshot.notes.text(.readerPlace), let place = try? Place(json: text.utf8) else {
                return nil
            }
            let exists =
                switch place {
                case .feed(let key): try snapshot.feeds.feed(key)?.isSubscribed == true
                case .view(let name): try snapshot.filters.view(named: name) != nil
                case .tag(let name): try !snapshot.feeds.subscriptions(tagged: name).isEmpty
                default: true
                }
            return exists ? place : nil
        }
    }

    /// The names that would work where a feed is asked for, and the tags. Asking creates no library.
    package func names() async throws -> PlaceNames {
        guard library.exists else { return PlaceNames() }
        return try await library.read { snapshot in
            let subscriptions = try snapshot.feeds.subscriptions()
            let feeds = subscriptions.flatMap { [$0.key.description, $0.title] }
            return PlaceNames(
                lists: feeds + (try snapshot.filters.views().map(\.name)), tags: subscriptions.flatMap(\.options.tags))
        }
    }

    private func countedRow(_ place: Place) async throws -> PlaceRow {
        guard var selection = try await timeline.selection(for: place, unreadOnly: true) else { return PlaceRow(place) }
        selection.limit = PlaceRow.countLimit
        return PlaceRow(place, unread: try await timeline.count(selection))
    }

    private static func tagRows(of subscriptions: [Feed]) -> [PlaceRow] {
        var rows: [String: PlaceRow] = [:]
        for feed in subscriptions {
            for tag in feed.options.tags {
                rows[tag.lowercased(), default: PlaceRow(.tag(tag), title: tag)].unread += feed.unread
            }
        }
        return rows.sorted { $0.key < $1.key }.map(\.value)
    }

    private static func feedRows(of subscriptions: [Feed]) -> [PlaceRow] {
        let keyed = subscriptions.map { (order: $0.title.lowercased(), feed: $0) }
        return keyed.sorted { $0.order < $1.order }.map(\.feed).map { feed in
            PlaceRow(.feed(feed.key), title: feed.title, unread: feed.unread, error: feed.state.error)
        }
    }
}

package struct PlaceNames: Sendable {
    /// The ids and titles of the subscriptions, and the names of the views.
    package var lists: [String] = []
    package var tags: [String] = []
}
