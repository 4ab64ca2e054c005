/// What one device holds, and what its lists show.
struct ModelHome {
    struct Stored {
        var item: ModelItem
        /// When it was first missed from its feed, or last met outside one.
        var goneSince: Double?
        var isUpvoted = false
        var openedAt: Double?
    }

    var choices = ModelChoices()
    var stored: [String: Stored] = [:]
    var fetchTimes: [String: Double] = [:]
    var removalTimes: [String: Double] = [:]
    var switchedOff: Set<String> = []
    var history = ModelHistory()
    var keepsThread = false
    var user: String?
    var isSyncing = false
    /// `nil` while the setting has its default.
    var retentionDays: Int?

    var items: [ModelItem] { stored.values.map(\.item).sorted { $0.id < $1.id } }
    var enabledFeeds: [String] { choices.subscribedFeeds.filter { !switchedOff.contains($0) } }

    // MARK: Lists

    func copies(of item: ModelItem) -> [ModelItem] { stored.values.map(\.item).filter { $0.story == item.story } }

    /// A story has one read mark: the latest on any of its stored copies.
    func isRead(_ item: ModelItem) -> Bool {
        let marks = copies(of: item).compactMap { choices.readMarks[$0.id] }
        return marks.max { $0.time < $1.time }?.value == true
    }

    func isSaved(_ item: ModelItem) -> Bool { copies(of: item).contains(where: hasBookmark) }

    func hasBookmark(_ item: ModelItem) -> Bool { choices.bookmarks[item.id]?.value != nil }

    func matches(of query: ModelQuery) -> [ModelItem] { items.filter { query.matches($0, in: self) } }

    /// A feed's rows before mutes. A ranking leaves out what has dropped off it.
    func listed(in feed: String) -> [ModelItem] {
        let isRanking = feed == ModelSite.ranking && fetchTimes[feed] != nil
        return matches(of: .feed(feed)).filter { !isRanking || stored[$0.id]?.goneSince == nil }
    }

    /// One copy of each story that the place shows.
    func rows(of place: ModelPlace) -> [ModelItem] {
        let subscribed = { choices.subscribedFeeds.flatMap(listed) }
        let shown =
            switch place {
            case .timeline: unmuted(subscribed())
            case .saved: items.filter(hasBookmark)
            case .history: items.filter { stored[$0.id]?.openedAt != nil }
            case .inbox: unmuted(listed(in: ModelSite.inbox))
            case .feed(let feed): unmuted(listed(in: feed), opening: [feed])
            case .tag(let tag): unmuted(feeds(namedBy: .tag(tag)).flatMap(listed), opening: feeds(namedBy: .tag(tag)))
            case .view(let name): unmuted(choices.views[name]?.value.map(matches) ?? [])
            case .found(let query): matches(of: query)
            }
        var stories: Set<String> = []
        return shown.filter { stories.insert($0.story).inserted }
    }

    var places: [ModelPlace] {
        let feeds = choices.subscribedFeeds.map(ModelPlace.feed)
        let tags = choices.usedTags.map(ModelPlace.tag)
        let views = choices.viewNames.map(ModelPlace.view)
        return [.timeline, .saved, .inbox, .history] + feeds + tags + views
    }

    private func feeds(namedBy query: ModelQuery) -> [String] {
        switch query {
        case .feed(let feed): [feed]
        case .tag(let tag): choices.subscribedFeeds.filter { choices.subscription($0)?.tags.contains(tag) == true }
        default: []
        }
    }

    /// - Parameter opened: The feeds that were asked for by name, which overrules a mute that names them all.
    private func unmuted(_ items: [ModelItem], opening opened: [String] = []) -> [ModelItem] {
        let mutes = choices.mutedQueries.filter { opened.isEmpty || !opened.allSatisfy(feeds(namedBy: $0).contains) }
        return items.filter { item in !mutes.contains { $0.matches(item, in: self) } }
    }

    // MARK: Items coming and going

    mutating func store(_ items: [ModelItem], goneSince: Double?) {
        for item in items {
            let isUpvoted = stored[item.id]?.isUpvoted == true
            let openedAt = stored[item.id]?.openedAt
            stored[item.id] = Stored(item: item, goneSince: goneSince, isUpvoted: isUpvoted, openedAt: openedAt)
        }
    }

    mutating func takeWholeFeed(_ feed: String, items: [ModelItem], at now: Double) {
        noteGone(from: feed, at: now)
        store(items, goneSince: nil)
        fetchTimes[feed] = now
    }

    mutating func fetch(_ site: ModelSite, at now: Double) {
        guard site.answers else { return }
        if let address = site.newAddress, choices.subscription(site.feed) != nil {
            choices.subscriptions[site.feed]?.followMove(to: address)
        }
        guard site.health == .cutOff, let broken = site.items.last else {
            return takeWholeFeed(site.feed, items: site.items, at: now)
        }
        store(site.items.dropLast(), goneSince: nil)
        stored[broken.id]?.goneSince = nil
        fetchTimes[site.feed] = now
    }

    /// A bookmark brings its item to a home that lacks it.
    mutating func storeBookmarkedItems(at now: Double) {
        let missing = choices.bookmarks.values.compactMap(\.value).filter { stored[$0.id] == nil }
        store(missing, goneSince: now)
    }

    mutating func noteOpened(_ item: ModelItem, at now: Double) { stored[item.id]?.openedAt = now }

    mutating func prune(at now: Double) {
        let cutoff = now - Double(retentionDays ?? 90) * day
        let expired = items.filter { item in
            let ends = [stored[item.id]?.goneSince, abandonment(of: item.feed)]
            let wasOpenedLately = stored[item.id]?.openedAt.map { $0 >= cutoff } == true
            return ends.contains { $0 ?? now < cutoff } && !wasOpenedLately
        }
        discard(expired)
    }

    mutating func forgetAccount(at now: Double) {
        let visited = [ModelSite.visitedList, ModelSite.ranking].filter { abandonment(of: $0) != nil }
        for feed in visited {
            discard(matches(of: .feed(feed)))
            noteGone(from: feed, at: now)
            fetchTimes[feed] = nil
        }
        forgetInboxAndVotes(at: now)
    }

    mutating func forgetInboxAndVotes(at now: Double) {
        discard(matches(of: .feed(ModelSite.inbox)))
        for var bookmarked in matches(of: .feed(ModelSite.inbox)) {
            bookmarked.feed = ModelItem.discussed.feed
            store([bookmarked], goneSince: now)
        }
        for id in stored.keys { stored[id]?.isUpvoted = false }
    }

    /// Since when a feed that was fetched has been neither followed nor looked at.
    private func abandonment(of feed: String) -> Double? {
        guard choices.subscription(feed) == nil, let fetchTime = fetchTimes[feed] else { return nil }
        return max(fetchTime, removalTimes[feed] ?? 0)
    }

    private mutating func noteGone(from feed: String, at now: Double) {
        for item in matches(of: .feed(feed)) where stored[item.id]?.goneSince == nil {
            stored[item.id]?.goneSince = now
        }
    }

    private mutating func discard(_ items: [ModelItem]) {
        for item in items where !hasBookmark(item) { stored[item.id] = nil }
        if stored[ModelItem.discussed.id] == nil { keepsThread = false }
    }
}
