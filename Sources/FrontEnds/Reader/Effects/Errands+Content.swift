import AggKit
import Markup
import OldHost
import OldLibrary

extension Errands {
    /// Loads what the detail pane is to show and, unless it is a preview, marks it read.
    ///
    /// - Parameter meanwhile: Receives the kept copy of a thread while the fresh one is fetched.
    func content(of subject: Detail.Subject, mode: Detail.Mode, meanwhile: (Content) -> Void) async throws -> Content {
        switch subject {
        case .story(let story): return try await content(of: story, mode: mode, meanwhile: meanwhile)
        case .link(let url):
            let target = try await host.findTarget(url)
            if let target, target.link != nil { return try await thread(0, of: [target], meanwhile: meanwhile) }
            let story =
                if let stored = target?.stored { stored } else {
                    try await host.adoptPage(url, needsArticle: true).item
                }
            return try await content(of: story, mode: .article, meanwhile: meanwhile)
        }
    }

    private func content(of story: StoredItem, mode: Detail.Mode, meanwhile: (Content) -> Void) async throws -> Content
    {
        let library = try host.library
        var (body, notice): (Body?, String?)
        switch mode {
        case .preview:
            body = try await library.body(of: story)
            if body == nil { body = try await library.article(of: story) }
        case .text: body = try await library.body(of: story)
        case .article: body = try await host.article(of: story)
        case .thread(let index):
            let targets = try await host.discussions(of: ItemTarget(story), searches: true)
            guard !targets.isEmpty else { throw AggError.noDiscussion(of: story) }
            return try await thread(min(index, targets.count - 1), of: targets, meanwhile: meanwhile)
        case .natural:
            (body, notice) = try await host.preferredBody(of: story)
            if let better = await betterMode(for: story, hasText: body != nil) {
                return try await content(of: story, mode: better, meanwhile: meanwhile)
            }
        }
        if mode != .preview { await reporting { try await library.setRead(true, keys: [story.key]) } }
        return Content(
            mode: mode == .natural ? .text : mode, story: story, body: RichText(body, base: story.item.url),
            notice: notice)
    }

    /// A text post is best read with its comments, and a bare link as its article or its comments.
    private func betterMode(for story: StoredItem, hasText: Bool) async -> Detail.Mode? {
        guard story.isTextPost || !hasText else { return nil }
        let prefersArticle = host.settings[.openLinks] == "reader" && !story.isTextPost
        if !prefersArticle, await host.registry.offers(.threads, source: story.source) { return .thread(0) }
        return hasText || story.item.url == nil ? nil : .article
    }

    private func thread(_ index: Int, of targets: [ItemTarget], meanwhile: (Content) -> Void) async throws -> Content {
        let target = targets[index]
        func content(_ thread: StoredThread, isKeptCopy: Bool) -> Content {
            Content(
                mode: .thread(index), story: thread.story,
                body: RichText(thread.story.item.body, base: thread.story.item.url),
                thread: thread, discussionCount: targets.count, isKeptCopy: isKeptCopy,
                notice: isKeptCopy ? nil : thread.notice)
        }
        if var kept = try await host.library.thread(containing: target.key) {
            kept.focus = target.focus ?? kept.focus
            meanwhile(content(kept, isKeptCopy: true))
        }
        let fresh = try await host.thread(target)
        try Task.checkCancellation()
        await reporting { try await host.markShown(fresh) }
        return content(fresh, isKeptCopy: false)
    }
}
