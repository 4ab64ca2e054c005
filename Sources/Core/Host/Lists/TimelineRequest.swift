import Model

/// What the user asked to see, in their own words.
package struct TimelineRequest: Sendable {
    /// Feeds and views. With none, the selection's own scope stands.
    package var names: [String] = []
    package var tags: [String] = []
    package var selection: Selection
    /// Whether a list that comes up short should fetch further pages.
    package var fetchesMorePages = false

    package init(_ selection: Selection, names: [String] = [], tags: [String] = []) {
        self.selection = selection
        self.names = names
        self.tags = tags
    }
}

/// A ``TimelineRequest`` whose names have been looked up.
struct ResolvedRequest: Sendable {
    let request: TimelineRequest
    let views: [String]
    let feeds: [FetchRequest]
    /// The subscriptions with the request's tags.
    let tagged: [FeedKey]

    /// Whether the list draws on the subscriptions, and not only on the feeds that it names. A view does.
    var coversSubscriptions: Bool { feeds.isEmpty || !views.isEmpty }

    func passesTags(_ key: FeedKey) -> Bool { request.tags.isEmpty || tagged.contains(key) }

    /// - Parameter storedKeys: The keys under which named feeds were stored, where those are not the ones asked for.
    func selection(storedKeys: [FeedKey: FeedKey] = [:]) -> Selection {
        let keys = feeds.map { storedKeys[$0.feed.key] ?? $0.feed.key }
        var selection = request.selection
        guard !request.names.isEmpty || !request.tags.isEmpty else { return selection }

        // A scope of feeds is read through their own indexes, and keeps a ranking in its order.
        if views.isEmpty, !selection.scope.isPersonal {
            if selection.scope == .everything { selection.order = selection.order ?? .new }
            selection.scope = .feeds(keys.isEmpty ? tagged : keys.filter(passesTags))
            selection.isScopedByTags = keys.isEmpty
            return selection
        }
        if !views.isEmpty, selection.scope == .subscriptions { selection.scope = .everything }
        let names = keys.map(\.description) + views
        if !names.isEmpty { selection.conditions.append(.any(names.map(Query.feed))) }
        if !request.tags.isEmpty { selection.conditions.append(.any(request.tags.map(Query.tag))) }
        return selection
    }
}
