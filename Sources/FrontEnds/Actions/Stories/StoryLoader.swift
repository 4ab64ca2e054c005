import AggKit
import FoundationEssentials
import Host
import Markup
import Model
import Rendering
import Support

/// Works out what an open item shows, for both readers.
package struct StoryLoader: Sendable {
    /// A kept thread that is younger is not fetched again. In seconds.
    private static let threadLifetime: Double = 60

    /// Whether to fetch an item's own thread if it is not kept. If not, the model is the one that awaits the thread.
    package var fetchesMissingThread = true

    private let host: Aggregator
    private let prefersArticles: Bool
    private let onKeptCopy: @Sendable (StoryModel) -> Void

    /// - Parameters:
    ///   - prefersArticles: Whether the best side of a bare link is its article, and not its comments.
    ///   - onKeptCopy: Is given what the library has while a thread is fetched: its kept copy, or else only the post.
    package init(host: Aggregator, prefersArticles: Bool, onKeptCopy: @escaping @Sendable (StoryModel) -> Void) {
        self.host = host
        self.prefersArticles = prefersArticles
        self.onKeptCopy = onKeptCopy
    }

    /// Throws only if not even the item is known. If the side cannot be had, the model says why.
    package func load(_ request: StoryRequest) async throws -> StoryModel {
        let (target, side) = try await resolve(request)
        guard let story = target.stored else { return try await unstored(target, isFresh: request.wantsFreshThread) }
        var model = StoryModel(story: story)
        if let author = story.person { model.story.authorNote = try await host.people.note(on: author) }
        guard side != .preview else {
            model.show(try await host.itemLoader.storedText(of: story))
            return model
        }
        try await describe(&model)
        do {
            try await load(side, focus: target.focus, isFresh: request.wantsFreshThread, into: &model)
            try await resume(&model, maySwitchSides: side == .best)
        } catch let error as AggError {
            model.failure = error
            model.show(try await host.itemLoader.storedText(of: story))
        }
        return model
    }

    /// Adds where the text was left. An article that was left half read takes the place of the feed's text.
    private func resume(_ model: inout StoryModel, maySwitchSides: Bool) async throws {
        guard model.thread == nil, let progress = try await host.history.progress(in: model.story.key) else { return }
        model.progress = progress
        let isArticleHalfRead = progress.side == .article && progress.fraction > 0
        guard maySwitchSides, model.side == .text, isArticleHalfRead else { return }
        try await load(.article, focus: nil, isFresh: false, into: &model)
    }

    private func resolve(_ request: StoryRequest) async throws -> (ItemTarget, StoryRequest.Side) {
        switch request.subject {
        case .item(let target):
            return (target, request.side)
        case .link(let link):
            guard var linked = try await host.itemResolver.threadTarget(linkedBy: link) else {
                return (ItemTarget(try await host.itemLoader.itemOrPage(named: link)), .article)
            }
            linked.stored = try await host.itemResolver.target(linked.key).stored
            return (linked, .thread(linked.key))
        }
    }

    /// Only its thread can say what an item that is not stored is.
    private func unstored(_ target: ItemTarget, isFresh: Bool) async throws -> StoryModel {
        let kept = isFresh ? nil : try await host.threads.keptThread(target)
        return try await thread(target, kept: kept) { thread in
            var model = StoryModel(story: thread.story)
            try await describe(&model)
            return await showing(thread, as: thread.story.key, in: model)
        }
    }

    /// Adds what the model's other sides and its actions depend on.
    private func describe(_ model: inout StoryModel) async throws {
        model.hasOwnText = try await host.itemLoader.body(of: model.story) != nil
        model.discussions = try await host.threads.knownDiscussions(of: ItemTarget(model.story)).map(\.key)
        for source in Set(model.story.sources) {
            model.capabilities.formUnion(await host.sources.registry.capabilities(of: source))
        }
    }

    private func load(_ side: StoryRequest.Side, focus: ItemKey?, isFresh: Bool, into model: inout StoryModel)
        async throws
    {
        let story = model.story
        switch side {
        case .preview, .text:
            model.show(try await host.itemLoader.body(of: story))
        case .article:
            model.side = .article
            let article = try await host.articles.article(of: story)
            model.show(article)
            model.notices = article.encodingNotice.map { [Notice($0)] } ?? []
        case .thread(let key):
            // If no thread is found, the side that failed is still the one that was asked for.
            model.side = .thread(key ?? story.key)
            var target = try await discussion(key, of: &model)
            target.focus = focus ?? target.focus
            model.side = .thread(target.key)
            model = try await loading(target, isFresh: isFresh, into: model)
        case .best:
            switch try await host.itemLoader.bestSide(of: story, prefersArticles: prefersArticles) {
            case .article: try await load(.article, focus: focus, isFresh: isFresh, into: &model)
            case .thread: try await load(.thread(story.key), focus: focus, isFresh: isFresh, into: &model)
            case .text(let text):
                model.side = try await host.itemLoader.body(of: story) == text.body ? .text : .article
                model.show(text.body)
                model.notices = text.notice.map { [Notice($0)] } ?? []
            }
        }
    }

    /// The thread that `key` names: one of the story's own, a comment in one, or else the first that can be found.
    private func discussion(_ key: ItemKey?, of model: inout StoryModel) async throws -> ItemTarget {
        if let key, !model.discussions.contains(key) {
            if let kept = try await host.threads.keptThread(ItemTarget(key: key)) {
                var target = ItemTarget(kept.story)
                if key != kept.story.key { target.focus = key }
                return target
            }
            let link = model.story.discussions.first { $0.key == key }?.link
            if let link, let linked = try await host.itemResolver.linkedTarget(link) { return linked }
        }
        let found = try await host.threads.discussions(of: ItemTarget(model.story))
        model.discussions = found.map(\.key)
        return found.first { $0.key == key } ?? found[0]
    }

    /// The model with a thread. A post does not wait for its replies, since its own text is in the library.
    private func loading(_ target: ItemTarget, isFresh: Bool, into model: StoryModel) async throws -> StoryModel {
        let kept = isFresh ? nil : try await host.threads.keptThread(target)
        if kept == nil, !isFresh, target.key == model.story.key {
            var post = model
            post.show(try await host.itemLoader.body(of: model.story))
            post.isKeptCopy = true
            guard fetchesMissingThread else { return post }
            onKeptCopy(post)
        }
        return try await thread(target, kept: kept) { await showing($0, as: target.key, in: model) }
    }

    /// Gets a thread. The kept copy will do if it is young enough and lacks no comment that is known of.
    private func thread(_ target: ItemTarget, kept: StoredThread?, model: (StoredThread) async throws -> StoryModel)
        async throws -> StoryModel
    {
        if let kept {
            var copy = try await model(kept)
            let age = kept.fetchedAt.map(host.clock.now.timeIntervalSince) ?? .infinity
            let isYoung = (0..<Self.threadLifetime).contains(age)
            if isYoung, try await !host.threads.isBehind(kept) { return copy }
            copy.isKeptCopy = true
            onKeptCopy(copy)
        }
        return try await model(host.threads.thread(target))
    }

    private func showing(_ thread: StoredThread, as key: ItemKey, in base: StoryModel) async -> StoryModel {
        var model = base
        model.side = .thread(key)
        model.thread = thread
        model.text = RichText(thread.story.item.body, of: thread.story)
        model.capabilities = await host.sources.registry.capabilities(of: thread.story.key.source)
        model.notices = thread.notice.map { [Notice($0)] } ?? []
        if thread.story.key == model.story.key {
            model.story.item = thread.story.item
            model.story.isUpvoted = thread.story.isUpvoted
        }
        if model.discussions.isEmpty { model.discussions = [key] }
        return model
    }
}

extension StoryModel {
    fileprivate mutating func show(_ body: Body?) {
        text = RichText(body, of: story)
        // With its text at hand, an item that leaves the library while it is being read can still be saved whole.
        story.item.body = story.item.body ?? body
    }
}
