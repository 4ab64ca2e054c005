import AggKit
import Library
import Model
import Support

/// Makes in the library what has changed in a server's list of feeds since it was last seen.
struct FeedMerge {
    let connection: String
    let registry: Registry
    let transaction: Transaction
    /// Feeds whose changes this sync has sent, and whose differences are therefore only noted.
    let sent: Set<FeedKey>
    /// Feeds that have kept their ids and changed their addresses.
    let moved: Set<FeedKey>

    private var links: FeedLinkTable<ReadWrite> { transaction.feedLinks(of: connection) }

    /// - Returns: A sentence on each feed that the server no longer has.
    func take(_ feeds: [ServerFeed]) throws -> [String] {
        let known = try links.all()
        guard !feeds.isEmpty || known.count(where: { $0.remote != nil }) <= 1 else {
            throw AggError(
                .unreadable, "The server lists no feeds at all, which is more likely a fault than meant.",
                remedy: "If you removed them, disconnect the account.")
        }
        var match = FeedMatch(feeds, with: known)
        match.accept(moved: moved)
        var taken = Set(match.links.values.map(\.feed))
        var unlisted = Dictionary(uniqueKeysWithValues: known.filter { !taken.contains($0.feed) }.map { ($0.feed, $0) })
        for feed in feeds {
            if let link = match.links[feed.id] {
                try update(link, from: feed)
                continue
            }
            // It may be a feed of our own, which two aggs that follow each other would pass round for ever.
            if feed.isRelayed, Self.address(of: feed) == nil { continue }
            let local = try localFeed(for: feed, besides: taken)
            taken.insert(local.key)
            // It is one that we asked for, or one that was removed there and added again.
            if let link = unlisted.removeValue(forKey: local.key), local.isSubscribed {
                try update(link, from: feed)
            } else {
                try tie(local, to: feed)
            }
        }
        return try unlisted.values.filter { $0.remote != nil }.compactMap(noteMissing).sorted()
    }

    private func localFeed(for feed: ServerFeed, besides taken: Set<FeedKey>) throws -> Feed {
        if let address = Self.address(of: feed) {
            let local = try transaction.feeds.feed(at: address) ?? Feed(address: address)
            if !taken.contains(local.key), !local.address.isLocal, !local.key.address.isLocal { return local }
        }
        // The id alone may have been another feed's.
        let key = FeedKey(ofServer: connection, feed: "\(feed.id) \(feed.plainURL ?? feed.plainTitle ?? "")")
        return try transaction.feeds.feed(key) ?? Feed(address: key.address)
    }

    private func tie(_ local: Feed, to feed: ServerFeed) throws {
        var link = FeedLink(feed: local.key, remote: feed.id, wasLocal: try links.isLocal(local))
        link.address = feed.plainURL
        link.isFetchedHere = registry.ranksItself(local.address) || Self.mayBeFedFromHere(feed, link)
        link.theirs = Self.side(of: feed)
        let options = try links.optionsToResume(local).applying(FeedEdit(addedTags: link.theirs.folders))
        // The name and tags that it had here before are not changes to the account.
        link.ours = FeedLink.Side(title: options.name, folders: options.tags)
        try transaction.choices.subscribe(to: local.key, at: local.address, options: options, by: .server)
        try links.setTitle(link.theirs.title, of: local.key)
        try links.save(link)
    }

    private func update(_ known: FeedLink, from feed: ServerFeed) throws {
        guard let local = try transaction.feeds.feed(known.feed) else { return }
        let isRenumbered = known.remote != feed.id
        var link = known
        link.remote = feed.id
        link.address = feed.plainURL ?? known.address
        link.isMissing = false
        link.theirs = Self.side(of: feed)
        if isRenumbered { link.isCaughtUp = false }
        if Self.mayBeFedFromHere(feed, link) { link.isFetchedHere = true }
        if local.isSubscribed, link.theirs != known.theirs, !sent.contains(local.key) {
            // Under a new id it is a new subscription, which never had the folders that it lacks.
            try apply(changeFrom: isRenumbered ? FeedLink.Side() : known.theirs, to: &link, of: local)
        }
        if link.theirs.title != known.theirs.title { try links.setTitle(link.theirs.title, of: local.key) }
        if link != known { try links.save(link) }
        if local.server == connection, let address = Self.address(of: feed),
            address.description != local.address.description
        {
            try transaction.choices.move(local.key, to: address)
        }
    }

    private func apply(changeFrom before: FeedLink.Side, to link: inout FeedLink, of local: Feed) throws {
        var edit = FeedEdit(from: FeedOptions(tags: before.folders), to: FeedOptions(tags: link.theirs.folders))
        let isRenamedHere = local.options.name != link.ours.title
        // A feed that is not fetched here goes by the server's title anyway.
        let needsName = local.options.name != nil || link.isFetchedHere
        if link.theirs.title != before.title, before.title != nil, needsName, !isRenamedHere {
            edit.name = link.theirs.title
        }
        let agreed = FeedOptions(name: link.ours.title, tags: link.ours.folders).applying(edit)
        link.ours = FeedLink.Side(title: agreed.name, folders: agreed.tags)
        try transaction.choices.subscribe(
            to: local.key, at: local.address, options: local.options.applying(edit), by: .server)
    }

    /// One list may be short by a fault, so a feed leaves only when the next sync misses it too.
    private func noteMissing(_ known: FeedLink) throws -> String? {
        let isFirstListOfSync = sent.isEmpty
        if known.isMissing, isFirstListOfSync { return try untie(known) }
        var link = known
        link.isMissing = true
        try links.save(link)
        return nil
    }

    private func untie(_ link: FeedLink) throws -> String? {
        try links.remove(link.feed)
        guard let feed = try transaction.feeds.feed(link.feed), feed.isSubscribed else { return nil }
        // Unsubscribing here would go on to remove it from the other account too.
        guard !link.wasLocal, try !links.isLinkedElsewhere(link.feed) else {
            return "\(feed.title) has left the account `\(connection)`. You still follow it here."
        }
        try links.forgetSubscription(link.feed)
        return "\(feed.title) has left the account `\(connection)`, and so the timeline."
    }

    /// Whether the server gets the feed from an account of its own, which may be this library. Then somebody has to
    /// go on fetching it, and that falls to whoever followed it first-hand.
    private static func mayBeFedFromHere(_ feed: ServerFeed, _ link: FeedLink) -> Bool {
        feed.isRelayed && link.wasLocal
    }

    /// Where the feed could be fetched from here. A server can name no command or file.
    private static func address(of feed: ServerFeed) -> FeedAddress? {
        // Another `agg` says `local:` of a feed whose address it keeps to itself.
        guard let url = feed.plainURL, url.contains(":"), !url.hasPrefix("local:") else { return nil }
        let address = FeedAddress(url)
        let isAllowed = Origin.server.admission(of: address, as: address.key) == .allowed
        let isOwnName = address.key.isOnlyOnServer || address.key.shelf != nil || address.key == .webPages
        return isAllowed && !isOwnName ? address : nil
    }

    private static func side(of feed: ServerFeed) -> FeedLink.Side {
        let folders = FeedOptions().applying(FeedEdit(addedTags: feed.folders)).tags
        return FeedLink.Side(title: feed.plainTitle, folders: folders)
    }
}
