import AggKit
import OldLibrary
import Support

extension Aggregator {
    /// The item's thread, fresh if possible and otherwise as it was kept.
    package func thread(_ target: ItemTarget) async throws -> StoredThread {
        var thread: StoredThread
        do {
            thread = try await fetchThread(target, isVisit: true)
        } catch let error as AggError where error.kind == .unreachable {
            guard let kept = try await library.thread(containing: target.key) else { throw error }
            thread = kept
            if !isOffline { thread.notice = "\(error.problem) This is the copy kept from before." }
        }
        thread.focus = target.focus ?? thread.focus
        return thread
    }

    /// The threads in which a story is discussed, busiest first after its own.
    ///
    /// - Parameter searches: Whether to ask the sources when the library knows of none.
    package func discussions(of target: ItemTarget, searches: Bool) async throws -> [ItemTarget] {
        var found: [ItemTarget] = []
        guard let stored = target.stored else { return [target] }
        for candidate in [target] + stored.also.map({ ItemTarget(key: $0.key) }) {
            if await registry.offers(.threads, source: candidate.source) { found.append(candidate) }
        }
        if found.first != target {
            // A feed may link its items to a thread, as aggregators' own feeds do.
            let links = [stored.item.discussionURL, stored.item.url].compactMap { $0 }
            let sources = links.isEmpty ? [] : await registry.all()
            for url in links where Registry.nominees(for: url, among: sources).contains(where: \.isExact) {
                guard let linked = try await link(url, among: sources), !found.contains(where: { $0.key == linked.key })
                else { continue }
                found.insert(linked, at: 0)
            }
        }
        guard found.isEmpty, searches, !isOffline, let url = stored.item.url else { return found }
        return try await searchDiscussions(of: url).map(ItemTarget.init)
    }

    /// The thread that the user means by `text`, which may be a blog post that is discussed elsewhere.
    package func discussion(_ text: String) async throws -> ItemTarget {
        let target = try await findTarget(text)
        let url = target?.stored?.item.url ?? WebAddress(pasted: text)?.description ?? text
        var found = target == nil ? try await searchDiscussions(of: url).map(ItemTarget.init) : []
        if let target { found = try await discussions(of: target, searches: true) }
        guard let first = found.first else { throw AggError.noDiscussion(of: target?.stored) }
        return first
    }

    /// Asks every source that can search by link, and returns the stories that really have that link.
    package func searchDiscussions(of url: String) async throws -> [StoredItem] {
        var items: [StoredItem] = []
        if let stored = try await library.item(named: url) {
            let sightings = try await library.items(keys: stored.also.map(\.key)).values
            items = ([stored] + sightings).filter { $0.item.discussionURL != nil }
        }
        for case let source as any DiscussionSource in isOffline ? [] : await registry.all()
        where source.capabilities.contains(.discussions) {
            let hits = try await source.discussions(of: url, in: context(for: source))
            let matching = hits.filter { $0.url?.linkKey == url.linkKey }.sorted { $0.comments ?? 0 > $1.comments ?? 0 }
            let stored = try await store(matching, from: source.descriptor.name)
            items = items.filter { item in !stored.contains { $0.key == item.key } } + stored
        }
        return items.sorted { $0.item.comments ?? 0 > $1.item.comments ?? 0 }
    }

    /// Notes that a thread has been shown: its story is read and its comments are no longer new.
    ///
    /// - Parameter comments: The keys of those shown, if not all were.
    package func markShown(_ thread: StoredThread, comments: [String]? = nil) async throws {
        try await library.setRead(true, keys: [thread.story.key])
        try await library.markSeen(comments, of: thread.story)
    }

    func fetchThread(_ target: ItemTarget, isVisit: Bool, isBulk: Bool = false) async throws -> StoredThread {
        let discussion = try await using(target.source, for: .threads) { (source: any ThreadSource, context) in
            try await source.thread(ThreadRequest(id: target.id, isBulk: isBulk), in: context)
        }
        var story = discussion.item
        // A source may give a thread's story in brief.
        if let known = target.stored?.item, known.id == story.id {
            story.title = story.title ?? known.title
            for link in [\Item.url, \.discussionURL, \.enclosure, \.image] where story[keyPath: link] == nil {
                story[keyPath: link] = known[keyPath: link]
            }
        }
        return try await library.store(
            discussion, story: Arrival(story, namespace: target.source),
            under: label(for: "item", of: target.source), isVisit: isVisit)
    }
}

extension AggError {
    package static func noDiscussion(of story: StoredItem?) -> AggError {
        AggError(
            .notFound, "No discussion of that story was found.",
            remedy: story?.item.discussionURL.map { "Its own comments are on the web: \($0)" })
    }
}
