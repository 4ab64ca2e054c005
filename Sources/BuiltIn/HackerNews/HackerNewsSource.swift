import AggKit
import Support

/// Hacker News through its own pages, fetched the way one person browses. The public APIs stand in when it refuses.
package struct HackerNewsSource: ThreadSource {
    package let descriptor = SourceDescriptor(
        name: "hn", title: "Hacker News", feeds: Listing.mainLists.map(\.feed), patterns: ["\(Site.host)/*"],
        hosts: [Site.host], pace: 1, refreshInterval: 300,
        fields: ["title", "url", "author", "published", "score", "comments"],
        lists: Listing.mainLists.map { NamedFeed($0.feed, title: $0.feed.withCapital) })

    /// The three sources that together are Hacker News.
    package static var family: [any FeedSource] { [HackerNewsSource(), AlgoliaSource(), ItemLinkSource()] }

    /// What a new library is subscribed to.
    package static let frontPage = "hn:top"

    private static let threadPageLimit = 40

    package func feed(for text: String, in context: SourceContext) throws -> String? {
        try WebAddress(pasted: text).flatMap(SiteAddress.init)?.feed()
    }

    package func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let listing = try Listing(feed: request.feed)
        let fallback = Fallback(context: context)
        if let offset = request.cursor.flatMap(Fallback.offset(inOwnCursor:)) {
            return try await fallback.page(of: listing, from: offset)
        }
        return try await fallback.covering {
            var path = listing.path
            if listing.isOwn {
                path += try await UserSession(context: context).requireUserName().percentEncoded
            }
            let page = try await Site(context: context).page(request.cursor ?? path)
            let items = try listing.holdsComments ? page.listedComments() : page.stories()
            return Page(title: listing.title, site: Site.origin, items: items, next: page.moreLink, isRanked: true)
        } with: { cause in
            var page = try await fallback.page(of: listing, from: Fallback.offset(inMoreLink: request.cursor))
            let explanation = "\(cause.problem) This list comes from its API, which does not show your votes."
            page.notice = explanation + Self.advice(after: cause)
            return page
        }
    }

    package func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        var thread = try await unlinkedThread(request, in: context)
        for index in thread.comments.indices {
            thread.comments[index].url = Site.url(ofItem: thread.comments[index].id)
        }
        return thread
    }

    private func unlinkedThread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        let id = try Site.validated(request.id)
        let fallback = Fallback(context: context)
        if request.isBulk { return try await fallback.thread(id) }
        return try await fallback.covering {
            try await thread(id, from: Site(context: context))
        } with: { cause in
            var thread = try await fallback.thread(id)
            thread.notice = "\(cause.problem) \(thread.notice ?? "")" + Self.advice(after: cause)
            return thread
        }
    }

    /// The advice to append to a notice. Front ends add it to errors, but cannot to a notice, which is only text.
    private static func advice(after failure: AggError) -> String {
        failure.reason == .siteChanged(source: "hn") ? " `agg plugin check hn` shows what still works." : ""
    }

    private func thread(_ id: String, from site: Site) async throws -> Discussion {
        var page = try await site.item(id)
        let story = page.owningStory
        if let story { page = try await site.item(story) }
        var thread = Discussion(item: try page.threadStory(), comments: [], focus: story == nil ? nil : id)
        thread.viewer = page.viewer
        thread.poll = page.poll
        let mayFlag = page.root.actionLink("flag", for: thread.item.id) != nil
        thread.permissions = mayFlag ? .flag : []
        var rows = try page.commentRows()
        let claimsComments = (thread.item.comments ?? 0) > 0
        if rows.isEmpty, claimsComments { throw AggError.unknownMarkup("no comment rows were found") }
        var visited: Set = [page.url]
        while let link = page.moreLink, visited.insert(link).inserted {
            guard visited.count <= Self.threadPageLimit else {
                thread.notice = "Only the first \(Self.threadPageLimit) pages of this thread were fetched."
                break
            }
            page = try await site.page(link)
            rows += try page.commentRows()
        }
        let viewer = thread.viewer
        thread.comments = SitePage.linking(rows).map { comment in
            // A comment's flag link is only on its own page. An account that may flag the story may flag its comments.
            var comment = comment
            if mayFlag, comment.state == .live, comment.author != viewer { comment.permissions.insert(.flag) }
            return comment
        }
        return thread
    }
}
