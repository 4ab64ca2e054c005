import Model
import StandIn

@testable import Host

/// Draws steps that make sense in the world as the model has it.
struct StepGenerator {
    private enum Topic {
        case feeds, marks, filters, undo, exchange, sync, account, publishers, time, accidents
    }

    /// Repeated by how often each should come up.
    private static let topics: [Topic] = [
        .feeds, .feeds, .feeds, .marks, .marks, .marks, .marks, .filters, .undo, .undo, .exchange, .sync, .sync,
        .account, .account, .publishers, .publishers, .publishers, .publishers, .time, .accidents,
    ]

    /// Some rules take several steps of a few kinds in a row, which an even mix seldom gives.
    private static let emphases: [[Topic]] = [
        [.feeds, .feeds, .undo], [.account], [.marks, .sync, .publishers], [.feeds, .sync],
        [.time, .publishers, .feeds], [.accidents, .exchange, .marks], [.filters, .marks, .undo],
    ]

    private let emphasis: [Topic]
    private var random: Seeded
    /// A run has either links that feeds share or items that expire. Which marks a pruned copy passes on to its
    /// story is more than the model knows.
    private let sharesLinks: Bool
    private var world = ModelWorld()
    private var device = 0

    private var home: ModelHome { world.homes[device] }

    init(seed: Int) {
        emphasis = Self.emphases[seed % Self.emphases.count]
        random = Seeded(seed)
        sharesLinks = seed.isMultiple(of: 2)
    }

    mutating func next(in world: ModelWorld) -> Step {
        self.world = world
        if chance(oneIn: 4) { device = 1 - device }
        while true {
            let topics = chance(oneIn: 2) ? emphasis : Self.topics
            guard let action = action(on: random.pick(topics)) else { continue }
            return Step(device: device, isInSecondProcess: chance(oneIn: 4), action: action)
        }
    }

    /// - Returns: `nil` if what was drawn cannot be done just now.
    private mutating func action(on topic: Topic) -> Action? {
        switch topic {
        case .feeds: feedAction()
        case .marks: markAction()
        case .filters: filterAction()
        case .undo: chance(oneIn: 2) ? .undo : one(of: Array(home.history.offers.indices)).map(Action.undoOffer)
        case .exchange: exchangeAction()
        case .sync: home.isSyncing && !chance(oneIn: 10) ? .sync : .setSyncing(!home.isSyncing)
        case .account: accountAction()
        case .publishers: chance(oneIn: 5) ? .refresh : .publish(changed(random.pick(world.sites)))
        case .time: timeAction()
        case .accidents: accident()
        }
    }

    // MARK: The user

    private mutating func feedAction() -> Action? {
        let feed = random.pick(world.sites).feed
        switch random.number(0...6) {
        case 0...2: return .add(feed, edit())
        case 3...4:
            var edit = edit()
            edit.isEnabled = random.pick([nil, nil, true, false])
            return .edit(feed, edit)
        default: return removal()
        }
    }

    private mutating func edit() -> FeedEdit {
        var edit = FeedEdit()
        if chance(oneIn: 2) { edit.name = random.pick(["One", "Two", "Three", ""]) }
        if chance(oneIn: 4) { edit.wantsFullText = chance(oneIn: 2) }
        let tag = random.pick(ModelSubscription.tagNames)
        switch random.number(0...3) {
        case 0: edit.addedTags = [tag]
        case 1: edit.removedTags = [tag]
        default: break
        }
        return edit
    }

    /// Undo names a single feed by its title, which the model knows only once it is named or fetched.
    private mutating func removal() -> Action? {
        let feeds = several(of: home.choices.subscribedFeeds, count: 1...2)
        guard let first = feeds.first else { return nil }
        let isFetchedBlog = first != ModelSite.ranking && home.fetchTimes[first] != nil
        let hasKnownTitle = isFetchedBlog || home.choices.subscription(first)?.name != nil
        return feeds.count > 1 || hasKnownTitle ? .remove(feeds) : nil
    }

    private mutating func markAction() -> Action? {
        guard !home.items.isEmpty else { return nil }
        let mark: Marks.Mark = random.pick([.read, .read, .unread, .unread, .saved, .unsaved])
        return switch random.number(0...5) {
        case 0...2: .mark(mark, several(of: home.items, count: 1...3))
        case 3...4: .markWhere(mark, query())
        default: .readAll(random.pick(home.places + [.found(.word("red"))]))
        }
    }

    private mutating func filterAction() -> Action {
        let name = random.pick(["early", "late"])
        return switch random.number(0...5) {
        case 0...1: .mute(query())
        case 2: .unmute(one(of: home.choices.mutedQueries) ?? .saved)
        case 3...4: .saveView(name, query())
        default: .removeView(name)
        }
    }

    private mutating func query() -> ModelQuery {
        let word = random.pick(ModelItem.words)
        let feeds = home.choices.subscribedFeeds.map(ModelQuery.feed)
        let tags = home.choices.usedTags.map(ModelQuery.tag)
        let term = random.pick([.word(word), .without(word), .read, .unread, .saved] + feeds + tags)
        return chance(oneIn: 4) ? .both(term, .word(random.pick(ModelItem.words))) : term
    }

    private mutating func exchangeAction() -> Action? {
        switch random.number(0...6) {
        case 0...1: .importOPML(random.pick(world.sites).feed, name: "Listed", tag: "x")
        case 2...3: .export
        case 4...5: one(of: Array(world.backups.indices)).map(Action.importBackup)
        default: .restoreIntoNewHome
        }
    }

    private mutating func accountAction() -> Action? {
        switch random.number(0...10) {
        case 0...1: .logIn(random.pick(["ann", "ann", "bob"]))
        case 2: .logOut
        case 3...4: one(of: home.items.filter(\.isOfToy)).map { .vote(!chance(oneIn: 4), $0) }
        case 5...6: .checkInbox(toyItems("m", in: ModelSite.inbox))
        case 7: .visitList(toyItems("v", in: ModelSite.visitedList))
        case 8: .search(toyItems("s", in: ModelSite.searchResults))
        case 9: .readThread
        default: .clearCache
        }
    }

    // MARK: The world

    private mutating func toyItems(_ prefix: String, in feed: String) -> [ModelItem] {
        several(of: [1, 2, 3], count: 1...2).map { number in
            ModelItem(id: "\(prefix)\(number)", feed: feed, title: random.pick(ModelItem.words))
        }
    }

    private mutating func changed(_ site: ModelSite) -> ModelSite {
        var site = site
        // The few ids make items come back, with the same title or an edited one.
        for number in several(of: [1, 2, 3, 4], count: 1...3) {
            let item = item(number, of: site)
            site.items.removeAll { $0.id == item.id }
            if !chance(oneIn: 3) { site.items.append(item) }
        }
        guard site.isBlog else { return site }
        site.health = random.pick([.sound, .sound, .sound, .sound, .sound, .cutOff, .cutOff, .failing, .unreachable])
        if site.health == .cutOff, site.items.count < 2 { site.health = .sound }
        if chance(oneIn: 8) { site.hasMoved = true }
        return site
    }

    private mutating func item(_ number: Int, of site: ModelSite) -> ModelItem {
        var item = ModelItem(id: "\(site.name)\(number)", feed: site.feed, title: random.pick(ModelItem.words))
        let isShared = sharesLinks && number <= 2
        if site.isBlog { item.link = "http://posts.test/" + (isShared ? "shared\(number)" : item.id) }
        return item
    }

    private mutating func timeAction() -> Action? {
        if sharesLinks { return .setRetention(days: random.pick([nil, 30])) }
        if chance(oneIn: 3) { return .setRetention(days: random.pick([nil, 1, 2, 9])) }
        return .wait(days: random.pick([1, 1, 20, 25, 100]))
    }

    private mutating func accident() -> Action? {
        switch random.number(0...4) {
        case 0: return .restart
        case 1: return .failWrite
        case 2: return .killDuringWrite
        case 3: return .repair(random.pick(Action.RepairStop.allCases))
        default:
            // Nothing says whether a cancelled refresh prunes, so it comes only where nothing expires.
            guard sharesLinks else { return nil }
            return .cancelRefresh(waitingFor: Publishers.address(of: random.pick(ModelSite.blogNames)))
        }
    }

    // MARK: Drawing

    private mutating func chance(oneIn count: Int) -> Bool { random.number(1...count) == 1 }

    private mutating func one<Element>(of elements: [Element]) -> Element? {
        elements.isEmpty ? nil : random.pick(elements)
    }

    private mutating func several<Element>(of elements: [Element], count: ClosedRange<Int>) -> [Element] {
        let wanted = random.number(count)
        return Array(elements.shuffled(using: &random).prefix(wanted))
    }
}
