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

    /// Every place with its count of unread rows: the fixed ones, views, tags and feeds.
    ///
    /// - Parameter order: The lists' order. An order by time or points also counts stories that have left a ranking.
    package func rows(order: Selection.Order? = nil) async throws -> [PlaceRow] {
        let subscriptions = try await library.read { try $0.feeds.subscriptions() }
        let views = try await library.read { try $0.filters.views() }
        let isMixed = order == nil || order == .mix
        let counts = try await timeline.unreadCounts(includesDropped: !isMixed)
        var rows = [PlaceRow(.timeline, unread: counts.ofTimeline), PlaceRow(.saved)]
        rows += try await conversationRows()
        rows.append(PlaceRow(.history))
        for view in views { rows.append(try await countedRow(.view(view.name))) }
        return rows + Self.tagRows(of: subscriptions, counts: counts) + Self.feedRows(of: subscriptions, counts: counts)
    }

    /// The inbox and, while any thread is watched, the watched threads. Unlike ``rows(order:)``, it is always quick.
    package func conversationRows() async throws -> [PlaceRow] {
        let inbox = try await countedRow(.inbox)
        guard try await library.read({ try !$0.watches.all().isEmpty }) else { return [inbox] }
        let stories = try await timeline.page(of: Watches.selection).items
        var watched = PlaceRow(.watched)
        watched.newComments = stories.compactMap(\.newComments).reduce(0, +)
        return [inbox, watched]
    }

    /// How many unread rows each feed lists, which is ``Feed/unread`` without what is muted.
    package func unreadRows(of feeds: [Feed]) async throws -> [FeedKey: Int] {
        let hasMutes = try await library.read { try !$0.filters.mutes().isEmpty }
        let counts = hasMutes ? try await timeline.unreadCounts(includesDropped: false) : nil
        return Dictionary(uniqueKeysWithValues: feeds.map { ($0.key, counts?.ofFeed($0.key) ?? $0.unread) })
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

    /// The built-in site's standing list that a link leads to. It makes no request.
    package func siteList(linkedBy link: String) async -> SiteList? { await feeds.siteList(linkedBy: link) }

    /// The stored feed with that key, whether or not it is subscribed to.
    package func feed(_ key: FeedKey) async throws -> Feed? { try await library.read { try $0.feeds.feed(key) } }

    package func remember(_ place: Place) async throws {
        try await writeUnlessLocked { try $0.notes.set(.readerPlace, to: place.jsonText()) }
    }

    /// Stores the parts of a reader's state that have changed since `earlier`.
    package func remember(_ uiState: UIState, after earlier: UIState) async throws {
        try await writeUnlessLocked { transaction in
            var stored = try Self.uiState(in: transaction)
            stored.takeChanges(from: earlier, to: uiState)
            try transaction.notes.set(.readerMemory, to: stored.jsonText())
        }
    }

    package func uiState() async throws -> UIState { try await library.read { try Self.uiState(in: $0) } }

    /// The stored state, or the defaults if it cannot be decoded.
    private static func uiState<Access>(in tables: Tables<Access>) throws -> UIState {
        try tables.notes.text(.readerMemory).flatMap { try? UIState(json: $0.utf8) } ?? UIState()
    }

    /// The place where the reader was left, or `nil` if it has been removed or cannot be decoded.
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
                case .watched: try !snapshot.watches.all().isEmpty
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
            let feeds = subscriptions.flatMap { [$0.maskedKey, $0.title] }
            return PlaceNames(
                lists: feeds + (try snapshot.filters.views().map(\.name)), tags: subscriptions.flatMap(\.options.tags))
        }
    }

    /// Runs a write that is not worth waiting for. It is dropped if the library stays locked for half a second.
    private func writeUnlessLocked(_ work: @escaping @Sendable (Transaction) throws -> Void) async throws {
        _ = try await Library.unlessLocked(for: .milliseconds(500)) { try await library.write(work) }
    }

    private func countedRow(_ place: Place) async throws -> PlaceRow {
        guard let selection = try await timeline.selection(for: place, unreadOnly: true) else { return PlaceRow(place) }
        return PlaceRow(place, unread: try await timeline.count(selection))
    }

    /// A row for each tag and for each of its parent tags.
    private static func tagRows(of subscriptions: [Feed], counts: UnreadCounts) -> [PlaceRow] {
        var folders: [String: (tag: String, feeds: [FeedKey])] = [:]
        for feed in subscriptions {
            for tag in feed.options.tags.flatMap({ Tag.ancestors(of: $0) + [$0] }) {
                folders[tag.lowercased(), default: (tag, [])].feeds.append(feed.key)
            }
        }
        return folders.sorted { $0.key < $1.key }.map { _, folder in
            PlaceRow(.tag(folder.tag), title: folder.tag, unread: counts.ofTag(with: folder.feeds))
        }
    }

    private static func feedRows(of subscriptions: [Feed], counts: UnreadCounts) -> [PlaceRow] {
        subscriptions.sortedByTitle.map { feed in
            var row = PlaceRow(.feed(feed.key), title: feed.title, unread: counts.ofFeed(feed.key), feed: feed)
            row.isMuted = counts.isMuted(feed.key)
            return row
        }
    }
}

package struct PlaceNames: Sendable {
    /// The ids and titles of the subscriptions, and the names of the views.
    package var lists: [String] = []
    package var tags: [String] = []
}
