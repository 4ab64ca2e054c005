import AggKit
import Library
import Model
import Support

/// Brings the items and marks of a server and of the library together.
struct ItemSync {
    /// What a server has.
    private struct Holdings {
        var existing: Set<String>
        var unread: Set<String>
        var starred: Set<String>

        mutating func correct(by served: ServerItem) {
            let id = served.item.id
            existing.insert(id)
            if served.read { unread.remove(id) } else { unread.insert(id) }
            if served.starred { starred.insert(id) } else { starred.remove(id) }
        }
    }

    let server: Server
    let library: Library

    /// Nothing is written to the server until its lists are whole, and nothing is changed here by a list that is not.
    ///
    /// - Parameter onNews: Is given each batch of new items, as it is stored.
    /// - Returns: Why the server refused marks, if it did. They go on waiting, and hold up no new item.
    func run(progress: Progress?, onNews: ([Ref]) -> Void) async throws -> AggError? {
        let lists = try await server.source.itemIDs(of: server.account, in: server.context)
        let copies = try await library.read { [name = server.name] in try $0.itemLinks(of: name).all() }
        let holdings = try await confirmed(lists, against: copies)
        try await takeMarks(holdings, of: copies)
        let refusal = try await offerMarks()

        // A pruned item is fetched again only for a star.
        let known = Set(copies.filter { $0.isStored || !holdings.starred.contains($0.remote) }.map(\.remote))
        let wanted = (lists.starred + lists.unread + lists.all).distinct.filter { !known.contains($0) }
        guard !wanted.isEmpty else { return refusal }
        var done = 0
        for batch in wanted.batches(of: Server.batchSize) {
            progress?(done, wanted.count)
            onNews(try await store(server.source.items(batch, of: server.account, in: server.context)))
            done += batch.count
        }
        // Some of them will have been read or saved here, in another feed.
        return refusal == nil ? try await offerMarks() : refusal
    }

    private func offerMarks() async throws -> AggError? {
        do {
            try await sendMarks()
            return nil
        } catch var error as AggError where error.concernsOneRequest {
            error.problem = "Marks could not be sent. " + error.problem
            return error
        }
    }

    /// Asks after the items whose absence from a list may mean something else than it seems to.
    private func confirmed(_ lists: ServerItemIDs, against copies: [ServerCopy]) async throws -> Holdings {
        var holdings = Holdings(
            existing: Set(lists.all + lists.unread + lists.starred), unread: Set(lists.unread),
            starred: Set(lists.starred))
        let doubtful = copies.filter { copy in
            // An item that was deleted has lost its star too, and that must not cost the user a bookmark.
            let lostStar = copy.isStarred && !holdings.starred.contains(copy.remote)
            let seemsRead = !copy.isRead && !holdings.unread.contains(copy.remote)
            let seemsGone = !holdings.existing.contains(copy.remote)
            let mayHaveBeenSkipped = lists.paged && (seemsRead || seemsGone)
            return lostStar || mayHaveBeenSkipped
        }
        for batch in doubtful.map(\.remote).batches(of: Server.batchSize) {
            let items = try await server.source.items(batch, of: server.account, in: server.context)
            holdings.existing.subtract(batch)
            for served in items { holdings.correct(by: served) }
        }
        return holdings
    }

    private func takeMarks(_ holdings: Holdings, of copies: [ServerCopy]) async throws {
        let gone = copies.map(\.remote).filter { !holdings.existing.contains($0) }
        let present = copies.filter { holdings.existing.contains($0.remote) }
        let reread = present.filter { $0.isRead == holdings.unread.contains($0.remote) }
        let restarred = present.filter { $0.isStarred != holdings.starred.contains($0.remote) }
        guard !(gone.isEmpty && reread.isEmpty && restarred.isEmpty) else { return }
        let changes = [true, false].flatMap { isOn in
            [
                ServerMarkChange(.read, on: isOn, ids: reread.filter { $0.isRead != isOn }.map(\.remote)),
                ServerMarkChange(.starred, on: isOn, ids: restarred.filter { $0.isStarred != isOn }.map(\.remote)),
            ]
        }
        try await library.write { [name = server.name] transaction in
            let links = transaction.itemLinks(of: name)
            try links.remove(gone)
            for change in changes { try links.take(change) }
        }
    }

    /// A batch that was sent and not noted is found to be on the server next time, and so is not sent again.
    private func sendMarks() async throws {
        let name = server.name
        for change in try await library.read({ try $0.itemLinks(of: name).unsent() }) {
            for ids in change.ids.batches(of: Server.batchSize) {
                let batch = ServerMarkChange(change.mark, on: change.on, ids: ids)
                try await server.source.mark(batch, of: server.account, in: server.context)
                try await library.write { try $0.itemLinks(of: name).agree(on: batch) }
            }
        }
    }

    /// An item of a feed that was added a moment ago is left for the next sync.
    private func store(_ items: [ServerItem]) async throws -> [Ref] {
        let byFeed = Dictionary(grouping: items, by: \.feed)
        return try await library.write { [name = server.name, mark = server.connection.stored.mark] transaction in
            let lastEarlier = try transaction.items.lastRef()
            for link in try transaction.feedLinks(of: name).all() {
                guard let served = link.remote.flatMap({ byFeed[$0] }), let feed = try transaction.feeds.feed(link.feed)
                else {
                    continue
                }
                try transaction.itemLinks(of: name).add(
                    served.map { ($0, Self.incoming($0, in: feed, marked: mark)) }, by: link)
                try transaction.arrivals.note(firstPageOf: feed)
            }
            return try transaction.items.refs(after: lastEarlier)
        }
    }

    /// A story of a source's own keeps its id, and with that its thread and its votes.
    private static func incoming(_ served: ServerItem, in feed: Feed, marked mark: String) -> IncomingItem {
        var item = served.item
        item.id = mark + "-" + item.id
        var namespace = FeedKey(ofServer: mark).itemNamespace
        if let key = served.sharedID.map({ ItemKey($0) }), !key.isOfFeed, feed.address.kind == .source(key.source) {
            item.id = key.id
            namespace = key.source
        }
        var incoming = IncomingItem(item, namespace: namespace, authority: .partial)
        incoming.isBacklog = feed.state.fetchedAt == nil
        return incoming
    }
}
