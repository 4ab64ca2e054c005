import AggKit
import Library
import Model
import Support

/// Makes in the library what has changed in a server's list of feeds since it was last seen.
struct FeedMerge {
    let connection: String
    let registry: Registry
    let transaction: Transaction
    /// Feeds whose differences are only noted.
    let sent: Set<FeedKey>

    private var links: FeedLinkTable<ReadWrite> { transaction.feedLinks(of: connection) }

    /// - Returns: A sentence on each feed that the server no longer has.
    func take(_ feeds: [ServerFeed]) throws -> [String] {
        let known = try links.all()
        guard !feeds.isEmpty || known.count(where: { $0.remote != nil }) <= 1 else {
            throw AggError(
                .unreadable, "The server lists no feeds at all, which is more likely a fault than meant.",
                remedy: "If you removed them, disconnect the account.")
        }
        let listed = Set(feeds.map(\.id))
        var byRemote: [String: FeedLink] = [:]
        var unlisted: [FeedKey: FeedLink] = [:]
        for link in known {
            if let remote = link.remote, listed.contains(remote) {
                byRemote[remote] = link
            } else {
                unlisted[link.feed] = link
            }
        }
        var taken = Set(byRemote.values.map(\.feed))
        for feed in feeds.distinct(by: \.id) {
            if let link = byRemote[feed.id] {
                try update(link, from: feed)
                continue
            }
            let local = try localFeed(for: feed, besides: taken)
            taken.insert(local.key)
            // It is one that we asked for, or one that was removed there and added again.
            if let link = unlisted.removeValue(forKey: local.key), local.isSubscribed {
                try update(link, from: feed)
            } else {
                try tie(local, to: feed)
            }
        }
        return try unlisted.values.filter { $0.remote != nil }.compactMap(untie).sorted()
    }

    private func localFeed(for feed: ServerFeed, besides taken: Set<FeedKey>) throws -> Feed {
        if let address = Self.address(of: feed) {
            let local = try transaction.feeds.feed(at: address) ?? Feed(address: address)
            if !taken.contains(local.key), !local.address.isLocal, !local.key.address.isLocal { return local }
        }
        let key = FeedKey(ofServer: connection, feed: feed.id)
        return try transaction.feeds.feed(key) ?? Feed(address: key.address)
    }

    private func tie(_ local: Feed, to feed: ServerFeed) throws {
        var link = FeedLink(feed: local.key, remote: feed.id, wasLocal: try links.isLocal(local))
        link.isFetchedHere = registry.ranksItself(local.address)
        link.theirs = Self.side(of: feed)
        let options = local.standingOptions.applying(FeedEdit(addedTags: link.theirs.folders))
        // The name and tags that it had here before are not changes to the account.
        link.ours = FeedLink.Side(title: options.name, folders: options.tags)
        try transaction.choices.subscribe(to: local.key, at: local.address, options: options, by: .server)
        try links.setTitle(link.theirs.title, of: local.key)
        try links.save(link)
    }

    private func update(_ known: FeedLink, from feed: ServerFeed) throws {
        guard let local = try transaction.feeds.feed(known.feed) else { return }
        var link = known
        link.remote = feed.id
        link.theirs = Self.side(of: feed)
        if local.isSubscribed, link.theirs != known.theirs, !sent.contains(local.key) {
            try apply(changeFrom: known.theirs, to: &link, of: local)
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

    /// Where the feed could be fetched from here. A server can name no command or file.
    private static func address(of feed: ServerFeed) -> FeedAddress? {
        // Another `agg` says `local:` of a feed whose address it keeps to itself.
        guard let url = feed.url?.singleLine, url.contains(":"), !url.hasPrefix("local:") else { return nil }
        let address = FeedAddress(url.withoutCredentials)
        let isAllowed = Origin.server.admission(of: address, as: address.key) == .allowed
        let isOwnName = address.key.isOnlyOnServer || address.key.shelf != nil || address.key == .webPages
        return isAllowed && !isOwnName ? address : nil
    }

    private static func side(of feed: ServerFeed) -> FeedLink.Side {
        let folders = FeedOptions().applying(FeedEdit(addedTags: feed.folders)).tags
        return FeedLink.Side(title: feed.title?.singleLine.nonBlank?.shortened(to: 200), folders: folders)
    }
}
