import AggKit
import Library
import Model
import Support

/// Finds, fetches and keeps the threads in which stories are discussed.
package struct Threads: Sendable {
    private struct Download {
        let discussion: Discussion
        let story: IncomingItem
        let label: FeedLabel
        let session: LoginState
    }

    let library: Library
    let sources: Sources
    let resolver: ItemResolver
    let looseItems: LooseItemStore

    private var registry: Registry { sources.registry }
    private var lookup: DiscussionLookup {
        DiscussionLookup(library: library, sources: sources, looseItems: looseItems)
    }

    /// The item's thread, fresh if possible and otherwise as it was kept.
    package func thread(_ target: ItemTarget) async throws -> StoredThread {
        let download: Download
        do {
            download = try await self.download(target, isBulk: false)
        } catch let error as AggError where error.kind != .misuse && error.kind != .loginRequired {
            guard var kept = try await keptThread(target) else { throw error }
            if !sources.isOffline { kept.notice = "\(error.problem) This is the copy kept from before." }
            return kept
        }
        let kept = try await Library.unlessLocked { try await keep(download) }
        var thread = if let kept { kept } else { try await unkept(download) }
        thread.focus = target.focus ?? thread.focus
        return thread
    }

    package func keptThread(_ target: ItemTarget) async throws -> StoredThread? {
        guard var thread = try await library.read({ try $0.threads.thread(containing: target.key) }) else { return nil }
        thread.focus = target.focus ?? thread.focus
        return thread
    }

    /// Whether the library knows of comments that this kept thread lacks, as when its row promises new ones.
    package func isBehind(_ thread: StoredThread) async throws -> Bool {
        try await library.read { try $0.threads.isBehind(thread.story.key) }
    }

    /// Notes that a reader has opened a story's thread. From now on, comments that arrive are new until they are seen.
    package func noteOpened(_ story: ItemKey) async throws {
        try await library.write { try $0.threads.markOpened(story) }
    }

    /// Notes that comments of a story's thread have been on the screen, so that they are no longer new.
    package func noteSeen(_ comments: [ItemKey], in story: ItemKey) async throws {
        try await library.write { try $0.threads.markSeen(comments, in: story) }
    }

    /// Notes that the user has posted a reply, so that a listing's higher count does not pass for news.
    ///
    /// The reply is posted whatever happens here, so a failure is not reported.
    func noteOwnReply(to parent: ItemKey) async {
        _ = try? await Library.unlessLocked { try await library.write { try $0.threads.countOwnReply(to: parent) } }
    }

    /// Keeps where the user left a story's thread. That is not worth waiting for while the library is locked.
    package func remember(_ position: ThreadPosition, in story: ItemKey) async throws {
        _ = try await Library.unlessLocked(for: .milliseconds(500)) {
            try await library.write { try $0.threads.setPosition(position, in: story) }
        }
    }

    /// As ``remember(_:in:)``, for a reader that has only some of the thread. The other comments keep their folds.
    package func record(_ visit: ThreadVisit, in story: ItemKey) async throws {
        _ = try await Library.unlessLocked(for: .milliseconds(500)) {
            try await library.write { transaction in
                let position = try visit.position(in: story, of: transaction.threads)
                try transaction.threads.setPosition(position, in: story)
            }
        }
    }

    /// The threads of a story, busiest first after its own. The sources are asked if the library knows of none.
    package func discussions(of target: ItemTarget) async throws -> [ItemTarget] {
        var found = try await knownDiscussions(of: target)
        if found.isEmpty, !sources.isOffline, let url = target.stored?.item.url {
            let findings = try await lookup.findings(for: url, of: target.stored)
            // If privacy kept the sites unasked, drop feed items: no source can read their comments on the web.
            found = findings.stories.filter { findings.refusal == nil || !$0.key.isOfFeed }.map(ItemTarget.init)
            if found.isEmpty, var refusal = findings.refusal {
                refusal.remedy = Self.noDiscussion(of: target.stored).remedy
                throw refusal
            }
        }
        guard !found.isEmpty else { throw Self.noDiscussion(of: target.stored) }
        return found
    }

    /// The thread that the user means by `text`, which may be a blog post that is discussed elsewhere.
    package func discussion(named text: String) async throws -> ItemTarget {
        if let target = try await resolver.findTarget(text) { return try await discussions(of: target)[0] }
        try registry.screen(text, for: .item)
        let url = WebAddress(pasted: text)?.description ?? text
        let findings = try await lookup.findings(for: url, of: nil)
        guard let story = findings.stories.first else { throw findings.refusal ?? Self.noDiscussion(of: nil) }
        return ItemTarget(story)
    }

    /// Every discussion of a link that the user has typed, in the library and on the sites that can search by link.
    package func lookUp(_ url: String) async throws -> DiscussionLookup.Findings {
        try await lookup.findings(forGiven: url)
    }

    /// Every discussion of an item's link. For a private item, those are only the ones in the library.
    package func lookUp(linkOf item: StoredItem) async throws -> DiscussionLookup.Findings {
        guard let url = item.item.url else { throw AggError(.failed, "The item has no link to look up.") }
        return try await lookup.findings(for: url, of: item)
    }

    /// What an action is really for: the comment that a link points to, or a blog post's discussion.
    func subject(of capability: Capability, for target: ItemTarget) async throws -> ItemTarget {
        if let focus = target.focus { return ItemTarget(key: focus) }
        if await registry.offers(capability, source: target.source) { return target }
        for discussion in try await knownDiscussions(of: target) {
            if await registry.offers(capability, source: discussion.source) { return discussion }
        }
        return target
    }

    /// The threads of the story, of its other copies, and of its links.
    ///
    /// - Parameter followsLinks: Whether to include those that only its links name.
    package func knownDiscussions(of target: ItemTarget, followsLinks: Bool = true) async throws -> [ItemTarget] {
        guard let stored = target.stored else { return [target] }
        var found: [ItemTarget] = []
        for candidate in [target] + stored.also.map({ ItemTarget(key: $0.key) }) {
            if await registry.offers(.threads, source: candidate.source) { found.append(candidate) }
        }
        guard found.first != target, followsLinks else { return found }
        // A feed may link its items to a thread, as aggregators' own feeds do.
        for case let url? in [stored.item.discussionURL, stored.item.url] {
            guard let linked = try await resolver.linkedTarget(url) else { continue }
            if !found.contains(where: { $0.key == linked.key }) { found.insert(linked, at: 0) }
        }
        return found
    }

    /// Fetches and keeps a thread that nobody is looking at.
    func fetchAndKeep(_ target: ItemTarget, isBulk: Bool) async throws -> StoredThread {
        try await keep(download(target, isBulk: isBulk))
    }

    /// Fetches a thread, and keeps nothing.
    func discussion(of target: ItemTarget, isBulk: Bool) async throws -> Discussion {
        let user = try sources.logins.all()[target.source]?.user.nonBlank
        return try await sources.using(target.source, for: .threads, isBulk: isBulk) {
            (source: any ThreadSource, context) in
            var discussion = try await source.thread(ThreadRequest(id: target.id, isBulk: isBulk), in: context)
            // A public API does not know who is asking, and the user's own comments would count as new.
            discussion.viewer = discussion.viewer ?? user
            return discussion
        }
    }

    private func download(_ target: ItemTarget, isBulk: Bool) async throws -> Download {
        let session = try sources.logins.session(on: target.source)
        let discussion = try await discussion(of: target, isBulk: isBulk)
        return Download(
            discussion: discussion, story: IncomingItem(discussion.item, namespace: target.source, authority: .partial),
            label: try await registry.label(of: .item, source: target.source), session: session)
    }

    private func keep(_ download: Download) async throws -> StoredThread {
        try await library.write(isFlushed: false) { transaction in
            try download.session.requireCurrent()
            let story = try transaction.entries.storeOutsideFeed(one: download.story, under: download.label)
            return try transaction.threads.store(download.discussion, of: story)
        }
    }

    private func unkept(_ download: Download) async throws -> StoredThread {
        let story = StoredItem(key: download.story.key, feed: download.label, item: download.story.item)
        var thread = StoredThread(download.discussion, of: story) { _ in false }
        thread.notice = AggError.lockedOut("This thread was not kept.").problem
        thread.apply(try await library.read { try $0.people.marks() })
        return thread
    }

    private static func noDiscussion(of story: StoredItem?) -> AggError {
        let remedy = story?.item.discussionURL.map { "Its own comments are on the web: \($0)" }
        return AggError(.notFound, "No discussion of that item was found.", remedy: remedy)
    }
}
